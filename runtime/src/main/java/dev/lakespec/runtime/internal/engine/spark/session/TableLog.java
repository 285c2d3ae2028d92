package dev.lakespec.runtime.internal.engine.spark.session;

import dev.lakespec.program.result.LakeFailure;
import java.util.List;
import java.util.Map;

/** The history of one Delta table. */
public interface TableLog {
  /** The table's id, which changes when the table is dropped and created again. */
  String id();

  /** The number of the latest commit. */
  long version();

  /** The commits from a version on, oldest first, as far as the log still has them. */
  List<HistoryEntry> from(long version);

  /** Asks with SQL alone. {@code table} is the table's name as SQL. */
  record Described(SparkStatements spark, String table) implements TableLog {
    @Override
    public String id() {
      String id = spark.frame("DESCRIBE DETAIL " + table).select("id").first().getString(0);
      if (id == null) {
        throw new LakeFailure(
            table + " is not a Delta table",
            "only Delta can take each batch exactly once; convert it with CONVERT TO DELTA");
      }
      return id;
    }

    @Override
    public long version() {
      return spark
          .frame("DESCRIBE HISTORY " + table + " LIMIT 1")
          .select("version")
          .first()
          .getLong(0);
    }

    @Override
    public List<HistoryEntry> from(long version) {
      // The limit leaves room for commits that others make between the two statements.
      return spark
          .frame("DESCRIBE HISTORY " + table + " LIMIT " + (Math.max(0, version() - version) + 100))
          .where("version >= " + version)
          .orderBy("version")
          .selectExpr("version", "operation", "coalesce(userMetadata, '')", "operationParameters")
          .collectAsList()
          .stream()
          .map(
              row ->
                  new HistoryEntry(
                      row.getLong(0),
                      String.valueOf(row.getString(1)),
                      row.getString(2),
                      row.isNullAt(3) ? Map.of() : row.getJavaMap(3)))
          .toList();
    }
  }
}
