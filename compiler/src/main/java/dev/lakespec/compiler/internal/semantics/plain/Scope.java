package dev.lakespec.compiler.internal.semantics.plain;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that the expressions of one select can use, and the typing of those expressions. */
final class Scope {
  /** A column of a source. {@code table} is the name or alias of the source, if it has one. */
  record Slot(@Nullable String table, String name, Value value) {}

  private final List<Slot> slots = new ArrayList<>();
  private final Map<String, List<Slot>> byName = new HashMap<>();
  private final Set<String> hiddenFunctions;

  /** The shapes of the expressions that the rows are grouped by. */
  private final Set<Object> groups = new HashSet<>();

  private final Set<String> used = new HashSet<>();

  /** {@code hiddenFunctions} are the project's own, whose names win over Spark's. */
  Scope(Set<String> hiddenFunctions) {
    this.hiddenFunctions = hiddenFunctions;
  }

  void add(Slot slot) {
    slots.add(slot);
    byName.computeIfAbsent(Name.key(slot.name()), any -> new ArrayList<>(1)).add(slot);
  }

  void removeLast(int count) {
    for (int left = count; left > 0; left--) {
      List<Slot> namesakes =
          requireNonNull(byName.get(Name.key(slots.remove(slots.size() - 1).name())));
      namesakes.remove(namesakes.size() - 1);
    }
  }

  List<Slot> slots() {
    return slots;
  }

  boolean has(String column) {
    return !byName.getOrDefault(Name.key(column), List.of()).isEmpty();
  }

  /**
   * The names, in lower case, of the columns that were used with no table before them since {@link
   * #forgetUses}.
   */
  Set<String> used() {
    return used;
  }

  void forgetUses() {
    used.clear();
  }

  void groupBy(Value key) {
    groups.add(key.shape());
  }

  /** Types a condition, and notes the columns that it compares. Returns its traits. */
  int condition(Expr condition, Uses.Role role, Trail trail) {
    if (condition instanceof Expr.Junction junction) {
      int traits = 0;
      for (Expr part : junction.parts()) {
        traits |= condition(part, role, trail);
      }
      return traits;
    }
    if (condition instanceof Expr.Call call && call.form().equals("not")) {
      return condition(call.arguments().get(0), role, trail);
    }
    Value value = test(condition);
    trail.note(role, value.origins());
    return value.traits();
  }

  private Value test(Expr condition) {
    Value value = type(condition);
    NotPlain.unless(value.knownOperand().kind() == TypeKind.BOOLEAN);
    return value;
  }

  Value type(Expr expression) {
    Value value = typeAlone(expression);
    return !groups.isEmpty() && groups.contains(value.shape())
        ? value.with(value.traits() & ~Value.UNGROUPED)
        : value;
  }

  private Value typeAlone(Expr expression) {
    if (expression instanceof Expr.Reference reference) {
      return column(reference);
    }
    if (expression instanceof Expr.Constant constant) {
      Operand operand = constant.operand();
      return new Value(
          operand == Operand.DECIMAL_LITERAL ? null : new SqlType.Simple(operand.kind()),
          operand,
          Set.of(),
          operand.letter() + constant.text(),
          0);
    }
    if (expression instanceof Expr.Call call) {
      return call(call);
    }
    if (expression instanceof Expr.DecimalCast cast) {
      Value value = call(cast.cast());
      return Calls.result(cast.type().sql(), cast.type(), value.origins(), List.of(value));
    }
    if (expression instanceof Expr.Junction junction) {
      return derived(
          junction.form(), Types.BOOLEAN, junction.parts().stream().map(this::test).toList());
    }
    return expression instanceof Expr.Case choice
        ? choice(choice)
        : window((Expr.Window) expression);
  }

  private Value column(Expr.Reference reference) {
    String key = Name.key(reference.column());
    Slot found = null;
    for (Slot slot : byName.getOrDefault(key, List.of())) {
      if (reference.table() == null || reference.table().equalsIgnoreCase(slot.table())) {
        NotPlain.unless(found == null);
        found = slot;
      }
    }
    if (reference.table() == null) {
      used.add(key);
    }
    return NotPlain.unlessPresent(found).value();
  }

  private List<Value> types(List<Expr> expressions) {
    List<Value> values = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      values.add(type(expression));
    }
    return values;
  }

  private Value call(Expr.Call call) {
    NotPlain.unless(!hiddenFunctions.contains(call.form()));
    Value value = Calls.of(call.form(), types(call.arguments()));
    if (!isCount(call) || !value.origins().isEmpty()) {
      return value;
    }
    Set<Origin> rows = Trail.rowsOf(slots.stream().map(slot -> slot.value().origins()).toList());
    return Value.of(value.type(), rows, value.shape(), value.traits());
  }

  private static boolean isCount(Expr.Call call) {
    return call.form().equals("count") || call.form().equals("count distinct");
  }

  private Value choice(Expr.Case choice) {
    List<Value> values = types(choice.values());
    List<Value> parts = new ArrayList<>();
    for (int at = 0; at < values.size(); at++) {
      if (at < choice.conditions().size()) {
        parts.add(test(choice.conditions().get(at)));
      }
      parts.add(values.get(at));
    }
    return derived("case", Calls.common("case", values).type(), parts);
  }

  private static Value derived(String form, @Nullable SqlType type, List<Value> parts) {
    Set<Origin> origins = new LinkedHashSet<>();
    parts.forEach(part -> Calls.pass(part, Origin.Way.DERIVED, origins));
    return Calls.result(form, type, origins, parts);
  }

  /**
   * In the table's flows, the two arguments after the function's own stand for the partitions and
   * the order.
   */
  private Value window(Expr.Window window) {
    List<Value> arguments = types(window.call().arguments());
    String form = window.call().form();
    NotPlain.unless(!hiddenFunctions.contains(form));
    NotPlain.unless(
        !isCount(window.call())
            || arguments.stream().anyMatch(argument -> !argument.origins().isEmpty()));
    // Only an aggregate may have a frame of its own, or no order.
    NotPlain.unless(
        (!window.framed() && !window.order().isEmpty())
            || Calls.answer(form, arguments).aggregates());
    TypeTable.Answer answer = Calls.answer(form + " over", arguments);
    List<List<Value>> parts = new ArrayList<>();
    arguments.forEach(argument -> parts.add(List.of(argument)));
    for (List<Expr> keys : List.of(window.partitions(), window.order())) {
      parts.add(types(keys));
      Lists.last(parts).forEach(key -> NotPlain.unless(!key.knownOperand().isLiteral()));
    }
    parts.forEach(
        part ->
            part.forEach(value -> NotPlain.unless(!value.has(Value.AGGREGATES | Value.WINDOW))));
    Set<Origin> origins = new LinkedHashSet<>();
    answer
        .flows()
        .forEach(
            flow ->
                parts
                    .get(flow.argument())
                    .forEach(value -> Calls.pass(value, flow.way(), origins)));
    return Value.of(
        Calls.typeOf(answer, arguments),
        origins,
        new Object(),
        Value.VARIES | Value.UNGROUPED | Value.WINDOW);
  }
}
