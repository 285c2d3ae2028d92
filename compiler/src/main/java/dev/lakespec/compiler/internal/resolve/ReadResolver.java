package dev.lakespec.compiler.internal.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.analysis.references.ParsedQuery;
import dev.lakespec.compiler.internal.analysis.references.ParsedQuery.Reference;
import dev.lakespec.compiler.internal.analysis.references.ReferenceFinder;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.macro.Macros;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.internal.syntax.Statement;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Span;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a query, and looks up the tables that it names. */
final class ReadResolver {
  private final Declarations declared;
  private final Macros macros;
  private final Report report;

  ReadResolver(Declarations declared, Macros macros, Report report) {
    this.declared = declared;
    this.macros = macros;
    this.report = report;
  }

  /**
   * A query that has no columns yet.
   *
   * @param relations what each of its names stands for
   * @param sound whether every name was found and may be read in that way
   */
  record Reads(
      ParsedQuery parsed, Query query, Map<List<String>, Relation> relations, boolean sound) {}

  Optional<Reads> resolve(Span text, String layer) {
    return macros
        .expand(AuthoredSql.query(text))
        .flatMap(sql -> ReferenceFinder.parse(sql, report))
        .map(parsed -> resolve(parsed, layer));
  }

  private Reads resolve(ParsedQuery parsed, String layer) {
    Tokens sql = parsed.sql();
    Map<List<String>, Relation> relations = new HashMap<>();
    List<TableRead> reads = new ArrayList<>();
    boolean sound = true;
    for (Reference reference : parsed.references()) {
      Span span = sql.span(reference.first(), reference.last());
      Optional<Relation> relation = lookUp(reference.name(), layer, span);
      sound &= relation.isPresent() && isReadable(reference, relation.get(), sql, span);
      if (relation.isPresent()) {
        relations.put(reference.name(), relation.get());
        int aliasAt = needsAlias(reference, sql) ? sql.offsetOf(reference.aliasAfter() + 1) : -1;
        reads.add(
            new TableRead(
                relation.get(),
                reference.stream(),
                span,
                sql.offsetOf(reference.first()),
                sql.offsetOf(reference.last() + 1),
                aliasAt));
      }
    }
    boolean usesMetadata =
        relations.values().stream().anyMatch(this::isFileSet)
            && sql.all().stream()
                .anyMatch(token -> token.isName() && token.key().equals("_metadata"));
    Query query =
        new Query(
            sql.text(),
            sql.span(),
            List.of(),
            List.copyOf(reads),
            qualifiers(parsed, relations),
            usesMetadata,
            usesMetadata ? metadataExclusions(parsed, relations) : List.of(),
            false);
    return new Reads(parsed, query, relations, sound);
  }

  private Optional<Relation> lookUp(List<String> name, String layer, Span span) {
    List<String> keys =
        (name.size() == 1 ? List.of(layer, name.get(0)) : name).stream().map(Name::key).toList();
    Statement.External external = declared.externals.get(keys);
    if (external != null) {
      return Optional.of(new Relation.External(external.name()));
    }
    String dotted = String.join(".", keys);
    String hint = null;
    if (keys.size() == 2) {
      EntityName table = new EntityName(keys.get(0), keys.get(1));
      if (declared.entities.containsKey(table)) {
        return Optional.of(new Relation.Own(table, table));
      }
      EntityName owner =
          new EntityName(table.layer(), table.name().replaceFirst("_(error|input)$", ""));
      Statement.Entity entity = declared.entities.get(owner);
      if (entity != null && table.equals(owner.errorTable()) && Declarations.quarantines(entity)) {
        return Optional.of(new Relation.Own(table, owner));
      }
      if (declared.isBroken(owner.toString())
          || (entity != null
              && entity.clauses().refusedAny("QUARANTINE TO FLAG", "QUARANTINE TO SPLIT"))) {
        return Optional.empty();
      }
      hint =
          entity != null && table.equals(owner.errorTable())
              ? "`"
                  + owner
                  + "` has an error table only if it has a query and an expectation with ON VIOLATION QUARANTINE"
              : null;
    }
    if (!declared.isBroken(dotted)) {
      report.add(
          Code.UNKNOWN_TABLE.at(
              span, "there is no entity `" + dotted + "`", hint != null ? hint : suggestion(keys)));
    }
    return Optional.empty();
  }

