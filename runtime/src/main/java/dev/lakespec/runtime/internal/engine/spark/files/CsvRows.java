package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file, matched to the columns by the file's own header. */
final class CsvRows implements RowReader {
  private static final int LONGEST_FOOTER = 10;

  private final DataFile file;
  private final FileShape shape;
  private final CsvDialect dialect;
  private final TextValues values;
  private final Iterator<CsvRecord> records;
  private final boolean[] isPartition;
  private final String nullValue;
  private final boolean hasHeader;
  private CsvHeader header;
  private long line;
  private boolean hasRows;

  CsvRows(DataFile file, FileText text) throws IOException {
    this.file = file;
    this.shape = file.shape();
    this.dialect = new CsvDialect(shape);
    this.values = new TextValues(shape);
    this.nullValue = shape.option("nullValue", "");
    this.hasHeader = shape.isOn("header");
    this.isPartition = new boolean[shape.columns().size()];
    IntStream.range(0, isPartition.length).forEach(at -> isPartition[at] = shape.isPartition(at));
    int left = dialect.skippedLines();
    while (left > 0 && text.reader().readLine() != null) {
      left--;
    }
    this.records =
        dialect.records(
            text.reader(),
            new Cells(
                file, dialect.skippedLines(), hasHeader && dialect.padsSeparators(text.head())));
    this.header = CsvHeader.byPosition(shape);
    if (hasHeader) {
      readHeader(text.head());
    } else {
      dialect.requireNoBetterSeparator(file, text.head(), header.columns().length);
    }
  }

  /** Applies the options that need to know whether a value was quoted. */
  private static final class Cells implements FieldModifier {
    /**
     * Stands for a quoted empty value ({@code ""}) when the option {@code emptyValue} keeps it from
     * being NULL.
     */
    static final String QUOTED_EMPTY = "\uFFFF";

    private final DataFile file;
    private final int skipped;
    private final boolean keepsEmpty;
    private final boolean multiLine;
    private final boolean stripsLeading;
    private final boolean stripsTrailing;

    Cells(DataFile file, int skipped, boolean padded) {
      this.file = file;
      this.skipped = skipped;
      this.keepsEmpty = file.shape().options().containsKey("emptyValue");
      this.multiLine = file.shape().isOn("multiLine");
      this.stripsLeading =
          Boolean.parseBoolean(
              file.shape().option("ignoreLeadingWhiteSpace", String.valueOf(padded)));
      this.stripsTrailing = file.shape().isOn("ignoreTrailingWhiteSpace");
    }

    @Override
    public String modify(long line, int position, boolean quoted, String cell) {
      if (!quoted) {
        String start = stripsLeading ? cell.stripLeading() : cell;
        return stripsTrailing ? start.stripTrailing() : start;
      }
      if (!multiLine && (cell.contains("\n") || cell.contains("\r"))) {
        throw file.fault(
            skipped + line,
            "a quoted value goes on in the next line",
            "close its quote, or set " + DataFile.setting("multiLine = true"));
      }
      return keepsEmpty && cell.isEmpty() ? QUOTED_EMPTY : cell;
    }
  }

  private void readHeader(String head) {
    Set<String> wanted = header.names();
    List<String> cells;
    try {
      cells = nextCells();
    } catch (LakeFailure malformed) {
      dialect.requireNoBetterHeader(file, head, wanted, 0);
      throw malformed;
    }
    if (cells == null) {
      // Either the file is empty, or skipRows skipped all of it.
      dialect.requireNoBetterHeader(file, head, wanted, 0);
      return;
    }
    long found = cells.stream().map(CsvDialect::nameIn).distinct().filter(wanted::contains).count();
    if (found < wanted.size()) {
      dialect.requireNoBetterHeader(file, head, wanted, found);
    }
    if (found == 0) {
      throw file.fault(
          line,
          "it has no header, or one with none of the columns: "
              + DataFile.quoted(String.join(", ", cells)),
          "list the columns by the file's names, or in its order with "
              + DataFile.setting("header = false")
              + " if this line is a row, and with "
              + DataFile.setting("header = false, skipRows = " + line)
              + " if it is a header");
    }
    header = CsvHeader.of(cells, file, line);
    new Misfits(file)
        .missing(
            line,
            header.missing(),
            "its header, " + DataFile.quoted(String.join(", ", cells)) + ",",
            header
                .unlistedBlank()
                .map(name -> "list the column under the blank cell as " + name)
                .orElse("mend the file"));
  }

  /** The next row that is not empty. */
  private @Nullable List<String> nextCells() {
    try {
      while (records.hasNext()) {
        CsvRecord record = records.next();
        line = dialect.skippedLines() + record.getStartingLineNumber();
        List<String> cells = record.getFields();
        for (String cell : cells) {
          if (!cell.isBlank()) {
            return cells;
          }
        }
      }
      return null;
    } catch (CsvParseException malformed) {
      throw fault(malformed);
    }
  }

