package dev.lakespec.compiler.internal.flow;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A file set as one load reads it, under the name of a temporary view.
 *
 * @param withMetadata whether the view has {@code _metadata}, as a column like any other
 */
public record FileSource(
    EntityName entity,
    String view,
    boolean stream,
    boolean withMetadata,
    String format,
    List<Column> columns,
    String path,
    Map<String, String> options) {
  public String schemaSql() {
    return columns.stream().map(column -> column.bare().sql()).collect(joining(", "));
  }

  String sql() {
    List<String> settings = new ArrayList<>(List.of("'path' = " + Quote.path(path)));
    settings.addAll(Layout.settings(options));
    return "-- lakespec: files"
        + (stream ? ", as a stream" : "")
        + (withMetadata ? ", with _metadata" : "")
        + "\n"
        + "CREATE OR REPLACE TEMPORARY VIEW "
        + Quote.name(view)
        + " "
        + Layout.block(columns.stream().map(column -> column.bare().sql()).toList())
        + "\nUSING "
        + format
        + "\nOPTIONS "
        + Layout.block(settings);
  }
}
