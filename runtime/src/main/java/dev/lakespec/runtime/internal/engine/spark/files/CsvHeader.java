package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.toSet;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Maps each value of a CSV row to a listed column.
 *
 * @param cells the header as the file spells it; empty if the file has no header
 * @param columns for each position in a row, the index of the listed column, or -1 if there is none
 * @param missing the listed columns that the header lacks
 */
@SuppressWarnings(
    "ArrayRecordComponent") // It is read for every value, and never changed or compared.
record CsvHeader(List<String> cells, int[] columns, List<String> missing, Set<String> names) {
  static CsvHeader byPosition(FileShape shape) {
    int[] columns = shape.inFiles();
    return new CsvHeader(
        List.of(),
        columns,
        List.of(),
        Arrays.stream(columns)
            .mapToObj(at -> CsvDialect.nameIn(shape.nameOf(at)))
            .collect(toSet()));
  }

  static CsvHeader of(List<String> cells, DataFile file, long line) {
    FileShape shape = file.shape();
    Map<String, Integer> listed = new HashMap<>();
    IntStream.range(0, shape.columns().size())
        .forEach(at -> listed.put(CsvDialect.nameIn(shape.nameOf(at)), at));
    Set<String> names = new HashSet<>();
    Set<String> unnamed = new HashSet<>();
    int[] columns = new int[cells.size()];
    for (int at = 0; at < columns.length; at++) {
      String name = CsvDialect.nameIn(cells.get(at));
      String byPosition = nameByPosition(at);
      if ((name.isEmpty() || names.contains(name))
          && listed.containsKey(byPosition)
          && cells.stream().map(CsvDialect::nameIn).noneMatch(byPosition::equals)) {
        columns[at] = listed.get(byPosition);
        unnamed.add(byPosition);
        continue;
      }
      columns[at] = listed.getOrDefault(name, -1);
      if (!name.isEmpty() && !names.add(name) && columns[at] >= 0) {
        throw file.fault(
            line,
            "its header has " + DataFile.quoted(cells.get(at).strip()) + " twice",
            "list the second as "
                + byPosition
                + ", or list the columns in the file's order and set "
                + DataFile.setting("header = false, skipRows = " + line));
      }
    }
    List<String> missing =
        Arrays.stream(shape.inFiles())
            .mapToObj(shape::nameOf)
            .filter(name -> !names.contains(CsvDialect.nameIn(name)))
            .filter(name -> !unnamed.contains(CsvDialect.nameIn(name)))
            .toList();
    return new CsvHeader(cells, columns, missing, names);
  }

  /** Whether a row consists of exactly this header's names, in any order. */
  boolean isSpelledBy(List<String> row) {
    for (String cell : row) {
      if (!cell.isEmpty() && !names.contains(CsvDialect.nameIn(cell)) && !cell.isBlank()) {
        return false;
      }
    }
    Set<String> spelled = new HashSet<>();
    for (int at = 0; at < row.size(); at++) {
      spelled.add(row.get(at).isBlank() ? nameByPosition(at) : CsvDialect.nameIn(row.get(at)));
    }
    return spelled.containsAll(names);
  }

  /**
   * Returns the number of cells, not counting blank cells at the end, as after a trailing comma.
   */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  /** What the value at a position is called in a message and in {@code _rescued_data}. */
  String nameAt(int position) {
    String cell = position < cells.size() ? cells.get(position).strip() : "";
    return cell.isEmpty() || cells.indexOf(cells.get(position)) < position
        ? nameByPosition(position)
        : cell;
  }

  boolean hasListedBlank() {
    return IntStream.range(0, cells.size())
        .anyMatch(at -> columns[at] >= 0 && cells.get(at).isBlank());
  }

  /**
   * Returns the positional name, such as {@code _c3}, of the first column that has a blank header
   * cell and is not listed.
   */
  Optional<String> unlistedBlank() {
    return IntStream.range(0, width())
        .filter(at -> columns[at] < 0 && cells.get(at).isBlank())
        .mapToObj(CsvHeader::nameByPosition)
        .findFirst();
  }

  /** What Spark calls a column that has no name of its own. */
  private static String nameByPosition(int position) {
    return "_c" + position;
  }
}
