package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Handles the values of a row that do not fit the listed columns. They go to {@code _rescued_data}
 * if the query selects that column, and otherwise fail the load. One instance serves one file, and
 * also collects the warning about that file.
 */
final class Misfits {
  private static final Pattern BELOW_A_MICROSECOND = Pattern.compile(":\\d\\d[.,]\\d{6}0*[1-9]");

  private final DataFile file;
  private @Nullable ObjectNode rescued;
  private @Nullable Doubt firstDoubt;
  private long doubts;

  private record Doubt(long line, String cause, String hint) {}

  Misfits(DataFile file) {
    this.file = file;
  }

  /** Reports a value of the wrong type. {@code path} is the column, or a path inside the column. */
  void wrongType(long line, String path, JsonNode value, DataType type) {
    String option =
        type instanceof DateType
            ? "dateFormat"
            : type instanceof TimestampType
                ? "timestampFormat"
                : type instanceof TimestampNTZType ? "timestampNTZFormat" : null;
    boolean isTooFine = option != null && BELOW_A_MICROSECOND.matcher(value.asText()).find();
    add(
            line,
            DataFile.quoted(Json.plain(value))
                + " in `"
                + path
                + "` is no "
                + type.sql()
                + (isTooFine ? ", since it has a fraction of a microsecond" : ""),
            (option == null || value.isContainerNode() || isTooFine
                    ? ""
                    : "set " + DataFile.setting(option + " = '...'") + ", or ")
                + "list the column as STRING and convert it with CONFORM")
        .set(path, value);
  }

  /**
   * Reports a value that does not fit, where the caller has a better cause or hint than {@link
   * #wrongType} would give.
   */
  void value(long line, String path, JsonNode value, String cause, Supplier<String> hint) {
    add(line, cause, file.shape().rescues() ? "" : hint.get()).set(path, value);
  }

  /**
   * Reports a value that loads, but perhaps not as its writer meant it. The warning describes only
   * the first such value of a file, and counts the rest.
   */
  void doubt(long line, String cause, String hint) {
    if (doubts++ == 0) {
      firstDoubt = new Doubt(line, cause, hint);
    }
  }

  /** The warning about the file's doubtful values, if it had any. */
  Optional<LakeFailure> warning() {
    return Optional.ofNullable(firstDoubt)
        .map(
            first ->
                file.warning(
                    first.line(),
                    first.cause()
                        + (doubts == 1
                            ? ""
                            : "; the file has " + Display.count(doubts, "such value")),
                    first.hint()));
  }

  void unlisted(long line, String path, JsonNode value) {
    if (!file.shape().isOn("allowExtraColumns")) {
      add(
              line,
              "it has "
                  + DataFile.quoted(path)
                  + ", which "
                  + (file.record() == null ? "the file set" : file.shape().shownAs())
                  + " does not list",
              "list it, or pass over it with " + DataFile.setting("allowExtraColumns = true"))
          .set(path, value);
    }
  }

  void missing(long line, List<String> columns, String where) {
    missing(line, columns, where, file.mend());
  }

  void missing(long line, List<String> columns, String where, String firstHint) {
    if (!columns.isEmpty() && !file.shape().isOn("allowMissingColumns")) {
      columns.forEach(
          add(
                      line,
                      where
                          + " lacks "
                          + columns.stream().map(DataFile::quoted).collect(joining(", ")),
                      firstHint
                          + ", or take NULL there with "
                          + DataFile.setting("allowMissingColumns = true"))
                  .putArray("_missing")
              ::add);
    }
  }

  void other(long line, String key, String value, String cause, String hint) {
    add(line, cause, hint).set(key, TextNode.valueOf(value));
  }

  private ObjectNode add(long line, String cause, String hint) {
    if (!file.shape().rescues()) {
      throw file.fault(
          line,
          cause,
          hint
              + "; or select `"
              + FileSource.RESCUED_DATA
              + "` in the query, to load such rows as they are");
    }
    if (rescued == null) {
      rescued = Json.object();
    }
    return rescued;
  }

  /** Returns the row's {@code _rescued_data}, and clears it for the next row. */
  @Nullable String take() {
    String text =
        rescued == null
            ? null
            : Json.line(
                file.record() == null
                    ? rescued.put("_file_path", file.path().toUri().toString())
                    : rescued.put("_record", file.record().get()));
    rescued = null;
    return text;
  }
}
