package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Types calls by looking them up in the {@link TypeTable}. */
final class Calls {
  /** These take any number of arguments, and Spark finds their common type from left to right. */
  private static final Set<String> FOLDED = Set.of("coalesce", "greatest", "least", "concat");

  /** After the first argument, these take any number of others. */
  private static final Set<String> REPEATED = Set.of("in list", "concat_ws");

  private Calls() {}

  static Value of(String form, List<Value> arguments) {
    if (arguments.size() > 2 && FOLDED.contains(form)) {
      return folded(form, arguments);
    }
    return arguments.size() > 2 && REPEATED.contains(form)
        ? repeated(form, arguments)
        : fixed(form, arguments);
  }

  private static Value fixed(String form, List<Value> arguments) {
    TypeTable.Answer answer = answer(form, arguments);
    Set<Origin> origins = new LinkedHashSet<>();
    answer.flows().forEach(flow -> pass(arguments.get(flow.argument()), flow.way(), origins));
    Value value = result(form, typeOf(answer, arguments), origins, arguments);
    if (!answer.aggregates()) {
      return value;
    }
    NotPlain.unless(!value.has(Value.AGGREGATES | Value.WINDOW));
    return value.with(Value.VARIES | Value.AGGREGATES);
  }

  /** The type that the values have together, as the arguments of a form that takes two. */
  static Value common(String form, List<Value> values) {
    Value common = fixed(form, List.of(values.get(0), values.get(Math.min(1, values.size() - 1))));
    for (int at = 2; at < values.size(); at++) {
      common = fixed(form, List.of(common.asColumn(), values.get(at)));
    }
    return common.asColumn();
  }

  private static Value folded(String form, List<Value> arguments) {
    Value common = common(form, arguments);
    Set<Origin> origins = new LinkedHashSet<>();
    for (Value argument : arguments) {
      TypeTable.Answer beside = answer(form, List.of(argument, common));
      NotPlain.unless(typeKindOf(beside) == common.knownOperand().kind());
      beside.flows().stream()
          .filter(flow -> flow.argument() == 0)
          .forEach(flow -> pass(argument, flow.way(), origins));
    }
    return result(form, common.type(), origins, arguments);
  }

  private static Value repeated(String form, List<Value> arguments) {
    Set<Origin> origins = new LinkedHashSet<>();
    Value pair = fixed(form, arguments.subList(0, 2));
    for (Value argument : Lists.from(arguments, 1)) {
      // Spark seeks one type for a whole list, which pairs do not show.
      NotPlain.unless(
          !form.equals("in list") || argument.knownOperand() == arguments.get(1).knownOperand());
      origins.addAll(fixed(form, List.of(arguments.get(0), argument)).origins());
    }
    return result(form, pair.type(), origins, arguments);
  }

  /**
   * The table's answer. An expression without columns, such as {@code 1 + 2}, is a constant to some
   * of Spark's rules and not to others, so the answers for a literal and for a column must be the
   * same.
   */
  static TypeTable.Answer answer(String form, List<Value> arguments) {
    if (arguments.size() == 1 && arguments.get(0).type() instanceof SqlType.Decimal decimal) {
      TypeTable.Answer exact = TypeTable.find(form, "(" + decimal.sql() + ")");
      if (exact != null) {
        return exact;
      }
    }
    StringBuilder signature = new StringBuilder("(");
    StringBuilder ifFolded = new StringBuilder("(");
    for (Value argument : arguments) {
      Operand operand = argument.knownOperand();
      signature.append(operand.letter());
      ifFolded.append((argument.has(Value.VARIES) ? operand : operand.asLiteral()).letter());
    }
    TypeTable.Answer answer =
        NotPlain.unlessPresent(TypeTable.find(form, signature.append(')').toString()));
    if (signature.compareTo(ifFolded.append(')')) != 0) {
      NotPlain.unless(
          typeKindOf(NotPlain.unlessPresent(TypeTable.find(form, ifFolded.toString())))
              == typeKindOf(answer));
    }
    return answer;
  }

  private static TypeKind typeKindOf(TypeTable.Answer answer) {
    return answer.type() == null ? TypeKind.DECIMAL : answer.type().kind();
  }

  static @Nullable SqlType typeOf(TypeTable.Answer answer, List<Value> arguments) {
    if (!answer.keepsDecimal()) {
      return answer.type();
    }
    Set<@Nullable SqlType> decimals = new HashSet<>();
    for (Value argument : arguments) {
      if (argument.operand() == Operand.DECIMAL) {
        decimals.add(argument.type());
      }
    }
    return decimals.size() == 1 ? decimals.iterator().next() : null;
  }

  static void pass(Value argument, Origin.Way way, Set<Origin> into) {
    for (Origin origin : argument.origins()) {
      into.add(origin.through(way));
    }
  }

  static Value result(
      String form, @Nullable SqlType type, Set<Origin> origins, List<Value> arguments) {
    List<Object> shape = new ArrayList<>(arguments.size() + 1);
    shape.add(form);
    int traits = 0;
    for (Value argument : arguments) {
      shape.add(argument.shape());
      traits |= argument.traits();
    }
    return Value.of(type, origins, shape, traits);
  }
}
