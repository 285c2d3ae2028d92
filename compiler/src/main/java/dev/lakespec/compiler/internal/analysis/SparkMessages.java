package dev.lakespec.compiler.internal.analysis;

import org.apache.spark.sql.AnalysisException;

/** Spark's messages in the tone of ours. It needs only Spark's public API. */
public final class SparkMessages {
  private SparkMessages() {}

  /** Without its codes, plan and position. */
  public static String of(Throwable error) {
    return plain(
        error instanceof AnalysisException analysis
            ? analysis.message()
            : String.valueOf(error.getMessage()));
  }

  public static String plain(String message) {
    String text =
        message
            .strip()
            .replaceFirst("^\\[[A-Z0-9_.]+] ", "")
            .replaceFirst("(?s)\\s*(SQLSTATE: |;\n|== SQL).*", "")
            .replaceFirst("(?s)^Cannot resolve \".*\" due to data type mismatch: ", "")
            .replaceAll("#\\d+L?", "")
            .replaceAll("\\s*\n\\s*", " ")
            .replaceFirst("\\.$", "");
    return text.matches("(?s)[A-Z][a-z]*[ ,:].*")
        ? Character.toLowerCase(text.charAt(0)) + text.substring(1)
        : text;
  }
}
