package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery.Reference;
import dev.lakespec.compiler.internal.semantics.references.UncheckedQuery;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a query, and looks up the tables that it names. */
final class ReadResolver {

  static final String LIVE = "live";

  private final Declarations declared;
  private final Macros macros;
  private final Dialect dialect;
  private final Report report;

  private final Memo memo;
  private final PrivateViews privateViews;

  ReadResolver(Declarations declared, Macros macros, Dialect dialect, Memo memo, Report report) {
    this.dialect = dialect;
    this.memo = memo;
    this.declared = declared;
    this.macros = macros;
    this.report = report;
    this.privateViews = new PrivateViews(declared, macros, this::parse, report);
  }

  /**
   * A query whose tables have been looked up, but which has not been typed yet.
   *
   * @param relations the relation that each table name in the query refers to
   * @param layer the layer of a table name that has none
   * @param valid whether every table was found, and may be read in the way that the query reads it
   */
  record Reads(
      ParsedQuery parsed,
      Query query,
      Map<List<String>, Relation> relations,
      boolean valid,
      @Nullable String layer) {}

  /**
   * {@code layer} qualifies table names that have no layer. If it is null, such a name is unknown.
   */
  Optional<Reads> resolve(Tokens query, @Nullable String layer) {
    return macros
        .expand(query)
        .flatMap(this::parse)
        .flatMap(parsed -> privateViews.inlinedIn(parsed, layer))
        .map(parsed -> resolve(parsed, layer));
  }

  Optional<Reads> ofPrivateView(EntityName view) {
    return privateViews.queryOf(view).map(parsed -> resolve(parsed, view.layer()));
  }

  private Optional<ParsedQuery> parse(Tokens sql) {
    // A macro may use one argument twice, and each token must be found again by its identity.
    Tokens written = sql.map(token -> token.withText(token.text()));
    return dialect
        .parseable(written)
        .flatMap(
            parseable ->
                ParsedQuery.of(parseable, memo, report)
                    .map(parsed -> parseable.equals(written) ? parsed : parsed.in(written)));
  }

  /** The reads of the query's portable form, which can be typed. */
  Optional<Reads> portable(Reads written, Dialect.Prober prober) {
    return dialect
        .portable(written.parsed().sql(), prober)
        .flatMap(
            sql ->
                sql.equals(written.parsed().sql())
                        && dialect.parseable(sql).equals(Optional.of(sql))
                    ? Optional.of(written)
                    : ParsedQuery.of(sql, memo, report)
                        .map(parsed -> resolve(parsed, written.layer())));
  }

  Optional<Reads> resolveUnchecked(Tokens query, List<DottedName> listed, String layer) {
    return macros
        .expand(query)
        .map(sql -> resolve(UncheckedQuery.scan(sql, listed, layer, report), layer));
  }

  /** Looks up a table that a clause names, such as {@code COPY FROM} or a foreign key. */
  Optional<TableRead> resolve(DottedName name, @Nullable String layer) {
    return lookUp(name.texts(), layer, name.span())
        .map(relation -> TableRead.whole(relation, name.span(), 0, 0));
  }

  private Reads resolve(ParsedQuery parsed, @Nullable String layer) {
    Tokens sql = parsed.sql();
    Map<List<String>, Relation> relations = new HashMap<>();
    TableAliases naming = new TableAliases(parsed, relations);
    List<TableRead> reads = new ArrayList<>();
    boolean valid = true;
    for (Reference reference : parsed.references()) {
      Span span = sql.span(reference.first(), reference.last());
      Optional<Relation> relation = lookUp(reference.name(), layer, span);
      valid &= relation.isPresent() && isReadable(reference, relation.get(), sql, span);
      if (relation.isPresent()) {
        relations.put(reference.name(), relation.get());
        reads.add(read(reference, relation.get(), sql, span, naming.isNeeded(reference)));
      }
    }
    boolean usesMetadata =
        relations.values().stream().anyMatch(this::isFileSet)
            && sql.all().stream()
                .anyMatch(token -> token.isName() && token.key().equals(FileSource.METADATA));
    Map<Relation, String> aliases = naming.choose(this::isFileSet, report);
    Query query =
        new Query(
            sql.text(),
            sql.span(),
            List.of(),
            List.copyOf(reads),
            qualifiers(parsed, relations),
            aliases,
            stars(parsed, relations, aliases),
            usesMetadata,
            Set.of(),
            false,
            Uses.NONE,
            null);
    return new Reads(parsed, query, relations, valid, layer);
  }

  private TableRead read(
      Reference reference, Relation relation, Tokens sql, Span span, boolean needsAlias) {
    return new TableRead(
        relation,
        ReadOptions.modeOf(reference),
        span,
        sql.offsetOf(reference.first()),
        sql.offsetOf(reference.last() + 1),
        needsAlias ? sql.offsetOf(reference.aliasAfter() + 1) : -1,
        sql.offsetOf(reference.start(sql)),
        sql.offsetOf(reference.end(sql) + 1),
        ReadOptions.othersOf(reference),
        declared.privateViews.values().stream()
            .map(Statement.PrivateView::query)
            .anyMatch(query -> query.contains(span)));
  }

