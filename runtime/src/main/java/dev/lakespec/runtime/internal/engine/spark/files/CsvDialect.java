package dev.lakespec.runtime.internal.engine.spark.files;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.io.BufferedReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The CSV dialect of a file set. For a file in another dialect, it suggests the options to set. */
final class CsvDialect {
  static final List<String> USUAL_SEPARATORS = List.of(",", ";", "\t", "|");

  /**
   * The quote character when quoting is off. It is a Unicode noncharacter, so text does not have
   * it.
   */
  private static final char NO_QUOTE = '\uFFFF';

  private final FileShape shape;
  private final String separator;
  private final char quote;

  CsvDialect(FileShape shape) {
    this.shape = shape;
    this.separator = shape.option("sep", ",").replace("\\t", "\t");
    String given = shape.option("quote", "\"");
    this.quote = given.isEmpty() ? NO_QUOTE : given.charAt(0);
  }

  int skippedLines() {
    return Integer.parseInt(shape.option("skipRows", "0"));
  }

  int footerLines() {
    return Integer.parseInt(shape.option(FileOptions.SKIP_FOOTER_ROWS, "0"));
  }

  private boolean isEmptyRow(String line) {
    return line.replace(separator, "").replace("" + quote + quote, "").isBlank();
  }

  /**
   * Parses a text into records. The length of a value is limited, so that an unclosed quote cannot
   * exhaust the memory.
   */
  Iterator<CsvRecord> records(BufferedReader whole, FieldModifier cells) {
    Reader text =
        footerLines() == 0 ? whole : new WithoutFooter(whole, footerLines(), this::isEmptyRow);
    int given = Integer.parseInt(shape.option("maxCharsPerColumn", String.valueOf(16 << 20)));
    int longest = given < 0 ? 1 << 30 : given;
    String escape = shape.option("escape", "");
    String comment = shape.option("comment", "");
    CsvReader.CsvReaderBuilder parser =
        parser(separator)
            .maxBufferSize(Math.max(longest, 1 << 16) + 2)
            .commentStrategy(comment.isEmpty() ? CommentStrategy.NONE : CommentStrategy.SKIP)
            .commentCharacter(comment.isEmpty() ? '\uFFFE' : comment.charAt(0));
    return parser
        .build(
            CsvRecordHandler.builder()
                .maxFieldSize(longest)
                .maxRecordSize(Math.max(longest, 64 << 20))
                .fieldModifier(cells)
                .build(),
            escape.isEmpty() || escape.charAt(0) == quote
                ? text
                : new EscapedQuotes(text, quote, escape.charAt(0), separator))
        .iterator();
  }

  private CsvReader.CsvReaderBuilder parser(String between) {
    return CsvReader.builder()
        .fieldSeparator(between)
        .quoteCharacter(quote)
        .commentCharacter('\uFFFE')
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .trimWhitespacesAroundQuotes(!between.isBlank())
        .allowUnclosedQuote(false);
  }

  /**
   * Whether a space follows every separator of the header and of the first row, and so belongs to
   * the separator.
   */
  boolean padsSeparators(String head) {
    String quotePattern = Pattern.quote(String.valueOf(quote));
    Pattern bare = Pattern.compile(Pattern.quote(separator) + "(?! |$)");
    return head.lines()
        .skip(skippedLines())
        .filter(line -> !line.isBlank())
        .limit(2)
        .map(line -> line.replaceAll(quotePattern + ".*?" + quotePattern, "x"))
        .allMatch(line -> line.contains(separator + " ") && !bare.matcher(line).find());
  }

  /**
   * Normalizes a header cell for comparison. This also removes byte order marks, since a
   * concatenated file has one before each header.
   */
  static String nameIn(String cell) {
    String name = cell.replace("\uFEFF", "").replace('\u00A0', ' ').strip();
    return Name.key(
        name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")
            ? name.substring(1, name.length() - 1).strip()
            : name);
  }

  /**
   * Fails if another separator or another line would give a header with more of the listed columns.
   *
   * @param found the number of listed columns that the header has under the current options
   */
  void requireNoBetterHeader(DataFile file, String head, Set<String> columns, long found) {
    List<String> lines = head.lines().limit(100).toList();
    long most = found;
    String better = null;
    int line = 0;
    for (int at = 0; at < lines.size(); at++) {
      for (String candidate : Lists.concat(List.of(separator), USUAL_SEPARATORS)) {
        long matches =
            cellsOf(lines.get(at), candidate).stream()
                .map(CsvDialect::nameIn)
                .distinct()
                .filter(columns::contains)
                .count();
        if (matches > most) {
          most = matches;
          better = candidate;
          line = at;
        }
      }
    }
    if (better == null) {
      return;
    }
    List<String> causes = new ArrayList<>();
    List<String> options = new ArrayList<>();
    if (!better.equals(separator)) {
      causes.add(otherSeparator(better));
      options.add("sep = " + Quote.string(better));
    }
    if (line != skippedLines()) {
      causes.add("its header is in line " + (line + 1));
      options.add("skipRows = " + line);
    }
    if (!causes.isEmpty()) {
      throw file.fault(
          0, String.join(", and ", causes), "set " + DataFile.setting(String.join(", ", options)));
    }
  }

  /**
   * For a file with no header: fails if only another separator gives the first row the right number
   * of values.
   */
  void requireNoBetterSeparator(DataFile file, String head, int columns) {
    String first =
        head.lines().skip(skippedLines()).filter(line -> !line.isBlank()).findFirst().orElse("");
    for (String candidate : USUAL_SEPARATORS) {
      if (columns > 1
          && cellsOf(first, separator).size() != columns
          && cellsOf(first, candidate).size() == columns) {
        throw file.fault(
            0,
            otherSeparator(candidate),
            "set " + DataFile.setting("sep = " + Quote.string(candidate)));
      }
    }
  }

  private String otherSeparator(String found) {
    return "its values are separated by "
        + (found.equals("\t") ? "tabs" : "`" + found + "`")
        + ", not by "
        + DataFile.quoted(separator);
  }

  private List<String> cellsOf(String line, String between) {
    try {
      return parser(between).ofSingleCsvRecord(line).getFields();
    } catch (CsvParseException | IllegalArgumentException otherwiseWritten) {
      return List.of();
    }
  }
}
