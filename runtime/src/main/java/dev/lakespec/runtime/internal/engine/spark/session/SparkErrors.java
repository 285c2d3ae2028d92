package dev.lakespec.runtime.internal.engine.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.SparkMessages;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.slf4j.LoggerFactory;

/** Turns what Spark throws into one message for the user. The stack trace goes to the log. */
public final class SparkErrors {
  private static final int MAX_MESSAGE_LENGTH = 800;
  private static final String SEE_LOG =
      "spark.log, in the environment's folder under .lakespec/, has the details";

  /** The parameters of Spark's messages that never hold data. */
  private static final Pattern ABOUT_THE_QUERY =
      Pattern.compile("(?i).*(type|name|config|func|function|suggestion|path|version)");

  private SparkErrors() {}

  /** Work on Spark that has no result. */
  public interface Work {
    void run() throws Exception;
  }

  public static void run(Work work) {
    guard(
        () -> {
          work.run();
          return work;
        });
  }

  public static <T> T guard(Callable<T> work) {
    try {
      return work.call();
    } catch (LakeFailure failure) {
      throw failure;
    } catch (Exception | StackOverflowError thrown) {
      LoggerFactory.getLogger(SparkErrors.class)
          .error("Spark failed\n{}", Secrets.hiddenIn(ExceptionUtils.getStackTrace(thrown)));
      // A lost lease cancels Spark's jobs, which says less than this.
      Lease.requireNotLost();
      throw describe(thrown);
    }
  }

  private static LakeFailure describe(Throwable thrown) {
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(50).toList();
    if (chain.stream().anyMatch(SparkErrors::isMetastoreUnavailable)) {
      return new LakeFailure(
          "cannot open the metastore: "
              + message(chain.get(chain.size() - 1)).replaceAll("jdbc:\\S+", "its URL"),
          "check that it is whole, can be reached and is not open in another program; " + SEE_LOG);
    }
    String file = null;
    Throwable mostSpecific = chain.get(chain.size() - 1);
    for (Throwable cause : chain) {
      if (cause instanceof LakeFailure ours) {
        return ours;
      }
      if (cause instanceof SparkThrowable spark && spark.getCondition() != null) {
        if (spark.getCondition().startsWith("FAILED_READ_FILE")) {
          file = spark.getMessageParameters().get("path");
        } else if (!spark
            .getCondition()
            .matches(
                "STREAM_FAILED|TASK_WRITE_FAILED|FOREACH_BATCH_USER_FUNCTION_ERROR|INTERNAL_ERROR")) {
          mostSpecific = cause;
        }
      }
    }
    String message = Secrets.hiddenIn(message(mostSpecific));
    String redacted = Secrets.hiddenIn(redacted(mostSpecific));
    // Databricks has Kafka's classes under another package.
    if (mostSpecific.getClass().getName().contains("org.apache.kafka.")) {
      return new LakeFailure(
          "Kafka failed: " + message,
          "check the brokers and the CONNECTION, and run again; the stream goes on from its checkpoint");
    }
    if (file != null) {
      String path =
          java.net.URLDecoder.decode(file.replace("+", "%2B"), UTF_8).replaceFirst("^file:/+", "/");
      return LakeFailure.quoting(
          "cannot read " + path + ": " + message,
          "cannot read " + path + ": " + redacted,
          chain.stream().anyMatch(FileNotFoundException.class::isInstance)
              ? "bring the file back if it was deleted by mistake. An older version of a table"
                  + " cannot be read once `erase` or a vacuum has removed its files"
              : "mend the file, or the columns and OPTIONS of its file set, and run again");
    }
    return LakeFailure.quoting(
        message,
        redacted,
        hint(
            mostSpecific instanceof SparkThrowable spark
                ? requireNonNullElse(spark.getCondition(), "")
                : ""));
  }

  /**
   * Whether Hive failed to open the metastore. Hive wraps every cause of that in the same message,
   * and Spark passes on only that message.
   */
  private static boolean isMetastoreUnavailable(Throwable cause) {
    return String.valueOf(cause.getMessage()).matches("Unable to instantiate \\S+MetaStoreClient");
  }

