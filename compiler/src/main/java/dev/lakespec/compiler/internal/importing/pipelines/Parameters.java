package dev.lakespec.compiler.internal.importing.pipelines;

import dev.lakespec.compiler.internal.importing.EntityNames;
import dev.lakespec.compiler.model.PathVariables;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a pipeline's {@code ${parameters}} into variables, and remembers which it has seen. */
final class Parameters {
  private static final Pattern PARAMETER = Pattern.compile("\\$\\{([^{}]+)}");

  /** The name of each parameter, by that of its variable. */
  private final SortedMap<String, String> seen = new TreeMap<>();

  SortedMap<String, String> seen() {
    return seen;
  }

  private String variable(String parameter) {
    String plain = EntityNames.plain(parameter.replace('.', '_'));
    String name = PathVariables.NAMES.contains(plain) ? plain + "_name" : plain;
    seen.put(name, parameter);
    return name;
  }

  /** For a path, an option or the name of an external table. */
  String inText(String text) {
    return PARAMETER.matcher(text).replaceAll(found -> "{" + variable(found.group(1)) + "}");
  }

  /** A string with a parameter becomes {@code var('name')}, joined to the text around it. */
  String inSql(Tokens sql, Consumer<String> notices) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < sql.size(); at++) {
      Token token = sql.get(at);
      if (token.kind() == Token.Kind.STRING && PARAMETER.matcher(token.text()).find()) {
        String value = joined(Quote.stringValue(token.text()));
        int before = sql.previous(at);
        if (Stream.of("date", "timestamp").anyMatch(type -> sql.is(before, type))) {
          text.setLength(text.toString().stripTrailing().length());
          value = "(" + value + ")";
        }
        text.append(value);
      } else if (sql.is(at, "$") && sql.is(at + 1, "{")) {
        int start = at;
        while (at + 1 < sql.size() && !sql.is(at, "}")) {
          at++;
        }
        String parameter = sql.slice(start + 2, Math.max(start + 2, at)).text();
        text.append(call(parameter));
        notices.accept(
            "the parameter `"
                + parameter
                + "` stood for SQL, and "
                + call(parameter)
                + " is a string; cast it, or write the SQL out");
      } else {
        text.append(token.text());
      }
    }
    return text.toString();
  }

  private String joined(String value) {
    List<String> parts = new ArrayList<>();
    int done = 0;
    for (MatchResult found : PARAMETER.matcher(value).results().toList()) {
      parts.add(Quote.string(value.substring(done, found.start())));
      parts.add(call(found.group(1)));
      done = found.end();
    }
    parts.add(Quote.string(value.substring(done)));
    parts.removeIf("''"::equals);
    return parts.size() == 1 ? parts.get(0) : "concat(" + String.join(", ", parts) + ")";
  }

  private String call(String parameter) {
    return "var(" + Quote.string(variable(parameter)) + ")";
  }
}
