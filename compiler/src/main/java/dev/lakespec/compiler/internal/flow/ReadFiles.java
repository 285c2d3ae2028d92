package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.FolderPattern;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads file sets as Databricks does, with {@code read_files}. */
final class ReadFiles {
  private ReadFiles() {}

  /** The query with a call in place of each file set. */
  static String bind(Query query, boolean merged, Placement placement) {
    return placement.sqlOf(
        query,
        merged,
        (files, read) ->
            placement.needsSubquery(files)
                ? byPattern(files, read, query, placement)
                : call(files, files.columns(), List.of(), query, placement),
        query.exclusions(
            (files, column) ->
                column.equals(Query.RESCUED_DATA)
                    || placement.needsSubquery(
                        requireNonNull(placement.model().entities().get(files)))));
  }

  /** A path that does not match fails the update, as it fails a load on Spark. */
  private static String byPattern(Entity files, TableRead read, Query query, Placement placement) {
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
    return Layout.block(
        List.of(
            Layout.clause("SELECT", Lists.concat(items, query.hiddenColumnsOf(files.name())))
                + "\nFROM "
                + (read.stream() ? "STREAM " : "")
                + call(
                    files,
                    files.columns().stream()
                        .filter(column -> !keys.contains(column.key()))
                        .toList(),
                    files.storage().partitionedBy(),
                    query,
                    placement)
                + "\nWHERE assert_true("
                + path
                + " RLIKE "
                + regex
                + ") IS NULL"));
  }

  /** {@code elsewhere} are the partition columns that the call does not read. */
  private static String call(
      Entity files, List<Column> columns, List<Name> elsewhere, Query query, Placement placement) {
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
    options.computeIfPresent("encoding", (key, name) -> FileOptions.encodingForJava(name));
    options.put(
        "partitionColumns",
        files.storage().partitionedBy().stream()
            .filter(name -> !elsewhere.contains(name))
            .map(Name::text)
            .collect(joining(",")));
    if (query.rescued().contains(files.name())) {
      options.remove("mode");
      options.put("rescuedDataColumn", Query.RESCUED_DATA);
    } else {
      // Without it, `*` would include _rescued_data, and rows that do not fit would pass.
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
    return "read_files" + Layout.block(arguments);
  }
}
