package dev.lakespec.compiler.internal.semantics.plain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Types a query of the plain subset and traces its columns, with the results that Catalyst and the
 * tracer would give.
 */
public final class PlainTyper {
  /** A table that a query reads. The last part of {@code name} qualifies its columns. */
  public record Source(List<String> name, List<Column> columns) {}

  /** A result column, and its first and last token. */
  public record Output(Column column, int first, int last) {}

  public record Result(List<Output> outputs, Trail.Trace trace) {}

  /** {@code columns} has the names, in lower case, of those that the expression uses. */
  public record OverOneRow(SqlType type, Set<String> columns) {}

  private record Field(String name, Value value, int first, int last) {
    Field with(Value other) {
      return new Field(name, other, first, last);
    }
  }

  private record Rows(List<Field> fields, boolean stream) {}

  private final Function<List<String>, Source> tables;
  private final Set<String> hiddenFunctions;
  private final Map<String, Rows> ctes = new HashMap<>();
  private final Trail trail = new Trail();

  private PlainTyper(Function<List<String>, Source> tables, Set<String> hiddenFunctions) {
    this.tables = tables;
    this.hiddenFunctions = hiddenFunctions;
  }

  /** {@code hiddenFunctions} are the project's own, whose names win over Spark's. */
  public static Optional<Result> query(
      PlainQuery query, Function<List<String>, Source> tables, Set<String> hiddenFunctions) {
    return NotPlain.attempt(() -> new PlainTyper(tables, hiddenFunctions).query(query));
  }

  /** Types an expression that sees one row. Every plain expression is deterministic. */
  public static Optional<OverOneRow> expression(
      Expr expression, List<Column> columns, Set<String> hiddenFunctions) {
    return NotPlain.attempt(
        () -> {
          Scope scope = new Scope(hiddenFunctions);
          columns.forEach(
              column ->
                  scope.add(
                      new Scope.Slot(
                          null, column.name(), Value.column(column.type().bare(), Set.of()))));
          Value value = scope.type(expression);
          NotPlain.unless(!value.has(Value.AGGREGATES | Value.WINDOW));
          return new OverOneRow(knownType(value), new TreeSet<>(scope.used()));
        });
  }

  private Result query(PlainQuery query) {
    query.ctes().forEach(cte -> ctes.put(Name.key(cte.name()), body(cte.body(), false)));
    List<Field> fields = body(query.body(), false).fields();
    List<Output> outputs = new ArrayList<>();
    List<String> names = new ArrayList<>();
    List<Set<Origin>> origins = new ArrayList<>();
    for (Field field : fields) {
      outputs.add(
          new Output(
              Column.of(field.name(), knownType(field.value())), field.first(), field.last()));
      names.add(field.name());
      origins.add(field.value().origins());
    }
    return new Result(outputs, trail.end(names, origins));
  }

  private static SqlType knownType(Value value) {
    SqlType type = NotPlain.unlessPresent(value.type());
    NotPlain.unless(
        value.operand() != null
            || type.withAllParts().stream()
                .noneMatch(
                    part -> part instanceof SqlType.Collated || part instanceof SqlType.Opaque));
    return type;
  }

  private Rows body(PlainQuery.Body body, boolean underLimit) {
    boolean limited = underLimit || body.limited();
    Rows rows = select(body.selects().get(0), limited);
    for (PlainQuery.Select branch : Lists.from(body.selects(), 1)) {
      rows = union(rows, select(branch, limited));
      if (branch.afterUnion()) {
        distinct(rows);
      }
    }
    NotPlain.unless(!rows.stream() || (body.order().isEmpty() && !body.limited()));
    for (Expr key : body.order()) {
      Value value = rows.fields().get(positionOf(key, rows.fields())).value();
      NotPlain.unless(value.operand() != null);
      if (limited) {
        Set<Origin> origins = new LinkedHashSet<>();
        Calls.pass(value, Origin.Way.DERIVED, origins);
        trail.note(Uses.Role.SORTS, origins);
      }
    }
    return rows;
  }