  private static String message(Throwable cause) {
    if (cause instanceof SparkThrowable spark
        && spark.getMessageParameters().containsKey("badRecord")) {
      return "a row does not fit the columns: "
          + Display.shortened(spark.getMessageParameters().get("badRecord"), 200);
    }
    String text =
        cause.getMessage() != null
            ? SparkMessages.plain(
                cause instanceof org.apache.spark.sql.AnalysisException analysis
                    ? analysis.message()
                    : cause.getMessage())
            : cause.toString();
    String place =
        cause instanceof AnalysisException analysis
                && analysis.line().isDefined()
                && analysis.startPosition().isDefined()
            ? " (line "
                + analysis.line().get()
                + ", column "
                + ((Integer) analysis.startPosition().get() + 1)
                + " of the SQL)"
            : "";
    return Display.shortened(
            text.replaceFirst("(?s)\\.? Verify the spelling.*", ""), MAX_MESSAGE_LENGTH)
        + place;
  }

  /**
   * Returns the message without data values. All values are hidden, because Spark does not say
   * which column a value came from.
   */
  private static String redacted(Throwable cause) {
    if (cause instanceof AnalysisException || cause instanceof IOException) {
      return message(cause);
    }
    if (!(cause instanceof SparkThrowable spark) || spark.getCondition() == null) {
      return "Spark failed with a "
          + cause.getClass().getSimpleName()
          + ", whose message may hold sensitive values";
    }
    String text = String.valueOf(cause.getMessage());
    for (Map.Entry<String, String> parameter : spark.getMessageParameters().entrySet()) {
      if (parameter.getValue() != null
          && !parameter.getValue().isBlank()
          && !ABOUT_THE_QUERY.matcher(parameter.getKey()).matches()) {
        text = text.replace(parameter.getValue(), Display.HIDDEN);
      }
    }
    return Display.shortened(
        SparkMessages.plain(text.replaceFirst("^\\[[^]]*] ", "")), MAX_MESSAGE_LENGTH);
  }

  private static String hint(String condition) {
    if (condition.equals("DELTA_NOT_NULL_CONSTRAINT_VIOLATED")
        || condition.startsWith("DELTA_VIOLATE_CONSTRAINT")) {
      return "mend the row, or set such rows aside with an expectation and ON VIOLATION QUARANTINE";
    }
    if (condition.matches("CAST_(INVALID_INPUT|OVERFLOW).*|CANNOT_PARSE_TIMESTAMP")) {
      return "leave the conversion to CONFORM, which can quarantine such rows, or use try_cast";
    }
    if (condition.matches(
        "DELTA_(SOURCE_(TABLE_)?IGNORE_.*|SCHEMA_CHANGED.*|STREAMING_INCOMPATIBLE_SCHEMA.*|MISSING_FILES_UNEXPECTED_VERSION)|DIFFERENT_DELTA_TABLE_READ.*")) {
      return "what it streams from was changed, not only appended to; if rows were updated or deleted, pass over that with `STREAM x WITH (skipChangeCommits = true)`, or load it again with `lakespec run --full-refresh --allow data-loss` and its name";
    }
    if (condition.startsWith("KAFKA_DATA_LOSS")) {
      return "records expired before they were read; run again to be told the way on. On Databricks, read the topic in a new FLOW that has `startingOffsets`, and remove this query";
    }
    if (condition.equals("DELTA_MISSING_CHANGE_DATA")) {
      return "set `delta.enableChangeDataFeed` on the table that it reads, and then load this entity again with `lakespec run --full-refresh --allow data-loss` and its name";
    }
    if (condition.equals("UNSUPPORTED_DATASOURCE_FOR_DIRECT_QUERY")) {
      return "see that the table exists; a folder needs a `/` in its name, as in delta.`./orders`, and must hold a Delta table";
    }
    if (condition.equals("TABLE_OR_VIEW_NOT_FOUND")) {
      return "check the name; `lakespec apply` creates the spec's tables, but not EXTERNAL ones";
    }
    if (condition.matches("PARSE_.*|UNRESOLVED_.*|DATATYPE_MISMATCH.*|AMBIGUOUS_.*")) {
      return "mend the SQL; if it is an entity's, see that EXTERNAL tables and functions are as the spec declares them";
    }
    if (condition.matches(
        "DIVIDE_BY_ZERO|REMAINDER_BY_ZERO|.*OVERFLOW.*|NUMERIC_VALUE_OUT_OF_RANGE.*|INVALID_ARRAY_INDEX.*")) {
      return "a row has a value that the query cannot compute with; filter it out, use a wider type, or call a function such as try_divide, which gives NULL";
    }
    if (condition.matches("DELTA_(CONCURRENT_.*|METADATA_CHANGED|PROTOCOL_CHANGED)")) {
      return "another writer committed at the same time; run the command again";
    }
    return "these are Spark's words"
        + (condition.isEmpty() ? "" : ", for its error " + condition)
        + "; "
        + SEE_LOG;
  }
}
