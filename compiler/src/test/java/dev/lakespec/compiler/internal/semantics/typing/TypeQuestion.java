package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.lineage.Tracer;
import dev.lakespec.compiler.internal.semantics.plain.Operand;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Asks Catalyst one question of the type table, for every signature that the question allows. */
final class TypeQuestion {
  /** The first is asked of every position at once, and then each is asked beside the next. */
  private static final List<SqlType> DECIMALS =
      List.of(
          new SqlType.Decimal(10, 2),
          new SqlType.Decimal(38, 38),
          new SqlType.Decimal(38, 0),
          new SqlType.Decimal(1, 0));

  private static final Map<Operand, List<String>> LITERALS =
      Map.of(
          Operand.BOOLEAN_LITERAL, List.of("true", "false"),
          Operand.INT_LITERAL, List.of("2", "0", "-999999999", "999999999"),
          Operand.DECIMAL_LITERAL, List.of("1.5", "-0.000001", "999999999.1234567890123456789"),
          Operand.STRING_LITERAL, List.of("'1'", "''", "'(\\\\ xyz'", "'2024-02-29'"),
          Operand.DATE_LITERAL, List.of("DATE '2024-02-29'"),
          Operand.NULL, List.of("NULL"));

  private static final String HOLES = "?#$!~@";

  private static final OfflineAnalyzer ANALYZER = Catalyst.run(OfflineAnalyzer::new);

  private final String form;
  private final String template;
  private final String holes;

  /** The line has the form's name, a tab, and SQL with a hole for each argument. */
  TypeQuestion(String line) {
    this.form = line.substring(0, line.indexOf('\t'));
    this.template = line.substring(line.indexOf('\t') + 1);
    this.holes = template.replaceAll("[^" + HOLES + "]", "");
  }

  String form() {
    return form;
  }

  /** The signatures to ask about: each argument is an {@link Operand} or an exact decimal type. */
  List<List<Object>> signatures() {
    List<List<Object>> all = List.of(List.of());
    for (int at = 0; at < holes.length(); at++) {
      char hole = holes.charAt(at);
      all =
          all.stream()
              .flatMap(before -> choices(hole, before).map(choice -> Lists.plus(before, choice)))
              .toList();
    }
    return all;
  }

  private static Stream<?> choices(char hole, List<Object> before) {
    return switch (hole) {
      case '#' -> Stream.of(Operand.INT, Operand.BIGINT, Operand.INT_LITERAL);
      case '$' -> Stream.of(Operand.STRING, Operand.STRING_LITERAL);
      case '!' -> Stream.of(Operand.BOOLEAN);
      case '~' ->
          Stream.of(Operand.values())
              .filter(each -> each.kind() == ((Operand) Lists.last(before)).kind());
      case '@' ->
          IntStream.rangeClosed(1, 38)
              .boxed()
              .flatMap(
                  precision ->
                      IntStream.rangeClosed(0, Math.min(precision, 6))
                          .mapToObj(scale -> new SqlType.Decimal(precision, scale)));
      default -> Stream.of(Operand.values());
    };
  }

  static String textOf(List<Object> signature) {
    return signature.stream()
        .map(
            each ->
                each instanceof Operand operand
                    ? String.valueOf(operand.letter())
                    : ((SqlType) each).sql())
        .collect(joining("", "(", ")"));
  }

  private record Reply(boolean aggregates, SqlType type, String flows, Set<SqlType> decimals) {}

