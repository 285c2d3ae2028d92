package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads file sets as Databricks does, with {@code read_files}. */
final class ReadFiles {
  private ReadFiles() {}

  /** The query with a call in place of each file set. */
  static String bind(Query query, boolean merged, Placement placement) {
    return placement.sqlOf(
        query,
        merged,
        (files, read) -> call(files, query.rescued().contains(files.name()), placement),
        query.exclusions(Set.of(Query.RESCUED_DATA)));
  }

  private static String call(Entity files, boolean rescues, Placement placement) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                Quote.path(requireNonNull(placement.locationOf(files.name()))),
                "format => " + Quote.string(requireNonNull(files.storage().format())),
                "schema => "
                    + Quote.string(
                        files.columns().stream()
                            .map(column -> column.bare().sql())
                            .collect(joining(", ")))));
    Map<String, String> options = placement.optionsOf(files);
    options.keySet().removeAll(FileOptions.OF_FIT);
    options.put(
        "partitionColumns",
        files.storage().partitionedBy().stream().map(Name::text).collect(joining(",")));
    if (rescues) {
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
