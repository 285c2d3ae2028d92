package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.load.source.FileSetReader;
import dev.lakespec.compiler.internal.load.source.QueryBinder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads file sets as Databricks does, with {@code read_files}, and topics with {@link ReadKafka}.
 */
record ReadFiles(Query query, Placement placement) implements FileSetReader {
  private static final Set<String> RESCUING_FORMATS = Set.of("csv", "json", "parquet", "avro");

  /** The query with a call of {@code read_files} in place of each file set. */
  static String bind(Query query, boolean merged, Placement placement) {
    return new QueryBinder(query, merged, placement).sql(new ReadFiles(query, placement));
  }

  @Override
  public String sqlOf(Entity files, TableRead read) {
    return files.isTopic()
        ? new ReadKafka(files, query, placement).sqlOf(read)
        : files.storage().pattern() != null
            ? byPattern(files, read)
            : isGuarded(files)
                ? subquery(
                    List.of("* EXCEPT (" + FileSource.RESCUED_DATA + ")"),
                    files,
                    read,
                    call(files, read, files.columns(), List.of()),
                    List.of())
                : call(files, read, files.columns(), List.of());
  }

  /**
   * Whether a row with rescued data must fail the update. Without a rescue column, {@code
   * read_files} would drop an unlisted column or key in silence.
   */
  private boolean isGuarded(Entity files) {
    return RESCUING_FORMATS.contains(files.storage().format())
        && !query.rescued().contains(files.name())
        && !Boolean.parseBoolean(placement.optionsOf(files).get("allowExtraColumns"));
  }

  private String subquery(
      List<String> items, Entity files, TableRead read, String call, List<String> conditions) {
    String guard =
        "assert_true("
            + FileSource.RESCUED_DATA
            + " IS NULL, _metadata.file_path || "
            + Quote.string(" does not fit " + files.name())
            + ") IS NULL";
    return SqlFormat.block(
        List.of(
            SqlFormat.clause("SELECT", Lists.concat(items, query.hiddenColumnsOf(files.name())))
                + "\nFROM "
                + (read.stream() ? "STREAM " : "")
                + call
                + "\n"
                + SqlFormat.condition(
                    "WHERE",
                    "AND",
                    isGuarded(files) ? Lists.plus(conditions, guard) : conditions)));
  }

  /**
   * {@code read_files} does not support folder patterns, so a subquery extracts the partition
   * values from each file's path.
   */
  @Override
  public boolean isSubquery(Entity files) {
    return files.isTopic() || files.storage().pattern() != null || isGuarded(files);
  }

  @Override
  public boolean exposes(Entity files, String hiddenColumn) {
    return hiddenColumn.equals(FileSource.RESCUED_DATA) || isSubquery(files);
  }

  /** A path that does not match fails the update, as it fails a load on Spark. */
  private String byPattern(Entity files, TableRead read) {
    FolderPattern pattern = requireNonNull(files.storage().pattern());
    String folder = requireNonNull(placement.locationOf(files.name())).replaceFirst(".*/", "");
    String regex =
        Quote.string("/" + FolderPattern.literal(folder) + "/" + pattern.regex().pattern());
    String path = "url_decode(replace(_metadata.file_path, '+', '%2B'))";
    List<String> keys = pattern.columns().stream().map(Name::key).toList();
    List<String> items = new ArrayList<>();
    for (Column column : files.columns()) {
      String name = Quote.name(column.name());
      int group = keys.indexOf(column.key()) + 1;
      items.add(
          group == 0
              ? name
              : "CAST(regexp_extract("
                  + path
                  + ", "
                  + regex
                  + ", "
                  + group
                  + ") AS "
                  + column.type().bare().sql()
                  + ") AS "
                  + name);
    }
    return subquery(
        items,
        files,
        read,
        call(
            files,
            read,
            files.columns().stream().filter(column -> !keys.contains(column.key())).toList(),
            files.storage().partitionedBy()),
        List.of("assert_true(" + path + " RLIKE " + regex + ") IS NULL"));
  }

  /**
   * The call of {@code read_files}. {@code takenFromPath} are the partition columns that the caller
   * extracts from the path, and that the call must not read.
   */
  private String call(
      Entity files, TableRead read, List<Column> columns, List<Name> takenFromPath) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                Quote.path(requireNonNull(placement.locationOf(files.name()))),
                "format => " + Quote.string(requireNonNull(files.storage().format())),
                "schema => "
                    + Quote.string(
                        columns.stream()
                            .map(column -> column.bare().sql())
                            .collect(joining(", ")))));
    Map<String, String> options = placement.optionsOf(files);
    options.keySet().removeAll(FileOptions.OF_FIT);
    options.putAll(read.options());
    options.computeIfPresent("encoding", (key, name) -> FileOptions.encodingForJava(name));
    options.put(
        "partitionColumns",
        files.storage().partitionedBy().stream()
            .filter(name -> !takenFromPath.contains(name))
            .map(Name::text)
            .collect(joining(",")));
    if (query.rescued().contains(files.name())) {
      options.remove("mode");
      options.put("rescuedDataColumn", FileSource.RESCUED_DATA);
    } else if (isGuarded(files)) {
      options.put("rescuedDataColumn", FileSource.RESCUED_DATA);
      // A name in another letter case is the listed column, and must not be rescued.
      options.put("readerCaseSensitive", "false");
    } else {
      // Without this option, `*` would include _rescued_data, and rows that do not fit the schema
      // would be accepted.
      options.put("schemaEvolutionMode", "none");
    }
    options.forEach(
        (key, value) ->
            arguments.add(
                key
                    + " => "
                    + (value.equals("true") || value.equals("false")
                        ? value
                        : Quote.string(value))));
    return "read_files" + SqlFormat.block(arguments);
  }
}
