package dev.lakespec.compiler.internal.plan;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.diff.FieldMatch;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.ColumnHints;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.schema.Widening;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that takes a value from one type to another.
 *
 * @param misfit a condition that is TRUE where the value would be refused, rounded or cut; null if
 *     none can be
 */
record Conversion(String value, @Nullable String misfit) {

  /** {@code path} is the value's place in the wanted table, for the renames inside it. */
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
        from.bare().equals(to.bare()) ? value : cast(value, to), misfit(value, from, to));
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
        "CASE WHEN " + value + " IS NOT NULL THEN " + Layout.list("named_struct", items) + " END",
        misfit == null ? null : value + " IS NOT NULL AND (" + misfit + ")");
  }

  /** As {@link #of}, and a NULL does not fit a column that has become {@code NOT NULL}. */
  static Conversion ofColumn(
      String value, Column from, Column to, List<String> path, ColumnHints hints) {
    Conversion typed = of(value, from.type(), to.type(), path, hints);
    return from.nullable() && !to.nullable()
        ? new Conversion(typed.value, either(Stream.of(value + " IS NULL", typed.misfit)))
        : typed;
  }

  /** Fields match by name, so one that the wanted type lacks would be lost. */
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

  /** For a column or field that has no earlier values. */
  static Conversion missing(Column wanted) {
    return new Conversion(cast("NULL", wanted.type()), wanted.nullable() ? null : "true");
  }

  private static @Nullable String misfit(String value, SqlType from, SqlType to) {
    if (to.isText()) {
      Matcher length = Pattern.compile("\\d+").matcher(to.sql());
      return either(
          Stream.of(
              from.sql().equals("BINARY") ? "NOT is_valid_utf8(" + cast(value, to) + ")" : null,
              length.find()
                  ? "length(" + (from.isText() ? value : cast(value, to)) + ") > " + length.group()
                  : null));
    }
    if (Widening.isLossless(from, to)) {
      return null;
    }
    String tried = tryCast(value, to.bare().sql());
    if (from.sql().equals("VARIANT")) {
      // It has no equality, but reads the same as text if nothing was lost.
      return "NOT ("
          + cast(to.parts().isEmpty() ? tried : "to_variant_object(" + tried + ")", Types.STRING)
          + " <=> "
          + cast(value, Types.STRING)
          + ")";
    }
    return from.isText()
        ? either(
            Stream.concat(
                Stream.of(value + " IS NOT NULL AND " + tried + " IS NULL"),
                cutFromText(value, tried, to).stream()))
        : "NOT (" + tryCast(tried, from.bare().sql()) + " <=> " + value + ")";
  }

  /** Text has many spellings for one value, so it is compared in types that have more room. */
  private static List<String> cutFromText(String text, String converted, SqlType to) {
    if (to instanceof SqlType.Decimal || to.sql().equals("FLOAT") || to.sql().equals("DOUBLE")) {
      String scale =
          String.valueOf(
              to instanceof SqlType.Decimal decimal ? Math.max(18, decimal.scale()) : 18);
      return Lists.plus(
          Stream.of("DECIMAL(38,18)", "DECIMAL(38,0)", "DOUBLE")
              .map(
                  wide ->
                      tryCast(text, wide) + " <> " + tryCast(cast(converted, Types.STRING), wide))
              .toList(),
          matches(text, "\\.\\d{" + scale + "}0*[1-9]"));
    }
    String pastMicroseconds = matches(text, "\\.\\d{6}0*[1-9]");
    return switch (to.sql()) {
      case "DATE" ->
          List.of(
              "NOT ("
                  + tryCast(text, "TIMESTAMP")
                  + " <=> "
                  + cast(converted, Types.TIMESTAMP)
                  + ")");
      case "TIMESTAMP" -> List.of(pastMicroseconds);
      case "TIMESTAMP_NTZ" ->
          List.of(
              pastMicroseconds,
              tryCast(text, "TIMESTAMP") + " <> " + cast(converted, Types.TIMESTAMP));
      default -> List.of();
    };
  }

  private static String matches(String text, String pattern) {
    return text + " RLIKE " + Quote.string(pattern);
  }

  private @Nullable String inAny(String array, String item) {
    return misfit == null ? null : "exists(" + array + ", " + item + " -> " + misfit + ")";
  }

  private static @Nullable String either(Stream<@Nullable String> conditions) {
    String any = conditions.filter(Objects::nonNull).collect(joining(" OR "));
    return any.isEmpty() ? null : any;
  }

  static String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + type.bare().sql() + ")";
  }

  private static String tryCast(String value, String type) {
    return "try_cast(" + value + " AS " + type + ")";
  }
}
