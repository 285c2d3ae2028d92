package dev.lakespec.program.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A digest of the definition of a table or view. An object in a spec has the same fingerprint as
 * the live object that was created from it.
 */
public final class Fingerprint {
  private Fingerprint() {}

  /**
   * Ignores the table's location, which can be spelled in many ways, and the properties that Delta
   * or other tools have set.
   */
  public static String of(Table table) {
    Map<String, String> properties = new TreeMap<>(table.properties());
    List<String> declared = Marks.split(table.mark(Marks.PROPERTIES));
    properties
        .keySet()
        .removeIf(
            key ->
                key.equals(Marks.REFRESH)
                    || key.equals(Marks.PERSONAL)
                    || key.equals(Marks.EARLIER_FLOWS)
                    || DeltaProperty.isProtocol(key)
                    || !(Marks.isMark(key) || declared.contains(key)));
    properties.replaceAll(
        (key, value) -> DeltaProperty.find(key).isPresent() ? Name.key(value) : value);
    Map<String, String> checks = new TreeMap<>(table.checks());
    checks.replaceAll((name, condition) -> NormalSql.of(condition));
    return digest(
        table.columns(),
        table.comment(),
        properties,
        Quote.names(table.partitionedBy()),
        table.clusterBy().equals(Table.AUTO) ? "CLUSTER BY AUTO" : Ddl.paths(table.clusterBy()),
        String.join(",", SqlFormat.settings(checks)));
  }

  public static String of(View view) {
    return digest(
        view.columns(),
        view.comment(),
        new TreeMap<>(view.properties()),
        NormalSql.of(view.query()));
  }

  private static String digest(
      List<Column> columns,
      @Nullable String comment,
      Map<String, String> properties,
      String... others) {
    List<String> lines = new ArrayList<>(List.of(others));
    columns.forEach(
        column ->
            lines.add(
                column.withGeneration(null).sql()
                    + " "
                    + Generation.normalSql(column.generation())));
    lines.add(Quote.string(requireNonNullElse(comment, "")));
    lines.addAll(SqlFormat.settings(properties));
    return Marks.digest(String.join("\n", lines));
  }
}
