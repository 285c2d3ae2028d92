package dev.lakespec.runtime.internal.engine.spark.erase;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileFrames;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Looks for a person in a table's Delta log: in the statistics and partition values of files, and
 * in the conditions of earlier statements. A numeric value counts only together with a subject
 * column; otherwise a search for the id 7 would report every 7 in the log.
 */
final class LogSearch {
  /** Delta cuts text in its statistics to this length. */
  private static final int STATISTICS_PREFIX_LENGTH = 32;

  private final SparkMetastore metastore;
  private final Erasure.Cleaning table;
  private final List<String> values;

  /**
   * Maps a column's physical name, which the log uses under column mapping, to its logical name.
   */
  private final Map<String, String> logicalNames = new HashMap<>();

  private final Set<String> traces = new TreeSet<>();

  /** Whether the commit being searched may have rewritten rows that were stored earlier. */
  private boolean rewritesRows;

  LogSearch(SparkMetastore metastore, Erasure.Cleaning table, List<String> values) {
    this.metastore = metastore;
    this.table = table;
    this.values = values;
    noteNames(metastore.delta(table.table()).definition().schema());
  }

  private void noteNames(StructType struct) {
    for (StructField field : struct.fields()) {
      if (field.metadata().contains("delta.columnMapping.physicalName")) {
        logicalNames.put(
            field.metadata().getString("delta.columnMapping.physicalName"), field.name());
      }
      if (field.dataType() instanceof StructType inner) {
        noteNames(inner);
      }
    }
  }

  Optional<String> run() throws IOException {
    Folders folders = new Folders(metastore.spark());
    for (FileStatus file :
        folders.filesIn(new Path(metastore.pathOf(table.table()), "_delta_log")).values()) {
      String name = file.getPath().getName();
      rewritesRows = false;
      if (name.endsWith(".parquet") && !name.startsWith(".")) {
        metastore
            .spark()
            .session()
            .read()
            .parquet(FileFrames.asPattern(file.getPath()))
            .toJSON()
            .toLocalIterator()
            .forEachRemaining(this::searchLine);
      } else if (name.matches("\\d.*\\.(json|crc)")) {
        folders.read(file.getPath()).orElse("").lines().forEach(this::searchLine);
      }
    }
    return traces.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", traces));
  }

  private void searchLine(String line) {
    JsonNode action = Json.read(line).orElseGet(Json::object);
    for (JsonNode statistics :
        Lists.concat(
            action.findValues("stats_parsed"),
            action.findValuesAsText("stats").stream()
                .flatMap(text -> Json.read(text).stream())
                .toList())) {
      searchColumns(List.of(), statistics.path("minValues"), "statistics");
      searchColumns(List.of(), statistics.path("maxValues"), "statistics");
    }
    action
        .findValues("partitionValues")
        .forEach(partitions -> searchColumns(List.of(), partitions, "partitions"));
    JsonNode commit = action.path("commitInfo");
    // commitInfo is the first line of a commit's file, so the flag is set before the commit's files
    // are searched.
    rewritesRows |= commit.has("operation") && !commit.path("operation").asText().equals("WRITE");
    if (!commit.path("userMetadata").asText().equals(HistoryEntry.ERASURE)) {
      commit.path("operationParameters").properties().stream()
          .filter(
              parameter ->
                  Name.key(parameter.getKey()).contains("predicate")
                      && mentions(parameter.getValue().asText()))
          .forEach(
              any ->
                  traces.add(
                      "the condition of an earlier "
                          + commit.path("operation").asText()
                          + " holds the value"));
    }
  }

  private void searchColumns(List<String> path, JsonNode node, String kind) {
    if (node.isObject()) {
      node.properties()
          .forEach(
              each ->
                  searchColumns(
                      Lists.plus(
                          path, Name.key(logicalNames.getOrDefault(each.getKey(), each.getKey()))),
                      each.getValue(),
                      kind));
    } else if (!path.isEmpty() && !node.isNull()) {
      String column = "the " + kind + " of " + Quote.dottedName(path);
      boolean isSubject = table.subjectPaths().contains(path);
      if (values.stream()
          .anyMatch(
              value -> (isSubject || number(value).isEmpty()) && isSame(Json.plain(node), value))) {
        traces.add(column + " hold the value");
      } else if (!isSubject
          && (table.sensitive().contains(path.get(0))
              || (rewritesRows && table.formerlySensitive().contains(path.get(0))))) {
        traces.add(column + " hold sensitive values, which may be the person's");
      }
    }
  }

  private static boolean isSame(String logged, String value) {
    return (number(value).isEmpty() && hasWord(logged, value))
        || (value.length() > STATISTICS_PREFIX_LENGTH
            && logged.startsWith(value.substring(0, STATISTICS_PREFIX_LENGTH)))
        || number(value)
            .flatMap(wanted -> number(logged).filter(found -> found.compareTo(wanted) == 0))
            .isPresent();
  }

  private static Optional<BigDecimal> number(String text) {
    return text.strip().matches("[+-]?\\d+(\\.\\d+)?")
        ? Optional.of(new BigDecimal(text.strip()))
        : Optional.empty();
  }

  /**
   * Whether a condition holds one of the values. Numbers that are not data are ignored: Spark
   * writes a column as {@code id#12}, and a type such as {@code decimal(10,2)} has numbers too.
   */
  private boolean mentions(String condition) {
    String text = condition.replaceAll("#\\d+L?|(?i:decimal|char)\\([\\d,]+\\)", "");
    return values.stream()
        .anyMatch(
            value ->
                hasWord(text, value)
                    && (number(value).isEmpty()
                        || table.subjectPaths().stream()
                            .anyMatch(path -> hasWord(Name.key(text), Lists.last(path)))));
  }

  private static boolean hasWord(String text, String word) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)").matcher(text).find();
  }
}
