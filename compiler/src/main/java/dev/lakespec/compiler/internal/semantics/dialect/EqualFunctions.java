package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Resources;
import dev.lakespec.program.text.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The functions of Databricks that Spark lacks, but can express. {@code functions.txt} has their
 * definitions.
 */
final class EqualFunctions {
  private static final Pattern DEFINITION = Pattern.compile("(?m)^(\\w+)\\(([\\w, ]*)\\) +(.+)$");

  private record Definition(List<String> parameters, String body) {}

  private static final Map<String, List<Definition>> ALL =
      DEFINITION
          .matcher(Resources.text(EqualFunctions.class, "functions.txt").orElseThrow())
          .results()
          .collect(
              groupingBy(
                  line -> line.group(1),
                  mapping(
                      line ->
                          new Definition(
                              line.group(2).isEmpty()
                                  ? List.of()
                                  : List.of(line.group(2).split(", ")),
                              line.group(3)),
                      toList())));

  private EqualFunctions() {}

  static Set<String> names() {
    return ALL.keySet();
  }

  /**
   * {@code sql} with the call at {@code name} replaced, or nothing if the call has the wrong number
   * of arguments.
   */
  static Optional<Tokens> inlined(Tokens sql, int name, Report report) {
    Token token = sql.get(name);
    List<Definition> forms = requireNonNull(ALL.get(token.key()));
    List<Tokens> arguments = Operands.arguments(sql, name);
    int last = sql.closing(sql.next(name));
    for (Definition form : forms) {
      if (form.parameters().size() == arguments.size()
          && arguments.stream().allMatch(each -> each.size() > 0)) {
        Map<String, Tokens> values = new HashMap<>();
        IntStream.range(0, arguments.size())
            .forEach(at -> values.put(form.parameters().get(at), arguments.get(at)));
        return Optional.of(
            new Pieces(token)
                .add(Macros.substitute(new Pieces(token).add(form.body()).build(), values))
                .replacing(sql, name, last + 1));
      }
    }
    report.add(
        SqlErrors.at(
            Code.SQL_ANALYSIS,
            sql,
            new SqlErrors.Range(name, last),
            "these arguments do not fit `" + token.key() + "`",
            "call it as "
                + Suggestions.oneOf(
                    forms.stream()
                        .map(form -> token.key() + "(" + String.join(", ", form.parameters()) + ")")
                        .toList())));
    return Optional.empty();
  }
}
