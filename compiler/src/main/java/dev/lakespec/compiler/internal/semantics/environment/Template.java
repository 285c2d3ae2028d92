package dev.lakespec.compiler.internal.semantics.environment;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the {@code {name}} variables of a path, an option or a name. */
public final class Template {
  /** Matches {@code {x}} but not {@code ${x}}, which is plain text everywhere in a spec. */
  private static final Pattern VARIABLE = Pattern.compile("(?<!\\$)\\{(\\w+)}");

  private Template() {}

  public static List<String> variables(String template) {
    return VARIABLE
        .matcher(template)
        .results()
        .map(found -> Name.key(found.group(1)))
        .distinct()
        .toList();
  }

  /** Variables without a value stay as they are. */
  public static String fill(String template, Map<String, String> values) {
    return VARIABLE
        .matcher(template)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    values.getOrDefault(Name.key(found.group(1)), found.group())));
  }

  public static Diagnostic unknown(
      String variable, Span span, String environment, Collection<String> known) {
    int at = span.text().indexOf("{" + variable + "}");
    Span narrow =
        at < 0
            ? span
            : new Span(span.file(), span.start() + at, span.start() + at + variable.length() + 2);
    return Code.PATH_VARIABLE.at(
        narrow,
        "`{" + variable + "}` has no value in the environment `" + environment + "`",
        Suggestions.didYouMean(
            variable,
            known,
            "give it one, as in `ENVIRONMENT "
                + environment
                + " (var."
                + variable
                + " = '...');`"));
  }
}
