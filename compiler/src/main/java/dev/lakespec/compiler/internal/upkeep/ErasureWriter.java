package dev.lakespec.compiler.internal.upkeep;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.flow.BoundQuery;
import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the {@link Erasure} of one subject. */
public final class ErasureWriter {
  private final Placement placement;
  private final Model model;
  private final String subject;
  private final Reach reach;

  public ErasureWriter(Placement placement, String subject) {
    this.placement = placement;
    this.model = placement.model();
    this.subject = subject;
    this.reach = new Reach(model, subject);
  }

  /** A column or struct field with the mark, and the types in which its values are compared. */
  private record Marked(List<String> path, SqlType type, List<SqlType> comparedAs) {}

  public Erasure erasure() {
    List<Erasure.Target> targets = new ArrayList<>();
    List<Erasure.FileSearch> files = new ArrayList<>();
    Set<EntityName> streams = new HashSet<>();
    for (Entity entity : model.entities().values()) {
      boolean changes = reach.changes(entity);
      if (entity.kind() == Entity.Kind.STREAMED && (changes || reach.streamsChanges(entity))) {
        streams.add(entity.name());
      }
      if (changes && entity.kind() == Entity.Kind.FILES) {
        files.add(search(entity));
      } else if (changes && entity.kind().isTable()) {
        boolean recomputed = entity.kind() == Entity.Kind.RECOMPUTED;
        targets.add(
            new Erasure.Target(
                entity.name(),
                recomputed && reach.readsChanges(entity),
                entity.tables().stream()
                    .map(table -> cleaning(entity, table))
                    .filter(table -> recomputed || table.count() != null)
                    .toList()));
      }
    }
    return new Erasure(
        model.subjects().typesOf(subject),
        model.dependencies().withUpstream(streams),
        targets,
        files,
        reach.leftovers());
  }

  private Erasure.Cleaning cleaning(Entity entity, EntityName table) {
    List<Column> columns = entity.columnsOf(table);
    List<Marked> marked = marked(entity, columns);
    ObjectName name = placement.nameOf(table);
    String target = name.sql() + " AS target\n";
    String join = Erasure.VALUES + " AS erased\n" + Layout.condition("ON", "OR", matches(marked));
    List<String> delete =
        List.of("MERGE INTO " + target + "USING " + join + "\nWHEN MATCHED THEN DELETE");
    if (isAppendOnly(entity, table)) {
      delete =
          Stream.of(Erasure.appendOnly(name, false), delete, Erasure.appendOnly(name, true))
              .flatMap(List::stream)
              .toList();
    }
    List<List<String>> paths =
        marked.stream().map(each -> each.path().stream().map(Name::key).toList()).toList();
    return new Erasure.Cleaning(
        name,
        marked.isEmpty() ? null : "SELECT count(*)\nFROM " + target + "LEFT SEMI JOIN " + join,
        marked.isEmpty() ? List.of() : delete,
        columns.stream()
            .filter(column -> !marked.isEmpty() && reach.isRelated(entity.lineage(), column))
            .map(column -> doubt(target, column, marked, reach.isSource(entity.lineage(), column)))
            .toList(),
        List.of(
            "REORG TABLE " + name.sql() + " APPLY (PURGE)",
            "VACUUM " + name.sql() + " RETAIN 0 HOURS"),
        paths,
        model.sensitivity().withSources(entity.lineage()).stream()
            .filter(key -> !paths.contains(List.of(key)))
            .toList());
  }

  /**
   * What is computed from the mark, such as rescued data, is in doubt only in a row with no mark.
   */
  private static Erasure.Doubt doubt(
      String target, Column column, List<Marked> marked, boolean inAnyRow) {
    String asWord =
        "concat('(?i)(?<![a-z0-9])', regexp_replace(erased.value, '(\\\\W)', '\\\\\\\\$1'), '(?![a-z0-9])')";
    return new Erasure.Doubt(
        column.name(),
        "SELECT count(*)\nFROM "
            + target
            + "LEFT ANTI JOIN "
            + Erasure.VALUES
            + " AS erased\n"
            + Layout.condition("ON", "OR", matches(marked))
            + "\nLEFT SEMI JOIN "
            + Erasure.VALUES
            + " AS erased\n"
            + Layout.condition(
                "ON",
                "AND",
                Lists.plus(
                    marked.stream()
                        .filter(any -> !inAnyRow)
                        .map(each -> "target." + Quote.dottedName(each.path()) + " IS NULL")
                        .toList(),
                    "CAST(target." + Quote.name(column.name()) + " AS STRING) RLIKE " + asWord)));
  }

  private boolean isAppendOnly(Entity entity, EntityName table) {
    return new CatalogLayout(placement)
        .tables(entity).stream()
            .anyMatch(
                each ->
                    each.name().equals(placement.nameOf(table))
                        && DeltaProperty.isOn(each.properties(), DeltaProperty.APPEND_ONLY));
  }

  /** A row whose mark did not fit its column has the value in its rescued data. */
  private Erasure.FileSearch search(Entity files) {
    List<Marked> marked = marked(files, files.columns());
    List<String> matches = new ArrayList<>(matches(marked));
    marked.forEach(
        each ->
            matches.add(
                "(target."
                    + Quote.dottedName(each.path())
                    + " IS NULL AND contains("
                    + Query.RESCUED_DATA
                    + ", erased.value))"));
    return new Erasure.FileSearch(
        files.name(),
        new BoundQuery(
            List.of(
                FileSource.of(
                    files,
                    "files",
                    false,
                    false,
                    List.of(Query.METADATA, Query.RESCUED_DATA),
                    placement)),
            "SELECT url_decode(replace(_metadata.file_path, '+', '%2B')) AS path, count(*) OVER () AS files\nFROM files AS target\nLEFT SEMI JOIN "
                + Erasure.VALUES
                + " AS erased\n"
                + Layout.condition("ON", "OR", matches.isEmpty() ? List.of("false") : matches)
                + "\nGROUP BY 1\nORDER BY 1\nLIMIT 5"));
  }

  private List<Marked> marked(Entity entity, List<Column> columns) {
    List<Marked> marked = new ArrayList<>();
    for (Column column : columns) {
      Map<List<String>, List<SqlType>> fields = new LinkedHashMap<>();
      model.subjects().of(entity.lineage(), column.key()).stream()
          .filter(mark -> mark.subject().equals(subject))
          .forEach(
              mark ->
                  fields.computeIfAbsent(mark.field(), any -> new ArrayList<>()).add(mark.type()));
      fields.forEach(
          (field, types) ->
              Optional.ofNullable(
                      DeltaColumns.leaves(List.of(column))
                          .get(Lists.concat(List.of(column.key()), field)))
                  .ifPresent(
                      type ->
                          marked.add(
                              new Marked(
                                  Lists.concat(List.of(column.name()), field),
                                  type.bare(),
                                  types))));
    }
    return marked;
  }

  /**
   * Text such as {@code 007} is the person 7 where the subject is a number, and another one where
   * it is text.
   */
  private static List<String> matches(List<Marked> marked) {
    List<String> matches = new ArrayList<>();
    for (Marked each : marked) {
      String column = "target." + Quote.dottedName(each.path());
      matches.add(column + " = " + as(each.type(), "erased.value"));
      each.comparedAs().stream()
          .filter(type -> each.type().isText() && !type.isText())
          .forEach(type -> matches.add(as(type, column) + " = " + as(type, "erased.value")));
    }
    return matches.stream().distinct().toList();
  }

  private static String as(SqlType type, String text) {
    return type.isText() ? text : "try_cast(" + text + " AS " + type.sql() + ")";
  }
}
