package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldModifiers;
import dev.lakespec.program.files.FileOptions;
import java.io.BufferedReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Works out the separator, the header and the columns of CSV files from their first lines. */
final class CsvLayout {
  private final Map<String, String> options;
  private final List<String> remarks;
  private final Map<String, String> names = new LinkedHashMap<>();
  private final Set<Set<String>> headers = new HashSet<>();

  /** It adds to {@code options} those that the user has not given. */
  CsvLayout(Map<String, String> options, List<String> remarks) {
    this.options = options;
    this.remarks = remarks;
  }

  /** Takes the start of one more file. The first with any row decides the options. */
  void add(String head) {
    if (headers.isEmpty() && !head.isBlank()) {
      decide(head);
    }
    List<CsvRecord> records = recordsOf(head, options.getOrDefault("sep", ","));
    if (records.isEmpty()) {
      return;
    }
    List<String> cells = records.get(0).getFields();
    boolean hasHeader = Boolean.parseBoolean(options.getOrDefault("header", "true"));
    Set<String> own = new HashSet<>();
    for (int at = 0; at < cells.size(); at++) {
      int position = at;
      String name =
          StringUtils.strip(
              cells.get(at).replace("\uFEFF", "").replace('\u00A0', ' ').strip(), "\"");
      boolean isUnnamed = !hasHeader || name.isEmpty() || own.contains(CsvDialect.nameIn(name));
      boolean isPadding =
          hasHeader
              && name.isEmpty()
              && records.stream()
                  .allMatch(
                      row -> row.getFieldCount() <= position || row.getField(position).isBlank());
      if (!isPadding) {
        String listed = isUnnamed ? "_c" + at : name;
        own.add(CsvDialect.nameIn(listed));
        names.putIfAbsent(CsvDialect.nameIn(listed), listed);
      }
    }
    headers.add(own);
    if (headers.size() > 1) {
      options.putIfAbsent("allowMissingColumns", "true");
    }
  }

  StructType columns() {
    return new StructType(
        names.values().stream()
            .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
            .toArray(StructField[]::new));
  }

  private void decide(String head) {
    // The best separator gives most rows one width, the first row among them, and then the most
    // columns.
    String separator =
        options.containsKey("sep")
            ? options.get("sep")
            : CsvDialect.USUAL_SEPARATORS.stream()
                .max(
                    Comparator.<String>comparingLong(each -> regularRows(recordsOf(head, each)))
                        .thenComparingInt(each -> usualWidth(recordsOf(head, each))))
                .orElseThrow();
    if (!separator.equals(",")) {
      options.put("sep", separator);
    }
    List<CsvRecord> records = recordsOf(head, separator);
    int width = usualWidth(records);
    List<CsvRecord> table =
        records.stream()
            .dropWhile(
                row ->
                    row.getField(0).matches("sep=.?")
                        || (width > 1
                            && row.getFields().stream().filter(cell -> !cell.isBlank()).count() == 1
                            && (row.getFieldCount() == 1 || width > 3)))
            .toList();
    if (table.isEmpty()) {
      return;
    }
    if (table.size() < records.size()) {
      options.putIfAbsent("skipRows", String.valueOf(table.get(0).getStartingLineNumber() - 1));
      remarks.add("the lines above the table are skipped");
    }
    if (!options.containsKey("header") && !isHeader(table)) {
      options.put("header", "false");
      remarks.add(
          "the first line looks like a row, so the columns are named by their positions; if it is a header, import again with --option header=true");
    }
  }

  private boolean isHeader(List<CsvRecord> table) {
    List<String> first = table.get(0).getFields();
    boolean looksLikeData = false;
    for (int at = 0; at < first.size(); at++) {
      int position = at;
      List<String> below =
          table.stream()
              .skip(1)
              .filter(row -> row.getFieldCount() > position)
              .map(row -> row.getField(position))
              .filter(cell -> !cell.isBlank())
              .toList();
      boolean isTyped = TypeGuess.isTyped(first.get(at));
      if (!isTyped
          && !first.get(at).isBlank()
          && !below.isEmpty()
          && below.stream().allMatch(TypeGuess::isTyped)) {
        return true;
      }
      looksLikeData |= isTyped || first.get(at).contains("@");
    }
    if (!looksLikeData) {
      remarks.add(
          "the first line is taken for a header; if it is a row, import again with --option header=false");
    }
    return !looksLikeData;
  }

  private static long regularRows(List<CsvRecord> records) {
    int width = usualWidth(records);
    return width < 2 ? 0 : records.stream().filter(row -> row.getFieldCount() == width).count();
  }

  private static int usualWidth(List<CsvRecord> records) {
    return records.stream()
        .collect(groupingBy(CsvRecord::getFieldCount, TreeMap::new, counting()))
        .descendingMap()
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** The records up to the first that does not parse. The start of a file may end inside one. */
  private List<CsvRecord> recordsOf(String head, String separator) {
    Map<String, String> trial = new HashMap<>(options);
    trial.put("sep", separator);
    trial.remove(FileOptions.SKIP_FOOTER_ROWS);
    CsvDialect dialect =
        new CsvDialect(
            new FileShape("", "", "csv", new StructType(), List.of(), null, trial, false));
    String text = head.lines().skip(dialect.skippedLines()).collect(joining("\n"));
    List<CsvRecord> records = new ArrayList<>();
    try {
      Iterator<CsvRecord> all =
          dialect.records(new BufferedReader(new StringReader(text)), FieldModifiers.NOP);
      while (all.hasNext() && records.size() < 100) {
        CsvRecord next = all.next();
        if (!next.getFields().stream().allMatch(String::isBlank)) {
          records.add(next);
        }
      }
      return records;
    } catch (CsvParseException cutOrOtherwiseWritten) {
      return records;
    }
  }
}
