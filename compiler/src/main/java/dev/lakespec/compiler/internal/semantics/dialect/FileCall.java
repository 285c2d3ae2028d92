package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A call of {@code read_files} or {@code cloud_files}.
 *
 * @param arguments by their names in lower case, without the prefix {@code cloudFiles.}
 */
public record FileCall(String path, Map<String, String> arguments, boolean isAutoLoader) {
  public static final Set<String> FUNCTIONS = Set.of("read_files", "cloud_files");

  /** {@code name} is the index of the function's name. */
  public static FileCall at(Tokens sql, int name) {
    List<Tokens> given = Operands.arguments(sql, name);
    Map<String, String> arguments = new LinkedHashMap<>();
    BiConsumer<String, String> put =
        (key, value) -> arguments.put(Name.key(key).replaceFirst("^cloudfiles\\.", ""), value);
    for (Tokens argument : Lists.from(given, Math.min(1, given.size()))) {
      int first = argument.next(-1);
      int arrow = argument.next(first);
      if (argument.is(arrow, "=")) {
        put.accept(
            valueOf(argument.slice(first, first + 1)).replace("`", ""),
            valueOf(argument.slice(argument.next(arrow + 1), argument.size())));
      } else if (argument.is(first, "map") && argument.is(arrow, "(")) {
        List<Tokens> pairs = Operands.arguments(argument, first);
        for (int at = 0; at + 1 < pairs.size(); at += 2) {
          put.accept(valueOf(pairs.get(at)), valueOf(pairs.get(at + 1)));
        }
      } else {
        put.accept("format", valueOf(argument));
      }
    }
    return new FileCall(
        given.isEmpty() ? "" : valueOf(given.get(0)), arguments, sql.is(name, "cloud_files"));
  }

  private static String valueOf(Tokens value) {
    return value.code().stream()
        .map(
            token ->
                token.kind() == Token.Kind.STRING ? Quote.stringValue(token.text()) : token.text())
        .collect(joining());
  }

  /** The path up to its first wildcard. */
  public String folder() {
    return path.replaceFirst("/[^/]*([*?\\[]|(?<!\\$)\\{).*", "").replaceFirst("/+$", "");
  }

  /** The pattern of the files' names, if the path has one. */
  public Optional<String> glob() {
    return Optional.of(path.substring(folder().length()).replaceFirst(".*/", ""))
        .filter(last -> last.matches(".*[^*].*"));
  }

  /** The last folder's name, if an entity may have it. */
  public Optional<String> name() {
    return Optional.of(Name.key(folder().replaceFirst(".*/", ""))).filter(Quote::isPlain);
  }
}
