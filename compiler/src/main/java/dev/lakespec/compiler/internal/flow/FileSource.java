package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Storage;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file set as one load reads it, under the name of a temporary view.
 *
 * @param inOrder whether the order of its rows matters
 * @param hidden the hidden columns that the view has, as columns like any other
 * @param columns each with its type, as in DDL
 * @param partitions the columns that are read from the names of folders
 */
public record FileSource(
    EntityName entity,
    String view,
    boolean stream,
    boolean inOrder,
    List<String> hidden,
    String format,
    List<String> columns,
    List<String> partitions,
    @Nullable String pattern,
    String path,
    Map<String, String> options) {

  public static FileSource of(
      Entity set,
      String view,
      boolean stream,
      boolean inOrder,
      List<String> hidden,
      Placement placement) {
    Storage storage = set.storage();
    return new FileSource(
        set.name(),
        view,
        stream,
        inOrder,
        hidden,
        requireNonNull(storage.format()),
        set.columns().stream().map(column -> column.bare().sql()).toList(),
        storage.partitionedBy().stream().map(Name::text).toList(),
        storage.pattern() == null ? null : storage.pattern().text(),
        requireNonNull(placement.locationOf(set.name())),
        placement.optionsOf(set));
  }

  String sql() {
    List<String> settings = new ArrayList<>(List.of("'path' = " + Quote.path(path)));
    settings.addAll(Layout.settings(options));
    return "-- lakespec: files"
        + (stream ? ", as a stream" : "")
        + (inOrder ? ", oldest first" : "")
        + (hidden.isEmpty() ? "" : ", with " + String.join(" and ", hidden))
        + (pattern != null
            ? ", in folders " + Quote.string(pattern)
            : partitions.isEmpty()
                ? ""
                : partitions.stream()
                    .map(Quote::string)
                    .collect(joining(" and ", ", partitioned by ", "")))
        + "\n"
        + "CREATE OR REPLACE TEMPORARY VIEW "
        + Quote.name(view)
        + " "
        + Layout.block(columns)
        + "\nUSING "
        + format
        + "\nOPTIONS "
        + Layout.block(settings);
  }
}