  /** The result column that an item of {@code ORDER BY} names or numbers. */
  private static int positionOf(Expr key, List<Field> fields) {
    int position = ordinalOf(key, fields.size());
    for (int at = 0; at < fields.size(); at++) {
      if (key instanceof Expr.Reference name
          && name.table() == null
          && name.column().equalsIgnoreCase(fields.get(at).name())) {
        position = at;
      }
    }
    NotPlain.unless(position >= 0);
    return position;
  }

  /**
   * The position, from 0, that an integer in {@code GROUP BY} or {@code ORDER BY} stands for, or -1
   * for another expression.
   */
  private static int ordinalOf(Expr key, int count) {
    if (!(key instanceof Expr.Constant constant && constant.operand() == Operand.INT_LITERAL)) {
      return -1;
    }
    int number = Integer.parseInt(constant.text());
    NotPlain.unless(number >= 1 && number <= count);
    return number - 1;
  }

  private static Rows union(Rows left, Rows right) {
    NotPlain.unless(
        left.fields().size() == right.fields().size() && left.stream() == right.stream());
    List<Field> fields = new ArrayList<>();
    for (Field field : left.fields()) {
      fields.add(
          field.with(
              Calls.of("union", List.of(branch(field), branch(right.fields().get(fields.size()))))
                  .asColumn()));
    }
    return new Rows(fields, left.stream());
  }

  private static Value branch(Field field) {
    Value value = field.value();
    return Types.VOID.equals(value.type()) && value.origins().isEmpty()
        ? new Value(value.type(), Operand.NULL, value.origins(), value.shape(), value.traits())
        : value;
  }

  private void distinct(Rows rows) {
    NotPlain.unless(!rows.stream());
    for (Field field : rows.fields()) {
      NotPlain.unless(field.value().operand() != null);
      trail.note(Uses.Role.GROUPS, field.value().origins());
    }
  }