  private LakeFailure fault(CsvParseException malformed) {
    Throwable cause = requireNonNullElse(malformed.getCause(), malformed);
    if (cause instanceof LakeFailure ours) {
      return ours;
    }
    Matcher number = Pattern.compile("line (\\d+)").matcher(String.valueOf(malformed.getMessage()));
    long at = number.find() ? dialect.skippedLines() + Long.parseLong(number.group(1)) : line + 1;
    String unquoted =
        "if quotes mean nothing in these files, set " + DataFile.setting("quote = ''");
    String reason = Name.key(String.valueOf(cause.getMessage()));
    if (reason.contains("unclosed")) {
      return file.fault(at, "a quote is never closed", "close it; " + unquoted);
    }
    return reason.contains("after closing quote")
        ? file.fault(
            at,
            "a quote is not closed, or text follows it",
            "close it, and double the quotes inside a value; if they are written \\\", set "
                + DataFile.setting("escape = '\\\\'")
                + "; "
                + unquoted)
        : file.fault(
            at,
            "a value is too long, perhaps since a quote is never closed",
            "close it, or raise " + DataFile.setting("maxCharsPerColumn = ...") + "; " + unquoted);
  }

  @Override
  public boolean next(@Nullable Object[] row, Misfits misfits) {
    List<String> cells = nextCells();
    while (cells != null && header.isSpelledBy(cells) && acceptRepeatedHeader(cells)) {
      cells = nextCells();
    }
    if (cells == null) {
      return false;
    }
    try {
      fill(row, cells, misfits);
    } catch (LakeFailure misfit) {
      int footer = footerLinesFrom(cells);
      throw footer == 0
          ? misfit
          : LakeFailure.quoting(
              misfit.getMessage(),
              misfit.hiding(List.of()).getMessage(),
              "if this line starts a footer, set "
                  + DataFile.setting(FileOptions.SKIP_FOOTER_ROWS + " = " + footer)
                  + "; otherwise "
                  + misfit.hint());
    }
    hasRows = true;
    return true;
  }

  /**
   * Returns the number of lines from the current row to the end if they may be a footer, and
   * otherwise 0. They may be a footer if data rows come before them, there are only a few of them,
   * and each after the first has fewer values than the header. This method consumes rows.
   */
  private int footerLinesFrom(List<String> current) {
    if (!hasRows || dialect.footerLines() > 0) {
      return 0;
    }
    long first = line;
    long last = lastLineOf(current);
    try {
      for (List<String> cells = nextCells(); cells != null; cells = nextCells()) {
        last = lastLineOf(cells);
        if (last - first >= LONGEST_FOOTER
            || cells.stream().filter(cell -> !cell.isBlank()).count() >= header.columns().length) {
          return 0;
        }
      }
    } catch (LakeFailure | UncheckedIOException laterFault) {
      return 0;
    }
    return (int) (last - first + 1);
  }

  private long lastLineOf(List<String> cells) {
    return line + (String.join(",", cells) + ",").lines().count() - 1;
  }

  private void fill(@Nullable Object[] row, List<String> cells, Misfits misfits) {
    int[] columns = header.columns();
    for (int at = 0; at < cells.size(); at++) {
      String cell = cells.get(at);
      int column = at < columns.length ? columns[at] : -1;
      if (cell.isEmpty() || cell.equals(nullValue) || (column < 0 && cell.isBlank())) {
        continue;
      }
      String text = cell.equals(Cells.QUOTED_EMPTY) ? shape.option("emptyValue", cell) : cell;
      if (column >= 0) {
        Object value = values.read(text, shape.typeOf(column), line, shape.nameOf(column), misfits);
        if (isPartition[column]) {
          RowReader.checkAgainstFolder(value, row[column], line, shape.nameOf(column), misfits);
        } else {
          row[column] = value;
        }
      } else if (hasHeader && at >= header.width()) {
        misfits.other(
            line,
            header.nameAt(at),
            text,
            "the row has more values than the header, such as " + DataFile.quoted(text),
            "quote the value that holds a separator"
                + (at < columns.length
                    ? ", or list the column under the header's blank cell as " + header.nameAt(at)
                    : ""));
      } else {
        misfits.unlisted(line, header.nameAt(at), TextNode.valueOf(text));
      }
    }
    if (cells.size() < columns.length || !header.missing().isEmpty()) {
      misfits.missing(
          line,
          Lists.concat(
              header.missing(),
              Arrays.stream(columns)
                  .skip(cells.size())
                  .filter(column -> column >= 0)
                  .mapToObj(shape::nameOf)
                  .toList()),
          "the row");
    }
  }

  /**
   * Decides whether a row of column names is a repeated header, and if so uses it for the rows that
   * follow. Concatenated files have one header each, and the order of the columns may differ.
   */
  private boolean acceptRepeatedHeader(List<String> cells) {
    String choice = Name.key(shape.option("repeatedHeaders", ""));
    if (choice.isEmpty() && !hasHeader) {
      throw file.fault(
          line,
          "this row is a header",
          "remove `header = false`; if it is a row of values, set "
              + DataFile.setting("repeatedHeaders = 'keep'"));
    }
    if (choice.isEmpty() && header.names().size() == 1 && !header.hasListedBlank()) {
      throw file.fault(
          line,
          "this row may be a repeated header, or a value",
          "say which with " + DataFile.setting("repeatedHeaders = 'skip'") + " or 'keep'");
    }
    if (!choice.equals("keep")) {
      header = CsvHeader.of(cells, file, line);
    }
    return !choice.equals("keep");
  }
}