  /**
   * The fields of the table's line, or nothing unless Catalyst accepts every sample and treats them
   * alike.
   */
  Optional<String> answer(List<Object> signature) {
    int samples =
        signature.stream()
            .mapToInt(
                each ->
                    each == Operand.DECIMAL
                        ? DECIMALS.size()
                        : LITERALS.getOrDefault(each, List.of("")).size())
            .max()
            .orElse(1);
    boolean mixes = signature.stream().filter(each -> each == Operand.DECIMAL).count() > 1;
    List<Reply> replies = new ArrayList<>();
    for (int sample = 0; sample < samples * (mixes ? 2 : 1); sample++) {
      Optional<Reply> reply = ask(signature, sample, sample / samples);
      if (reply.isEmpty()) {
        return Optional.empty();
      }
      replies.add(reply.get());
    }
    Reply first = replies.get(0);
    if (replies.stream()
            .anyMatch(
                each ->
                    each.type().kind() != first.type().kind()
                        || !each.flows().equals(first.flows()))
        || !(first.type() instanceof SqlType.Simple || first.type() instanceof SqlType.Decimal)) {
      return Optional.empty();
    }
    String type = first.type().sql();
    boolean mayVary =
        signature.stream()
            .anyMatch(
                each ->
                    each == Operand.DECIMAL
                        || each == Operand.DECIMAL_LITERAL
                        || each == Operand.INT_LITERAL);
    if (first.type() instanceof SqlType.Decimal && mayVary) {
      boolean same =
          signature.contains(Operand.DECIMAL)
              && !signature.contains(Operand.DECIMAL_LITERAL)
              && !signature.contains(Operand.INT_LITERAL)
              && replies.stream()
                  .allMatch(
                      each -> each.decimals().size() > 1 || each.decimals().contains(each.type()));
      type = same ? TypeTable.SAME_DECIMAL : TypeTable.SOME_DECIMAL;
    }
    return Optional.of(
        String.join(
            TypeTable.SEPARATOR, first.aggregates() ? "aggregate" : "row", type, first.flows()));
  }

  /**
   * The column {@code aN} is the argument at position N. A window's partitions and order follow the
   * arguments.
   */
  private Optional<Reply> ask(List<Object> signature, int sample, int shift) {
    List<Column> columns = new ArrayList<>();
    Set<SqlType> decimals = new HashSet<>();
    String sql = template;
    for (int at = 0; at < signature.size(); at++) {
      Object argument = signature.get(at);
      List<String> literals = LITERALS.get(argument);
      SqlType type =
          argument == Operand.DECIMAL
              ? DECIMALS.get((sample + shift * at) % DECIMALS.size())
              : argument instanceof Operand operand
                  ? new SqlType.Simple(operand.kind())
                  : (SqlType) argument;
      if (argument == Operand.DECIMAL) {
        decimals.add(type);
      }
      if (literals == null) {
        columns.add(Column.of("a" + at, type));
      }
      sql =
          sql.replaceFirst(
              "[" + HOLES + "]",
              Matcher.quoteReplacement(
                  literals == null ? "a" + at : literals.get(sample % literals.size())));
    }
    String partition = "a" + signature.size();
    String order = "a" + (signature.size() + 1);
    columns.addAll(
        List.of(
            Column.of(partition, Types.INT),
            Column.of(order, Types.INT),
            Column.of("b", Types.BOOLEAN)));
    sql =
        form.endsWith(" over")
            ? sql + " OVER (PARTITION BY " + partition + " ORDER BY " + order + ")"
            : sql;
    Tokens query =
        SqlScanner.tokens(sql.startsWith("SELECT") ? sql : "SELECT " + sql + " AS r FROM s.t");
    Input table = new Input(List.of("s", "t"), columns);
    try {
      LogicalPlan plan =
          ANALYZER
              .on(query, Map.of(table.name(), table), Map.of())
              .withAllRules(Catalyst.parseQuery(query, new Report()).orElseThrow());
      String flows =
          Tracer.trace(plan).columns().get(0).stream()
              .filter(origin -> origin.column().startsWith("a"))
              .map(origin -> origin.column().substring(1) + ":" + origin.way())
              .collect(joining(" "));
      return Optional.of(
              new Reply(
                  plan instanceof Aggregate,
                  SparkTypes.fromSpark(plan.output().head().dataType()),
                  flows,
                  decimals))
          .filter(any -> plan.deterministic());
    } catch (Exception | AssertionError refused) {
      return Optional.empty();
    }
  }

  String template() {
    return template;
  }
}
