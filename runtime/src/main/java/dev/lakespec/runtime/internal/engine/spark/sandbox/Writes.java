package dev.lakespec.runtime.internal.engine.spark.sandbox;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.catalyst.util.WriteDeltaProjections;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;

/**
 * Carries out {@code INSERT} and {@code MERGE} on the tables of a test. As Delta does, it fills in
 * generated and identity columns, and enforces {@code NOT NULL} and {@code CHECK}.
 */
final class Writes {
  private static final String WRITTEN = "__lakespec_written";

  private final SandboxSession session;
  private final Map<List<Object>, Long> identities = new HashMap<>();

  Writes(SandboxSession session) {
    this.session = session;
  }

  void write(String sql) {
    V2WriteCommand command =
        (V2WriteCommand) new InlineCTE(true, false).apply(session.analyze(sql));
    TestTable table = SandboxSession.tableOf((DataSourceV2Relation) command.table()).table();
    List<TestTable.Edit> edits = new ArrayList<>();
    if (command instanceof OverwriteByExpression) {
      table.rows().keySet().forEach(id -> edits.add(TestTable.Edit.deleting(id)));
    }
    for (InternalRow row : session.collect(command.query())) {
      edits.add(
          command instanceof WriteDelta merge
              ? editOf(row, merge.projections())
              : TestTable.Edit.inserting(row));
    }
    Iterator<InternalRow> completed =
        complete(table, edits.stream().map(TestTable.Edit::row).filter(Objects::nonNull).toList())
            .iterator();
    table.commit(
        edits.stream()
            .map(
                edit -> edit.row() == null ? edit : new TestTable.Edit(edit.id(), completed.next()))
            .toList(),
        session.nowInMicros());
  }

  private static TestTable.Edit editOf(InternalRow change, WriteDeltaProjections projections) {
    int operation = change.getInt(0);
    projections.rowIdProjection().project(change);
    if (operation == RowDeltaUtils.DELETE_OPERATION()) {
      return TestTable.Edit.deleting(projections.rowIdProjection().getLong(0));
    }
    ProjectingInternalRow row = projections.rowProjection().get();
    row.project(change);
    return new TestTable.Edit(
        operation == RowDeltaUtils.UPDATE_OPERATION()
            ? projections.rowIdProjection().getLong(0)
            : null,
        new GenericInternalRow(valuesOf(row, row.schema())));
  }

  private static Object[] valuesOf(InternalRow row, StructType schema) {
    return IntStream.range(0, schema.size())
        .mapToObj(at -> row.isNullAt(at) ? null : row.get(at, schema.fields()[at].dataType()))
        .toArray();
  }

  /** The rows as the table stores them. Throws a {@link Violation} if it would refuse one. */
  private List<InternalRow> complete(TestTable table, List<InternalRow> given) {
    List<Column> columns = table.shape().columns();
    StructType schema = CharVarcharUtils.replaceCharVarcharWithStringInSchema(table.schema());
    List<InternalRow> rows = given.stream().map(row -> withIdentities(table, row, schema)).toList();
    if (!rows.isEmpty()
        && columns.stream()
            .anyMatch(column -> column.generation() instanceof Generation.Computed)) {
      session.hold(WRITTEN, schema, rows);
      rows =
          SandboxSession.collect(
              session.frame(
                  session.analyze(
                      columns.stream()
                          .map(
                              column ->
                                  column.generation() instanceof Generation.Computed computed
                                      ? computed.expression()
                                      : Quote.name(column.name()))
                          .collect(joining(", ", "SELECT ", " FROM " + WRITTEN)))));
    }
    Map<String, String> rules = new LinkedHashMap<>(table.shape().checks());
    for (int at = 0; at < columns.size(); at++) {
      Column column = columns.get(at);
      int index = at;
      List<String> required =
          Lists.concat(
              column.nullable() || rows.stream().noneMatch(row -> row.isNullAt(index))
                  ? List.of()
                  : List.of(Quote.name(column.name())),
              column.requiredFields());
      if (!required.isEmpty()) {
        rules.put(
            column.name() + "_not_null",
            required.stream().map(path -> path + " IS NOT NULL").collect(joining(" AND ")));
      }
    }
    if (!rows.isEmpty() && !rules.isEmpty()) {
      session.hold(WRITTEN, schema, rows);
      Violation.check(
          rules.entrySet().stream()
              .map(
                  rule ->
                      new BatchOperation.Guard(
                          "SELECT * FROM "
                              + WRITTEN
                              + " WHERE ("
                              + rule.getValue()
                              + ") IS NOT TRUE",
                          rule.getKey()))
              .toList(),
          session);
    }
    return rows;
  }

  private InternalRow withIdentities(TestTable table, InternalRow row, StructType schema) {
    Object[] values = valuesOf(row, schema);
    for (int at = 0; at < values.length; at++) {
      if (values[at] == null
          && table.shape().columns().get(at).generation() instanceof Generation.Identity identity) {
        values[at] =
            identities.merge(
                List.of(table, at), identity.start(), (last, any) -> last + identity.step());
      }
    }
    return new GenericInternalRow(values);
  }
}
