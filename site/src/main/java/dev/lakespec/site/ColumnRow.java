package dev.lakespec.site;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table of columns: a column, or a field of a struct.
 *
 * @param path the names from the column down, joined by dots
 * @param through the chain of columns through which sensitive values reach it
 * @param feedsSensitive whether a column that is labelled downstream holds its values
 * @param mask the expression of its mask, or null
 */
record ColumnRow(
    Column column,
    String path,
    int depth,
    boolean sensitive,
    String through,
    boolean feedsSensitive,
    boolean declassified,
    List<String> subjects,
    @Nullable String mask) {
  static List<ColumnRow> of(Node node, Model model) {
    Lineage lineage = node.lineage();
    List<String> sensitive = model.sensitivity().of(lineage);
    List<String> sources = model.sensitivity().withSources(lineage);
    List<ColumnRow> rows = new ArrayList<>();
    for (Column column : node.columns()) {
      String key = column.key();
      new ColumnRow(
              column,
              column.name(),
              0,
              sensitive.contains(key),
              model.sensitivity().pathTo(lineage, key).stream()
                  .map(Origin::toString)
                  .collect(joining(" → ")),
              sources.contains(key) && !sensitive.contains(key),
              lineage.labels().declassified().contains(key),
              model.subjects().namesOn(lineage, key),
              node.policies().stream()
                  .filter(policy -> policy.masked() != null && policy.masked().key().equals(key))
                  .map(Policy::expression)
                  .findFirst()
                  .orElse(null))
          .addWithFields(rows);
    }
    return rows;
  }

  private void addWithFields(List<ColumnRow> rows) {
    rows.add(this);
    fieldsOf(column.type())
        .forEach(
            field ->
                new ColumnRow(
                        field,
                        path + "." + field.name(),
                        depth + 1,
                        false,
                        "",
                        false,
                        false,
                        List.of(),
                        null)
                    .addWithFields(rows));
  }

  /** The fields of a struct, also of one in an array or among a map's values. */
  static List<Column> fieldsOf(SqlType type) {
    return type instanceof SqlType.StructOf struct
        ? struct.fields()
        : type.parts().isEmpty() ? List.of() : fieldsOf(Lists.last(type.parts()));
  }

  /** A struct's fields have rows of their own. */
  String definition() {
    return outlineOf(column.type()) + column.withComment(null).optionsSql();
  }

  private static String outlineOf(SqlType type) {
    return type instanceof SqlType.StructOf
        ? "STRUCT"
        : type.parts().isEmpty()
            ? type.sql()
            : type.parts().stream()
                .map(ColumnRow::outlineOf)
                .collect(joining(", ", type.kind().name() + "<", ">"));
  }

  boolean isPersonal() {
    return sensitive || feedsSensitive || !subjects.isEmpty() || mask != null;
  }
}
