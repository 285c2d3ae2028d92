package dev.lakespec.compiler.internal.testing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.UnitTest;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.testing.TestCase;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Writes the queries for the rows that a test gives and expects. */
record TestRows(Placement placement) {
  private static final String ROWS = "test_rows";

  /**
   * The rows with the {@code wanted} columns. Those that are not {@code listed} are NULL.
   *
   * @param files the file set whose reader a file goes through, if any
   * @param hidden the hidden columns of that file set to add
   */
  TestCase.Literal of(
      UnitTest.Rows rows,
      List<Column> listed,
      List<Column> wanted,
      @Nullable Entity files,
      List<String> hidden) {
    FileSource file = null;
    List<FileSource> sets = List.of();
    String source;
    List<String> values = Column.quotedNames(listed);
    if (rows instanceof UnitTest.InFile inFile) {
      file = fileOf(inFile, listed, files, hidden);
      source = ROWS;
    } else if (rows instanceof UnitTest.Selected selected) {
      BoundQuery query = FileViews.bind(selected.query(), placement);
      sets = query.files();
      values =
          IntStream.range(0, listed.size())
              .mapToObj(
                  at ->
                      exactly(
                          "_" + selected.positions().get(at),
                          selected.query().columns().get(selected.positions().get(at)).type(),
                          listed.get(at)))
              .toList();
      source =
          SqlFormat.block(List.of(query.sql()))
              + " AS "
              + ROWS
              + IntStream.range(0, listed.size())
                  .mapToObj(at -> "_" + at)
                  .collect(joining(", ", " (", ")"));
    } else {
      source = valuesOf((UnitTest.Values) rows, listed);
    }
    List<String> keys = listed.stream().map(Column::key).toList();
    List<String> items = new ArrayList<>();
    for (Column column : wanted) {
      int at = keys.indexOf(column.key());
      items.add(
          cast(at < 0 ? "NULL" : values.get(at), column) + " AS " + Quote.name(column.name()));
    }
    if (!hidden.isEmpty()) {
      items.add(file != null ? FileSource.METADATA : madeUpMetadata(requireNonNull(files)));
      items.add(
          file != null && hidden.contains(FileSource.RESCUED_DATA)
              ? FileSource.RESCUED_DATA
              : "CAST(NULL AS STRING)");
    }
    return new TestCase.Literal(
        file,
        new BoundQuery(sets, SqlFormat.query(SqlFormat.clause("SELECT", items), "FROM " + source)));
  }

  private static String valuesOf(UnitTest.Values values, List<Column> columns) {
    boolean isEmpty = values.rows().isEmpty();
    List<String> rows =
        (isEmpty ? List.of(Collections.nCopies(columns.size(), "NULL")) : values.rows())
            .stream()
                .map(
                    row ->
                        IntStream.range(0, row.size())
                            .mapToObj(at -> cast(row.get(at), columns.get(at)))
                            .collect(joining(", ")))
                .toList();
    // VALUES takes only constants, and Spark evaluates it without a job.
    return (values.areConstant()
            ? rows.stream().collect(joining("),\n(", "VALUES (", ")"))
            : rows.stream().collect(joining("\nUNION ALL SELECT ", "(SELECT ", ")")))
        + " AS "
        + ROWS
        + " ("
        + Quote.names(Column.names(columns))
        + ")"
        + (isEmpty ? " WHERE false" : "");
  }

  /** A {@code CHAR} is padded, as it is in a table. */
  private static String cast(String value, Column column) {
    String cast = "CAST(" + value + " AS " + column.type().bare().sql() + ")";
    return column.type().sql().startsWith("CHAR(")
        ? "rpad("
            + cast
            + ", greatest(length("
            + cast
            + "), "
            + StringUtils.getDigits(column.type().sql())
            + "))"
        : cast;
  }

  /** The value of a query, which fails the test if the column's type would round it. */
  private static String exactly(String value, SqlType from, Column column) {
    boolean mayRound =
        !from.equals(column.type().bare())
            && Stream.of(from, column.type())
                .allMatch(
                    type -> type.sql().matches("\\w*INT|DECIMAL.*|DATE|TIMESTAMP.*|DOUBLE|FLOAT"))
            && !column.type().sql().matches("DOUBLE|FLOAT");
    return !mayRound
        ? value
        : "IF(try_cast("
            + cast(value, column)
            + " AS "
            + from.sql()
            + ") <=> "
            + value
            + ", "
            + value
            + ", raise_error("
            + value
            + " || "
            + Quote.string(" does not fit `" + column.name() + " " + column.type().sql() + "`")
            + "))";
  }

  private static String madeUpMetadata(Entity files) {
    if (files.storage().endpoint() instanceof Endpoint.Kafka kafka) {
      return "CAST(struct("
          + Quote.string(kafka.names().get(0).value())
          + ", 0, monotonically_increasing_id(), current_timestamp(), NULL, NULL, false) AS "
          + Topics.METADATA.sql()
          + ")";
    }
    String name = files.name().name() + "." + files.storage().format();
    return "struct("
        + Quote.string("file:/test/" + name)
        + ", "
        + Quote.string(name)
        + ", 0L, 0L, 0L, current_timestamp())";
  }

  private FileSource fileOf(
      UnitTest.InFile file, List<Column> listed, @Nullable Entity files, List<String> hidden) {
    String path = Location.of(file.path());
    if (files != null) {
      return FileViews.whole(files, ROWS, hidden, placement).at(path);
    }
    String format = requireNonNull(file.format());
    Map<String, String> options = FileOptions.defaults(format);
    options.keySet().removeAll(FileOptions.OF_SPARKS_READER);
    return new FileSource(
        new EntityName("test", "rows"),
        ROWS,
        false,
        true,
        List.of(),
        format,
        listed.stream().map(column -> column.bare().sql()).toList(),
        List.of(),
        null,
        path,
        options,
        null);
  }
}
