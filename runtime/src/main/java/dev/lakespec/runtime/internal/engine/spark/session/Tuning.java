package dev.lakespec.runtime.internal.engine.spark.session;

import dev.lakespec.program.sql.SqlFormat;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Settings that suit a query's size, and change no result. Those that the environment has set are
 * left as they are.
 */
public final class Tuning {
  private Tuning() {}

  /**
   * For a few rows, generating and compiling code takes longer than the work itself. A user's query
   * must not be planned with these settings: generated code puts off a cast until a join has
   * matched, so a query that passes with it may fail without.
   */
  public static Map<String, String> forFewRows(SparkSession session) {
    return unlessSet(
        session,
        Map.of(
            "spark.sql.codegen.wholeStage",
            "false",
            "spark.sql.codegen.factoryMode",
            "NO_CODEGEN"));
  }

  /**
   * A merge writes each file again in which it changes a row, so the size of the files bounds the
   * cost of a few events.
   */
  public static Map<String, String> forMerging(SparkSession session) {
    return unlessSet(session, Map.of("spark.sql.files.maxRecordsPerFile", "500000"));
  }

  /** The time of these two optimizations grows with the square of the number of columns. */
  public static Map<String, String> forColumnsOf(Dataset<Row> rows) {
    return rows.columns().length <= SqlFormat.MANY_COLUMNS
        ? Map.of()
        : unlessSet(
            rows.sparkSession(),
            Map.of(
                "spark.sql.constraintPropagation.enabled",
                "false",
                "spark.sql.optimizer.excludedRules",
                "org.apache.spark.sql.catalyst.optimizer.ObjectSerializerPruning"));
  }

  private static Map<String, String> unlessSet(SparkSession session, Map<String, String> settings) {
    Map<String, String> wanted = new HashMap<>(settings);
    wanted.keySet().removeIf(session.conf().getAll()::contains);
    return wanted;
  }
}
