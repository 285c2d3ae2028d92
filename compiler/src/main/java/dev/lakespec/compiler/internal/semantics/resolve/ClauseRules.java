package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.compiler.syntax.QuarantineMode;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.topics.Topics;
import java.util.List;
import java.util.stream.Stream;

/** Checks which clauses are allowed on each kind of entity, and which exclude each other. */
final class ClauseRules {

  private static final List<Clause<?>> GENERATIONS =
      List.of(Clause.DEFAULT, Clause.GENERATED, Clause.IDENTITY);

  private ClauseRules() {}

  /** Reports misplaced clauses. Returns false if the entity has a query but may not have one. */
  static boolean check(Statement.Entity entity, EntityKind kind, Layer layer, Report report) {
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
    if (entity.columns().isEmpty() && entity.query() == null && !clauses.has(Clause.COPY_FROM)) {
      report.add(
          Code.CLAUSES.at(
              name,
              "`" + entity.name() + "` has no columns",
              layer.files()
                  ? "list the columns of its files in parentheses"
                  : "list them in parentheses, or give a query after AS"));
    }
    entity.columns().stream()
        .filter(column -> column.options().has(Clause.SENSITIVE))
        .forEach(
            column ->
                refuse(
                    column.options(),
                    List.of(Clause.DECLASSIFIED),
                    "a SENSITIVE column",
                    "keep one of the two",
                    report));
    if (!kind.isLoaded()) {
      entity
          .repairs()
          .forEach(
              repair ->
                  report.add(
                      Code.CLAUSES.at(
                          repair.name().span(),
                          kind.phrase() + " takes no `REPAIR`",
                          kind == EntityKind.VIEW
                              ? "mend the value in its query"
                              : "put it on an entity that reads this one")));
    }
    if (kind == EntityKind.FILES) {
      checkFileSet(entity, report);
    } else if (kind == EntityKind.VIEW) {
      checkView(entity, report);
    } else if (kind.isTable()) {
      checkTable(entity, layer, report);
      checkLoad(entity, kind, report);
    }
    return true;
  }

  private static void checkFileSet(Statement.Entity entity, Report report) {
    Clauses clauses = entity.clauses();
    boolean isTopic = clauses.has(Clause.FROM_TOPIC);
    String what = isTopic ? "a topic" : "a file set";
    List<String> formats = isTopic ? Topics.FORMATS : FileOptions.FORMATS;
    Name format = clauses.get(Clause.FORMAT).orElse(null);
    if (format == null) {
      if (!clauses.has(Clause.COPY_FROM)) {
        report.add(
            Code.CLAUSES.at(
                entity.name().span(),
                (isTopic ? "the topic `" : "the file set `") + entity.name() + "` has no format",
                "add `FORMAT` with " + Suggestions.oneOf(formats)));
      }
    } else if (!formats.contains(format.key())) {
      report.add(
          Diagnostic.notOneOf(
              format.span(),
              isTopic ? "a format of records" : "a file format",
              format.text(),
              formats));
    }
    if (isTopic) {
      refuse(
          clauses,
          List.of(Clause.LOCATION, Clause.PARTITIONED_BY, Clause.PATTERN, Clause.COPY_FROM),
          what,
          "remove it; a topic has no folder",
          report);
    }
    if (clauses.has(Clause.PARTITIONED_BY)) {
      refuse(
          clauses,
          List.of(Clause.PATTERN),
          "a file set with PARTITIONED BY",
          "keep one of them; a pattern can spell `day={day}` too",
          report);
    }
    String hint = "put it on an entity that reads these " + (isTopic ? "records" : "files");
    refuse(
        clauses,
        List.of(
            Clause.TBLPROPERTIES,
            Clause.CLUSTER_BY,
            Clause.ZORDER_BY,
            Clause.BLOOMFILTER,
            Clause.QUARANTINE_TO,
            Clause.CONFORM,
            Clause.MERGE_BY,
            Clause.REFRESH_BY,
            Clause.GRANT,
            Clause.TAGS,
            Clause.UNCHECKED_READS,
            Clause.ROW_FILTER,
            Clause.RENAMED_FROM),
        what,
        hint,
        report);
    for (ColumnSyntax column : entity.columns()) {
      refuse(
          column.options(),
          List.of(Clause.NOT_NULL, Clause.RENAMED_FROM, Clause.TAGS, Clause.BACKFILL, Clause.MASK),
          what,
          hint,
          report);
      refuse(column.options(), GENERATIONS, what, hint, report);
      refuse(
          column.options(),
          List.of(Clause.VALUE_FORMAT),
          "a column of " + what,
          "list it as STRING, and convert it with CONFORM in an entity that reads these "
              + (isTopic ? "records" : "files"),
          report);
    }
    Stream.concat(
            entity.constraints().stream().map(each -> each.name().span()),
            entity.keys().stream().map(KeySyntax::keywords))
        .forEach(span -> report.add(Code.CLAUSES.at(span, what + " takes no constraint", hint)));
  }

