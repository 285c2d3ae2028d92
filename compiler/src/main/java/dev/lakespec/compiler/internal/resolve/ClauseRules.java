package dev.lakespec.compiler.internal.resolve;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.syntax.Clause;
import dev.lakespec.compiler.internal.syntax.Clauses;
import dev.lakespec.compiler.internal.syntax.ColumnSyntax;
import dev.lakespec.compiler.internal.syntax.Statement;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Span;
import java.util.List;

/** Which clauses go with which kind of entity, and with each other. */
final class ClauseRules {
  private static final List<String> FORMATS =
      List.of("csv", "json", "parquet", "avro", "orc", "text");
  private static final List<Clause<?>> GENERATIONS =
      List.of(Clause.DEFAULT, Clause.GENERATED, Clause.IDENTITY);

  private ClauseRules() {}

  /** Returns false if the query has no place in this entity. */
  static boolean check(Statement.Entity entity, Entity.Kind kind, Layer layer, Report report) {
    Clauses clauses = entity.clauses();
    Span name = entity.name().span();
    if (layer.files() && entity.query() != null) {
      report.add(
          Code.CLAUSES.at(
              name,
              "the FILES layer `" + layer.name() + "` holds only file sets, which have no query",
              "move this to a layer of tables"));
      return false;
    }
    if (entity.columns().isEmpty() && entity.query() == null && !clauses.refusedAny("COPY FROM")) {
      report.add(
          Code.CLAUSES.at(
              name,
              "`" + entity.name() + "` has no columns",
              layer.files()
                  ? "list the columns of its files in parentheses"
                  : "list them in parentheses, or give a query after AS"));
    }
    if (kind == Entity.Kind.FILES) {
      checkFileSet(entity, report);
    } else if (kind.isTable()) {
      checkTable(entity, layer, report);
    }
    return true;
  }

  private static void checkFileSet(Statement.Entity entity, Report report) {
    Clauses clauses = entity.clauses();
    Name format = clauses.get(Clause.FORMAT).orElse(null);
    if (format == null) {
      if (!clauses.refusedAny("COPY FROM")) {
        report.add(
            Code.CLAUSES.at(
                entity.name().span(),
                "the file set `" + entity.name() + "` has no format",
                "add `FORMAT csv`, `FORMAT json` or `FORMAT parquet`"));
      }
    } else if (!FORMATS.contains(format.key())) {
      report.add(Diagnostic.notOneOf(format.span(), "a file format", format.text(), FORMATS));
    } else if (FORMATS.indexOf(format.key()) > FORMATS.indexOf("parquet")) {
      report.add(
          Diagnostic.notSupported(
              format.span(), "`FORMAT " + format.key() + "`", "use csv, json or parquet for now"));
    }
    String hint = "put it on an entity that reads these files";
    refuse(
        clauses,
        List.of(
            Clause.TBLPROPERTIES,
            Clause.CLUSTER_BY,
            Clause.ZORDER_BY,
            Clause.BLOOMFILTER,
            Clause.QUARANTINE_TO,
            Clause.RENAMED_FROM),
        "a file set",
        hint,
        report);
    for (ColumnSyntax column : entity.columns()) {
      refuse(
          column.options(),
          List.of(Clause.NOT_NULL, Clause.RENAMED_FROM, Clause.BACKFILL),
          "a file set",
          hint,
          report);
      refuse(column.options(), GENERATIONS, "a file set", hint, report);
    }
    entity
        .constraints()
        .forEach(
            each ->
                report.add(
                    Code.CLAUSES.at(each.name().span(), "a file set takes no constraint", hint)));
  }

  private static void checkTable(Statement.Entity entity, Layer layer, Report report) {
    Clauses clauses = entity.clauses();
    refuse(
        clauses,
        List.of(Clause.FORMAT),
        "a table",
        "tables are Delta; for files, use a FILES layer in place of `" + layer.name() + "`",
        report);
    if (clauses.has(Clause.PARTITIONED_BY) && clauses.has(Clause.CLUSTER_BY)) {
      report.add(
          Code.CLAUSES.at(
              clauses.spanOf(Clause.CLUSTER_BY),
              "a table is partitioned or clustered, not both",
              "remove PARTITIONED BY or CLUSTER BY"));
    }
    if (clauses.has(Clause.ZORDER_BY) && clauses.has(Clause.CLUSTER_BY)) {
      report.add(
          Code.CLAUSES.at(
              clauses.spanOf(Clause.ZORDER_BY),
              "a table is Z-ordered or clustered, not both",
              "remove ZORDER BY; clustering does its work"));
    }
    if (clauses.has(Clause.QUARANTINE_TO) && !Declarations.quarantines(entity)) {
      report.add(
          Code.CLAUSES.at(
              clauses.spanOf(Clause.QUARANTINE_TO),
              "nothing here quarantines a row",
              "give the entity a query and an expectation with ON VIOLATION QUARANTINE, or remove this"));
    }
    for (ColumnSyntax column : entity.columns()) {
      List<Clause<?>> given =
          column.options().kinds().stream().filter(GENERATIONS::contains).toList();
      if (given.size() > 1) {
        report.add(
            Code.CLAUSES.at(
                column.options().spanOf(given.get(1)),
                "`"
                    + given.get(0).keywords()
                    + "` and `"
                    + given.get(1).keywords()
                    + "` exclude each other",
                "keep one of them"));
      }
    }
  }

  static void checkExternal(Statement.External external, Report report) {
    external
        .columns()
        .forEach(
            column ->
                refuse(
                    column.options(),
                    List.of(
                        Clause.DEFAULT,
                        Clause.GENERATED,
                        Clause.IDENTITY,
                        Clause.RENAMED_FROM,
                        Clause.BACKFILL),
                    "an EXTERNAL table",
                    "remove it; only names and types are needed to read the table",
                    report));
  }

  private static void refuse(
      Clauses clauses, List<Clause<?>> kinds, String what, String hint, Report report) {
    kinds.stream()
        .filter(clauses::has)
        .forEach(
            clause ->
                report.add(
                    Code.CLAUSES.at(
                        clauses.spanOf(clause),
                        what + " takes no `" + clause.keywords() + "`",
                        hint)));
  }
}