  private String suggestion(List<String> keys) {
    String last = keys.get(keys.size() - 1);
    List<String> namesakes =
        declared.entities.keySet().stream()
            .filter(each -> each.name().equals(last))
            .map(EntityName::toString)
            .toList();
    if (!namesakes.isEmpty()) {
      return "did you mean "
          + Suggestions.oneOf(
              Suggestions.nearest(String.join(".", keys), namesakes)
                  .map(List::of)
                  .orElse(namesakes))
          + "?";
    }
    List<String> known =
        Stream.concat(
                declared.entities.keySet().stream().map(EntityName::toString),
                declared.externals.keySet().stream().map(parts -> String.join(".", parts)))
            .toList();
    return Suggestions.didYouMean(
        String.join(".", keys), known, "declare it with ENTITY, or with EXTERNAL if others own it");
  }

  private boolean isReadable(Reference reference, Relation relation, Tokens sql, Span span) {
    int errors = report.errorCount();
    for (String option : reference.options()) {
      report.add(Diagnostic.notSupported(span, "reading `WITH (" + option + " = …)`"));
    }
    Statement.Entity entity =
        relation instanceof Relation.Own own ? declared.entities.get(own.entity()) : null;
    if (reference.timeTravel() && (isFileSet(relation) || (entity != null && entity.isView()))) {
      report.add(
          Code.SQL_ANALYSIS.at(
              span,
              "`" + relation + "` is not a table, so it has no earlier versions",
              "remove AS OF"));
    }
    if (isFileSet(relation) && sql.is(sql.previous(reference.first()), "table")) {
      report.add(
          Code.SQL_ANALYSIS.at(
              span,
              "`" + relation + "` is a file set, not a table",
              "write `SELECT * FROM " + relation + "`"));
    }
    return report.errorCount() == errors;
  }

  private boolean isFileSet(@Nullable Relation relation) {
    return relation instanceof Relation.Own own
        && requireNonNull(declared.layers.get(own.entity().layer())).files();
  }

  /** Whether the table has no alias, and its own name may be used for one. */
  private static boolean needsAlias(Reference reference, Tokens sql) {
    String name = sql.get(reference.last()).key();
    return reference.alias() == null
        && IntStream.range(0, sql.size())
            .anyMatch(
                at ->
                    sql.isName(at) && sql.is(sql.next(at), ".") && sql.get(at).key().equals(name));
  }

  private static List<TableRead> qualifiers(
      ParsedQuery parsed, Map<List<String>, Relation> relations) {
    Tokens sql = parsed.sql();
    Map<List<String>, Relation> unaliased = new HashMap<>();
    for (Reference reference : parsed.references()) {
      Relation relation = relations.get(reference.name());
      if (relation != null && reference.alias() == null) {
        unaliased.put(fullName(relation), relation);
      }
    }
    List<TableRead> qualifiers = new ArrayList<>();
    Set<Integer> tableNames = parsed.references().stream().map(Reference::first).collect(toSet());
    for (int first = 0; first < sql.size() && !unaliased.isEmpty(); first++) {
      if (sql.isName(first) && !sql.is(sql.previous(first), ".") && !tableNames.contains(first)) {
        List<String> name = new ArrayList<>();
        for (int last = first;
            sql.isName(last) && sql.is(sql.next(last), ".");
            last = sql.next(sql.next(last))) {
          name.add(sql.get(last).key());
          Relation relation = unaliased.get(name);
          if (relation != null) {
            qualifiers.add(
                new TableRead(
                    relation,
                    false,
                    sql.span(first, last),
                    sql.offsetOf(first),
                    sql.offsetOf(last + 1),
                    -1));
            break;
          }
        }
      }
    }
    return List.copyOf(qualifiers);
  }

  static List<String> fullName(Relation relation) {
    return relation instanceof Relation.Own own
        ? List.of(own.table().layer(), own.table().name())
        : ((Relation.External) relation).name().keys();
  }

  private List<Query.Edit> metadataExclusions(
      ParsedQuery parsed, Map<List<String>, Relation> relations) {
    Tokens sql = parsed.sql();
    List<Query.Edit> edits = new ArrayList<>();
    for (ParsedQuery.Wildcard star : parsed.wildcards()) {
      String excluded =
          star.covers().stream()
              .filter(table -> isFileSet(relations.get(table.name())))
              .map(
                  table ->
                      star.alone()
                          ? "_metadata"
                          : Quote.name(
                                  requireNonNullElse(table.alias(), sql.get(table.last()).key()))
                              + "._metadata")
              .collect(joining(", "));
      int open = sql.next(sql.next(star.at()));
      boolean hasList =
          sql.is(sql.next(star.at()), "except")
              && sql.is(open, "(")
              && !sql.is(sql.next(open), "select");
      int offset = sql.offsetOf((hasList ? open : star.at()) + 1);
      if (!excluded.isEmpty()) {
        edits.add(
            new Query.Edit(
                offset, offset, hasList ? excluded + ", " : " EXCEPT (" + excluded + ")"));
      }
    }
    return List.copyOf(edits);
  }
}
