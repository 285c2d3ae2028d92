package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a path on a {@code STRING} with Spark's JSON functions. Those match keys exactly, so the
 * keys that the path names are first respelled in the text.
 */
final class JsonFunctions {
  /** Spark's path syntax has two ways to write a name, and each excludes some characters. */
  private static final Pattern FITS_AFTER_DOT = Pattern.compile("[^.\\[\\s]+");

  private static final Pattern FITS_IN_BRACKETS = Pattern.compile("[^'?]+");

  /** A key with one of these has an escape in the JSON text. */
  private static final Pattern ESCAPED = Pattern.compile("[\"\\\\\\p{Cc}]");

  private final JsonPath path;
  private final Token origin;

  JsonFunctions(JsonPath path, Token origin) {
    this.path = path;
    this.origin = origin;
  }

  /** Why the path has no equal form, if it has none. */
  Optional<String> obstacle() {
    for (JsonPath.Step step : path.steps()) {
      String name = step.text();
      boolean ignoresCase = step.kind() == JsonPath.Kind.NAME;
      if (step.kind() != JsonPath.Kind.EVERY
          && (name.equals("*")
              || !(FITS_AFTER_DOT.matcher(name).matches()
                  || FITS_IN_BRACKETS.matcher(name).matches())
              || (ignoresCase && ESCAPED.matcher(name).find()))) {
        return Optional.of("Spark's JSON paths cannot name the key `" + name + "`");
      }
      if (step.kind() == JsonPath.Kind.EXACT_NAME && namesInAnyCase().containsKey(Name.key(name))) {
        return Optional.of("a path cannot name `" + name + "` both with and without brackets");
      }
    }
    return Optional.empty();
  }

  /** The first spelling of each name that ignores letter case, by the name in lower case. */
  private Map<String, String> namesInAnyCase() {
    Map<String, String> names = new LinkedHashMap<>();
    path.steps().stream()
        .filter(step -> step.kind() == JsonPath.Kind.NAME)
        .forEach(step -> names.putIfAbsent(Name.key(step.text()), step.text()));
    return names;
  }

  /**
   * The value at the path in {@code json}. If {@code exact}, a number keeps the digits that a
   * DOUBLE would lose.
   */
  Tokens of(Tokens json, boolean exact) {
    Tokens text = json;
    for (String name : namesInAnyCase().values()) {
      String pattern = Quote.isPlain(name) ? "(?i)\"" + name : "(?iu)\"" + Pattern.quote(name);
      text =
          call(
              "regexp_replace",
              text,
              Quote.string(pattern + "\"\\s*:"),
              Quote.string(Matcher.quoteReplacement("\"" + name + "\":")));
    }
    List<JsonPath.Step> steps = path.steps();
    if (steps.stream().anyMatch(step -> step.kind() == JsonPath.Kind.EVERY)) {
      // Valid JSON that has a key twice is no VARIANT. It must fail the query, and not pass for
      // invalid JSON.
      Tokens strictly = call("parse_json", call("get_json_object", text, "'$'"));
      return call("to_json", elements(firstOf(call("try_parse_json", text), strictly), steps, 1));
    }
    Tokens value = call("get_json_object", text, literal(steps));
    if (exact) {
      value =
          firstOf(
              call("try_variant_get", call("try_parse_json", text), literal(steps), "'STRING'"),
              value);
    }
    // get_json_object gives NULL for a key whose value is null, but the text `null` for an element.
    return Lists.last(steps).kind() != JsonPath.Kind.INDEX
        ? value
        : new Pieces(origin)
            .add("if(")
            .add(
                call(
                    "is_variant_null",
                    call("try_variant_get", call("try_parse_json", text), literal(steps))))
            .add(", NULL, ")
            .add(value)
            .add(")")
            .build();
  }

  /**
   * Follows steps through a {@code VARIANT}. get_json_object cannot do it, because its {@code [*]}
   * skips the elements that lack a key, and drops the brackets around a single element.
   */
  private Tokens elements(Tokens variant, List<JsonPath.Step> steps, int depth) {
    int every = steps.stream().map(JsonPath.Step::kind).toList().indexOf(JsonPath.Kind.EVERY);
    if (every < 0) {
      return call("try_variant_get", variant, literal(steps));
    }
    Tokens array =
        call("try_variant_get", variant, literal(steps.subList(0, every)), "'ARRAY<VARIANT>'");
    List<JsonPath.Step> rest = steps.subList(every + 1, steps.size());
    if (rest.isEmpty()) {
      return array;
    }
    String item = depth == 1 ? "item" : "item_" + depth;
    Tokens each =
        new Pieces(origin)
            .add("transform(")
            .add(array)
            .add(", " + item + " -> ")
            .add(elements(new Pieces(origin).add(item).build(), rest, depth + 1))
            .add(")")
            .build();
    return rest.get(0).kind() == JsonPath.Kind.EVERY
        ? call("flatten", call("array_compact", each))
        : each;
  }

  private String literal(List<JsonPath.Step> steps) {
    StringBuilder text = new StringBuilder("$");
    for (JsonPath.Step step : steps) {
      String name =
          step.kind() == JsonPath.Kind.NAME
              ? requireNonNull(namesInAnyCase().get(Name.key(step.text())))
              : step.text();
      text.append(
          step.kind() == JsonPath.Kind.INDEX
              ? "[" + name + "]"
              : FITS_AFTER_DOT.matcher(name).matches() ? "." + name : "['" + name + "']");
    }
    return Quote.string(text.toString());
  }

  private Tokens call(String function, Tokens first, String... others) {
    Pieces call = new Pieces(origin).add(function + "(").add(first);
    for (String other : others) {
      call.add(", " + other);
    }
    return call.add(")").build();
  }

  private Tokens firstOf(Tokens one, Tokens other) {
    return new Pieces(origin).add("coalesce(").add(one).add(", ").add(other).add(")").build();
  }
}
