package dev.lakespec.compiler.internal.migrate.reshape;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.conversion.StoredCast;
import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that takes a value from one type to another.
 *
 * @param misfit a condition that is TRUE where the value would be rejected, rounded or truncated;
 *     null if every value fits
 */
public record Conversion(String value, @Nullable String misfit) {

  /**
   * {@code path} is the value's column path in the wanted table. It is used to look up the renames
   * of nested fields.
   */
  static Conversion of(
      String value, SqlType from, SqlType to, List<String> path, ColumnHints hints) {
    if (from.withoutComments().equals(to.withoutComments())) {
      return new Conversion(value, null);
    }
    String item = "x" + path.size();
    if (from instanceof SqlType.StructOf old && to instanceof SqlType.StructOf wanted) {
      return struct(value, old, wanted, path, hints);
    }
    if (from instanceof SqlType.ArrayOf old && to instanceof SqlType.ArrayOf wanted) {
      Conversion element =
          of(item, old.element(), wanted.element(), Lists.plus(path, "element"), hints);
      return new Conversion(
          "transform(" + value + ", " + item + " -> " + element.value + ")",
          element.inAny(value, item));
    }
    if (from instanceof SqlType.MapOf old && to instanceof SqlType.MapOf wanted) {
      Conversion keys = of(item, old.key(), wanted.key(), Lists.plus(path, "key"), hints);
      Conversion values = of(item, old.value(), wanted.value(), Lists.plus(path, "value"), hints);
      String map =
          keys.value.equals(item)
              ? value
              : "transform_keys(" + value + ", (" + item + ", v) -> " + keys.value + ")";
      map =
          values.value.equals(item)
              ? map
              : "transform_values(" + map + ", (k, " + item + ") -> " + values.value + ")";
      return new Conversion(
          map,
          either(
              Stream.of(
                  keys.inAny("map_keys(" + value + ")", item),
                  values.inAny("map_values(" + value + ")", item))));
    }
    return new Conversion(
        from.bare().equals(to.bare()) ? value : cast(value, to),
        either(StoredCast.misfits(value, from, to).stream()));
  }

  private static Conversion struct(
      String value,
      SqlType.StructOf from,
      SqlType.StructOf to,
      List<String> path,
      ColumnHints hints) {
    FieldMatch match = new FieldMatch(path, from.fields(), to.fields(), hints);
    List<String> items = new ArrayList<>();
    List<Conversion> fields = new ArrayList<>();
    for (Column wanted : to.fields()) {
      Column old = match.earlier(wanted);
      Conversion field =
          old == null
              ? missing(wanted)
              : ofColumn(
                  value + "." + Quote.name(old.name()),
                  old,
                  wanted,
                  Lists.plus(path, wanted.name()),
                  hints);
      items.add(Quote.string(wanted.name()) + ", " + field.value);
      fields.add(field);
    }
    String misfit = either(fields.stream().map(Conversion::misfit));
    return new Conversion(
        "CASE WHEN "
            + value
            + " IS NOT NULL THEN "
            + SqlFormat.list("named_struct", items)
            + " END",
        misfit == null ? null : value + " IS NOT NULL AND (" + misfit + ")");
  }

  /** As {@link #of}, but NULL is also a misfit if the column has become {@code NOT NULL}. */
  static Conversion ofColumn(
      String value, Column from, Column to, List<String> path, ColumnHints hints) {
    Conversion typed = of(value, from.type(), to.type(), path, hints);
    return from.nullable() && !to.nullable()
        ? new Conversion(typed.value, either(Stream.of(value + " IS NULL", typed.misfit)))
        : typed;
  }

  /**
   * Whether the conversion would lose a struct field. Fields are matched by name, so a field that
   * {@code to} lacks is lost.
   */
  static boolean dropsFields(SqlType from, SqlType to) {
    if (from instanceof SqlType.StructOf old && to instanceof SqlType.StructOf wanted) {
      return old.fields().stream()
          .anyMatch(
              field ->
                  Column.find(wanted.fields(), field.name())
                      .map(kept -> dropsFields(field.type(), kept.type()))
                      .orElse(true));
    }
    return from.getClass() == to.getClass()
        && IntStream.range(0, from.parts().size())
            .anyMatch(at -> dropsFields(from.parts().get(at), to.parts().get(at)));
  }

  /**
   * The value of a new column or field: NULL, which is a misfit if the column is {@code NOT NULL}.
   */
  static Conversion missing(Column wanted) {
    return new Conversion(cast("NULL", wanted.type()), wanted.nullable() ? null : "true");
  }

  private @Nullable String inAny(String array, String item) {
    return misfit == null ? null : "exists(" + array + ", " + item + " -> " + misfit + ")";
  }

  private static @Nullable String either(Stream<@Nullable String> conditions) {
    String any = conditions.filter(Objects::nonNull).collect(joining(" OR "));
    return any.isEmpty() ? null : any;
  }

  public static String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + type.bare().sql() + ")";
  }
}