  private static void checkView(Statement.Entity view, Report report) {
    for (ColumnSyntax column : view.columns()) {
      if (column.type() != null) {
        report.add(
            Code.CLAUSES.at(
                column.type().span(),
                "a view's column has the type that its query gives",
                "remove this, and CAST in the query"));
      }
      refuse(
          column.options(),
          Lists.concat(
              GENERATIONS,
              List.of(
                  Clause.NOT_NULL,
                  Clause.VALUE_FORMAT,
                  Clause.BACKFILL,
                  Clause.RENAMED_FROM,
                  Clause.MASK)),
          "a view, which stores no rows,",
          "remove it, or put it on an entity",
          report);
    }
    view.constraints().stream()
        .filter(each -> each.action() != Action.WARN && each.action() != Action.FAIL)
        .forEach(
            each ->
                report.add(
                    Code.CLAUSES.at(
                        each.name().span(),
                        "a view stores no rows, so it cannot refuse, drop or quarantine one",
                        "write EXPECT, alone or with ON VIOLATION FAIL UPDATE; to leave rows out, use WHERE")));
  }

  private static void checkTable(Statement.Entity entity, Layer layer, Report report) {
    Clauses clauses = entity.clauses();
    refuse(
        clauses,
        List.of(Clause.FORMAT, Clause.PATTERN, Clause.COPY_FROM, Clause.FROM_TOPIC),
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
    if (clauses.has(Clause.QUARANTINE_TO)
        && !Declarations.companions(entity).contains(Companion.ERROR)) {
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

  private static void checkLoad(Statement.Entity entity, EntityKind kind, Report report) {
    Clauses clauses = entity.clauses();
    List<Clause<?>> loadClauses = List.of(Clause.CONFORM, Clause.MERGE_BY);
    if (kind == EntityKind.WRITTEN_BY_OTHERS) {
      refuse(
          clauses, loadClauses, kind.phrase(), "give it a query after AS, or remove this", report);
    } else if (clauses.get(Clause.QUARANTINE_TO).orElse(null) == QuarantineMode.FLAG) {
      refuse(
          clauses,
          loadClauses,
          "an entity with QUARANTINE TO FLAG",
          "use QUARANTINE TO TABLE or SPLIT; with FLAG, one table would have to hold both the incoming rows and the converted or merged rows",
          report);
    } else if (kind == EntityKind.RECOMPUTED) {
      refuse(
          clauses,
          List.of(Clause.MERGE_BY),
          "an entity that is recomputed whole",
          "read the events with STREAM, add SNAPSHOT BY if the rows are whole snapshots, or choose each key's row in the query",
          report);
    }
    if (kind != EntityKind.RECOMPUTED) {
      refuse(
          clauses,
          List.of(Clause.REFRESH_BY),
          entity.takesSnapshots()
              ? "a merged entity"
              : kind == EntityKind.STREAMED ? "a streamed entity" : kind.phrase(),
          "give it a query with no STREAM, or remove this",
          report);
    }
    if (kind.isLoaded() && !entity.hasContract() && !clauses.has(Clause.MERGE_BY)) {
      refuse(
          clauses,
          List.of(Clause.CONFORM),
          "an entity that lists no columns",
          "list them with the types to convert to",
          report);
    }
    if (entity.query() == null || entity.columns().isEmpty()) {
      refuse(
          clauses,
          List.of(Clause.UNCHECKED_READS),
          "an entity that lacks a query or listed columns",
          "give it both; the columns of an unchecked query cannot be found",
          report);
    } else if (clauses.has(Clause.UNCHECKED_READS)) {
      refuse(
          clauses,
          List.of(Clause.CONFORM),
          "an entity with UNCHECKED READS",
          "CAST in the query; its types are not known here",
          report);
      refuse(
          clauses,
          List.of(Clause.REFRESH_BY),
          "an entity with UNCHECKED READS",
          "remove it; an unchecked query does not show which rows a change reaches",
          report);
    }
    if (!clauses.has(Clause.CONFORM)) {
      entity
          .columns()
          .forEach(
              column ->
                  refuse(
                      column.options(),
                      List.of(Clause.VALUE_FORMAT),
                      "a column that is not converted",
                      "add CONFORM to the entity, or remove this",
                      report));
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
                        Clause.VALUE_FORMAT,
                        Clause.TAGS,
                        Clause.BACKFILL,
                        Clause.MASK,
                        Clause.PRIMARY_KEY,
                        Clause.REFERENCES,
                        Clause.DECLASSIFIED),
                    "an EXTERNAL table",
                    "remove it; the table's owners decide that",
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