  private Rows select(PlainQuery.Select select, boolean underLimit) {
    Scope scope = new Scope(hiddenFunctions);
    boolean stream = from(select.from(), scope, underLimit);
    if (select.where() != null) {
      condition(select.where(), Uses.Role.FILTERS, scope);
    }
    if (select.groups() != null) {
      group(select.groups(), select.items(), scope);
    }
    List<Field> fields = new ArrayList<>();
    select.items().forEach(item -> addFields(item, scope, fields));
    int traits = 0;
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      NotPlain.unless(names.add(Name.key(field.name())));
      traits |= field.value().traits();
    }
    if (select.having() != null) {
      traits |= having(select.having(), scope, select.items());
    }
    boolean aggregates = select.groups() != null || (traits & Value.AGGREGATES) != 0;
    NotPlain.unless(
        names.size() <= Limits.COLUMNS && !(aggregates && (traits & Value.UNGROUPED) != 0));
    NotPlain.unless(!stream || (!aggregates && (traits & Value.WINDOW) == 0));
    fields.replaceAll(field -> field.with(field.value().asColumn()));
    Rows rows = new Rows(fields, stream);
    if (select.distinct()) {
      distinct(rows);
    }
    return rows;
  }

  private void condition(Expr condition, Uses.Role role, Scope scope) {
    NotPlain.unless(
        (scope.condition(condition, role, trail) & (Value.AGGREGATES | Value.WINDOW)) == 0);
  }

  /**
   * A name in {@code HAVING} may mean a column of the source or of the result, so it must not be an
   * alias.
   */
  private int having(Expr condition, Scope scope, List<PlainQuery.Item> items) {
    scope.forgetUses();
    int traits = scope.condition(condition, Uses.Role.FILTERS, trail);
    for (PlainQuery.Item item : items) {
      NotPlain.unless(
          item instanceof PlainQuery.Named named
              && (!scope.used().contains(Name.key(named.name()))
                  || (named.value() instanceof Expr.Reference column
                      && column.column().equalsIgnoreCase(named.name()))));
    }
    return traits;
  }

  private void group(List<Expr> written, List<PlainQuery.Item> items, Scope scope) {
    List<PlainQuery.Named> named = new ArrayList<>();
    items.forEach(
        item ->
            named.add(NotPlain.unlessPresent(item instanceof PlainQuery.Named each ? each : null)));
    List<Value> keys = new ArrayList<>();
    for (Expr key : written) {
      keys.add(scope.type(meaningOf(key, named, scope)));
    }
    if (written.isEmpty()) {
      NotPlain.unless(
          !scope.has("all")
              && named.stream().noneMatch(item -> item.name().equalsIgnoreCase("all")));
      named.stream()
          .map(item -> scope.type(item.value()))
          .filter(value -> !value.has(Value.AGGREGATES))
          .forEach(keys::add);
    }
    for (Value key : keys) {
      NotPlain.unless(key.operand() != null && !key.has(Value.AGGREGATES | Value.WINDOW));
      scope.groupBy(key);
      trail.note(Uses.Role.GROUPS, key.origins());
    }
  }

  /** An item of {@code GROUP BY} may number a result column, or name one that no source has. */
  private static Expr meaningOf(Expr key, List<PlainQuery.Named> items, Scope scope) {
    int position = ordinalOf(key, items.size());
    if (position >= 0) {
      return items.get(position).value();
    }
    if (!(key instanceof Expr.Reference name) || name.table() != null || scope.has(name.column())) {
      return key;
    }
    // Spark first tries hidden columns, and functions that need no parentheses, such as `user`.
    String alias = Name.key(name.column());
    NotPlain.unless(
        !alias.startsWith("_") && !alias.equals("grouping__id") && !Quote.isKeyword(alias));
    return items.stream()
        .filter(item -> item.name().equalsIgnoreCase(alias))
        .findFirst()
        .orElseThrow(NotPlain::new)
        .value();
  }

  private static void addFields(PlainQuery.Item item, Scope scope, List<Field> fields) {
    if (item instanceof PlainQuery.Named named) {
      fields.add(new Field(named.name(), scope.type(named.value()), named.first(), named.last()));
      return;
    }
    PlainQuery.All all = (PlainQuery.All) item;
    int before = fields.size();
    for (Scope.Slot slot : scope.slots()) {
      if (all.table() == null || all.table().equalsIgnoreCase(slot.table())) {
        fields.add(new Field(slot.name(), slot.value(), all.first(), all.at()));
      }
    }
    NotPlain.unless(fields.size() > before);
  }

  /**
   * Puts the columns of the sources into the scope. Returns whether the rows are a stream, which
   * may only look up others.
   */
  private boolean from(List<PlainQuery.Joined> sources, Scope scope, boolean underLimit) {
    boolean stream = false;
    for (PlainQuery.Joined joined : sources) {
      int before = scope.slots().size();
      boolean streams = add(joined.source(), scope, underLimit);
      NotPlain.unless(
          before == 0 || (!streams && (!stream || joined.join() != PlainQuery.Join.OUTER)));
      stream |= streams;
      if (joined.condition() != null) {
        condition(joined.condition(), Uses.Role.JOINS, scope);
      }
      if (joined.join() == PlainQuery.Join.FILTER) {
        scope.removeLast(scope.slots().size() - before);
      }
    }
    return stream;
  }

  private boolean add(PlainQuery.Source source, Scope scope, boolean underLimit) {
    if (source instanceof PlainQuery.Table read) {
      Source table = tables.apply(read.name());
      String alias = requireNonNullElse(read.alias(), Lists.last(table.name()));
      String dotted = String.join(".", table.name());
      NotPlain.unless(table.name().size() > 1 && !table.columns().isEmpty());
      for (Column column : table.columns()) {
        scope.add(
            new Scope.Slot(
                alias,
                column.name(),
                Value.column(
                    column.type().bare(),
                    Set.of(Origin.of(dotted, column.name(), Origin.Way.COPY)))));
      }
      return read.stream();
    }
    Rows rows =
        source instanceof PlainQuery.CteRead cte
            ? requireNonNull(ctes.get(Name.key(cte.name())))
            : body(((PlainQuery.Subquery) source).body(), underLimit);
    String alias =
        source.alias() == null && source instanceof PlainQuery.CteRead cte
            ? cte.name()
            : source.alias();
    rows.fields()
        .forEach(field -> scope.add(new Scope.Slot(alias, field.name(), field.value().asColumn())));
    return rows.stream();
  }
}