  private Optional<Relation> lookUp(List<String> name, @Nullable String layer, Span span) {
    List<String> keys =
        (name.size() == 1 && layer != null ? List.of(layer, name.get(0)) : name)
            .stream().map(Name::key).toList();
    Statement.External external = declared.externals.get(keys);
    if (external != null) {
      return Optional.of(new Relation.External(external.name()));
    }
    if (name.size() == 2 && keys.get(0).equals(LIVE) && !declared.layers.containsKey(LIVE)) {
      return lookUpLive(keys.get(1), span);
    }
    String dotted = String.join(".", keys);
    String hint = null;
    if (keys.size() == 2) {
      EntityName table = new EntityName(keys.get(0), keys.get(1));
      if (declared.entities.containsKey(table) && declared.entities.get(table).isSink()) {
        report.add(
            Code.UNKNOWN_TABLE.at(
                span,
                "`" + table + "` is a sink, which holds no rows",
                "name what it reads; `lakespec show " + table + "` prints the rows of its query"));
        return Optional.empty();
      } else if (declared.entities.containsKey(table)) {
        return Optional.of(new Relation.Own(table, table));
      }
      Companion companion = Companion.bySuffix(table.name()).orElse(null);
      EntityName owner = companion == null ? table : companion.ownerOf(table);
      Statement.Entity entity = declared.entities.get(owner);
      if (declared.privateViews.containsKey(table)) {
        hint = "it is a private view, which only a checked query can read";
      }
      if (declared.isBroken(owner.toString())) {
        return Optional.empty();
      }
      if (entity != null && companion != null) {
        if (companion != Companion.EVENTS && Declarations.companions(entity).contains(companion)) {
          return Optional.of(new Relation.Own(table, owner));
        }
        hint =
            switch (companion) {
              case ERROR ->
                  "`"
                      + owner
                      + "` has an error table only if it has a query and an expectation with ON VIOLATION QUARANTINE";
              case INPUT ->
                  "`" + owner + "` has an input table only under QUARANTINE TO FLAG or SPLIT";
              case EVENTS ->
                  "a query cannot read the events table of a merge; read `STREAM "
                      + owner
                      + " WITH (readChangeFeed = true)`";
            };
      }
    }
    if (!declared.isBroken(dotted)) {
      report.add(
          Code.UNKNOWN_TABLE.at(
              span, "there is no entity `" + dotted + "`", hint != null ? hint : suggestion(keys)));
    }
    return Optional.empty();
  }

  /** Looks up {@code LIVE.name}, which in a DLT pipeline means its dataset of that name. */
  private Optional<Relation> lookUpLive(String name, Span span) {
    List<String> layers =
        declared.layers.keySet().stream()
            .filter(
                layer -> {
                  EntityName table = new EntityName(layer, name);
                  return declared.entities.containsKey(table)
                      || declared.isBroken(table.toString())
                      || Companion.bySuffix(name)
                          .filter(
                              companion -> declared.entities.containsKey(companion.ownerOf(table)))
                          .isPresent();
                })
            .toList();
    if (layers.size() == 1) {
      return lookUp(List.of(layers.get(0), name), null, span);
    }
    report.add(
        layers.isEmpty()
            ? Code.UNKNOWN_TABLE.at(
                span,
                "no layer has an entity `" + name + "`",
                Suggestions.didYouMean(
                    name,
                    declared.entities.keySet().stream().map(EntityName::name).toList(),
                    "declare it with ENTITY"))
            : Code.UNKNOWN_TABLE.at(
                span,
                "several layers have an entity `"
                    + name
                    + "`, so `LIVE` does not say which is meant",
                "write "
                    + Suggestions.oneOf(
                        layers.stream().map(layer -> layer + "." + name).toList())));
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
    Statement.Entity entity =
        relation instanceof Relation.Own own ? declared.entities.get(own.entity()) : null;
    ReadOptions.Of kind =
        entity == null || !isFileSet(relation)
            ? ReadOptions.Of.TABLE
            : entity.clauses().has(Clause.FROM_TOPIC) ? ReadOptions.Of.TOPIC : ReadOptions.Of.FILES;
    ReadOptions.check(reference, relation, kind, span, report);
    if (kind == ReadOptions.Of.TOPIC && !reference.stream()) {
      report.add(
          Code.STREAM.at(
              span,
              "`"
                  + relation
                  + "` is a topic, which forgets old records, so it is read only as a stream",
              "write `STREAM " + relation + "` in an entity, and read that entity whole"));
    }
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
                TableRead.whole(
                    relation, sql.span(first, last), sql.offsetOf(first), sql.offsetOf(last + 1)));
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

  private List<Query.Star> stars(
      ParsedQuery parsed, Map<List<String>, Relation> relations, Map<Relation, String> aliases) {
    Tokens sql = parsed.sql();
    List<Query.Star> stars = new ArrayList<>();
    for (ParsedQuery.Wildcard star : parsed.wildcards()) {
      List<Query.Covered> covers = new ArrayList<>();
      for (Reference table : star.covers()) {
        if (relations.get(table.name()) instanceof Relation.Own own && isFileSet(own)) {
          covers.add(
              new Query.Covered(
                  own.entity(),
                  star.alone()
                      ? ""
                      : Quote.name(
                              requireNonNullElse(
                                  table.alias(),
                                  aliases.getOrDefault(own, sql.get(table.last()).key())))
                          + "."));
        }
      }
      int open = sql.next(sql.next(star.at()));
      boolean hasList =
          sql.is(sql.next(star.at()), "except")
              && sql.is(open, "(")
              && !sql.is(sql.next(open), "select");
      if (!covers.isEmpty()) {
        stars.add(
            new Query.Star(
                sql.offsetOf((hasList ? open : star.at()) + 1), hasList, List.copyOf(covers)));
      }
    }
    return List.copyOf(stars);
  }
}
