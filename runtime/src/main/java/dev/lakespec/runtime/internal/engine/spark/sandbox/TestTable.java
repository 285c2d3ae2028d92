package dev.lakespec.runtime.internal.engine.spark.sandbox;

import dev.lakespec.program.testing.TestCase;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table of a test, and its commits. Rows have the table's columns, in their order.
 */
final class TestTable {
  private final TestCase.Shape shape;
  private final StructType schema;
  private final Map<Long, InternalRow> rows = new LinkedHashMap<>();
  private final List<List<Change>> commits = new ArrayList<>();
  private long nextId;

  /** One row of the change feed. */
  record Change(String type, InternalRow row, long version, long micros) {}

  /** Inserts a row if {@code id} is null, and deletes one if {@code row} is. */
  record Edit(@Nullable Long id, @Nullable InternalRow row) {
    static Edit inserting(InternalRow row) {
      return new Edit(null, row);
    }

    static Edit deleting(long id) {
      return new Edit(id, null);
    }
  }

  TestTable(TestCase.Shape shape) {
    this(shape, schemaOf(shape));
  }

  TestTable(TestCase.Shape shape, StructType schema) {
    this.shape = shape;
    this.schema = schema;
  }

  private static StructType schemaOf(TestCase.Shape shape) {
    StructType fields = new StructType();
    for (Column column : shape.columns()) {
      MetadataBuilder metadata = new MetadataBuilder();
      if (column.generation() instanceof Generation.Default value) {
        metadata
            .putString("CURRENT_DEFAULT", value.expression())
            .putString("EXISTS_DEFAULT", "NULL");
      }
      fields =
          fields.add(
              column.name(),
              DataType.fromDDL(column.type().sql()).asNullable(),
              true,
              metadata.build());
    }
    return fields;
  }

  TestCase.Shape shape() {
    return shape;
  }

  /** Every column is nullable here, since a test may leave any of them out. */
  StructType schema() {
    return schema;
  }

  /** The rows, by ids that stay the same when a row is updated. */
  Map<Long, InternalRow> rows() {
    return Collections.unmodifiableMap(rows);
  }

  int version() {
    return commits.size();
  }

  void commit(List<Edit> edits, long micros) {
    List<Change> changes = new ArrayList<>();
    long version = commits.size() + 1L;
    for (Edit edit : edits) {
      InternalRow before =
          edit.row() == null
              ? rows.remove(edit.id())
              : rows.put(edit.id() == null ? nextId++ : edit.id(), edit.row());
      if (before != null) {
        changes.add(
            new Change(edit.row() == null ? "delete" : "update_preimage", before, version, micros));
      }
      if (edit.row() != null) {
        changes.add(
            new Change(
                before == null ? "insert" : "update_postimage", edit.row(), version, micros));
      }
    }
    if (!changes.isEmpty()) {
      commits.add(changes);
    }
  }

  /**
   * What a stream gets that has read up to this version. As in Delta, a new stream gets the table's
   * present rows. Only a change feed gets the commits that changed rows.
   */
  List<Change> since(int version, boolean isFeed) {
    return version == 0
        ? rows.values().stream()
            .map(row -> new Change("insert", row, version(), Lists.last(commits).get(0).micros()))
            .toList()
        : Lists.from(commits, version).stream()
            .filter(commit -> isFeed || onlyInserts(commit))
            .flatMap(List::stream)
            .toList();
  }

  boolean wasChangedSince(int version) {
    return version > 0 && !Lists.from(commits, version).stream().allMatch(TestTable::onlyInserts);
  }

  private static boolean onlyInserts(List<Change> commit) {
    return commit.stream().allMatch(change -> change.type().equals("insert"));
  }
}
