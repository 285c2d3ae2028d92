package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SQL that evaluates an entity's expectations once a row, into the struct {@code _checks}, and
 * the SQL that sorts those rows. Every target uses it, so that they all sort alike.
 */
final class CheckedRows {
  private final Entity entity;
  private final List<Column> given;
  private final Map<String, Column> stored;

  CheckedRows(Entity entity) {
    this.entity = entity;
    this.given = requireNonNull(entity.query()).columns();
    this.stored = Column.index(entity.columns());
  }

  /** The table's columns that the query gives, in the table's order. */
  List<Column> written() {
    Set<String> keys = Column.index(given).keySet();
    return entity.columns().stream().filter(column -> keys.contains(column.key())).toList();
  }

  /** The query's rows, as the table's types, with {@code _checks}. */
  String query(String authored) {
    Map<String, String> steps = new LinkedHashMap<>();
    steps.put("incoming", authored);
    String last = "incoming";
    if (widens()) {
      List<String> items = new ArrayList<>(given.stream().map(this::widened).toList());
      if (entity.quarantines()) {
        items.add("struct(*) AS _given");
      }
      steps.put("widened", Layout.clause("SELECT", items) + "\nFROM " + last);
      last = "widened";
    }
    List<String> filledIn = filledIn();
    if (!filledIn.isEmpty()) {
      steps.put(
          "completed",
          Layout.clause("SELECT", Stream.concat(Stream.of("*"), filledIn.stream()).toList())
              + "\nFROM "
              + last);
      last = "completed";
    }
    String checks =
        "struct"
            + Layout.block(entity.expectations().stream().map(CheckedRows::outcome).toList())
            + " AS _checks";
    return with(steps) + Layout.clause("SELECT", List.of("*", checks)) + "\nFROM " + last;
  }

  /** The query with exactly the table's columns, order and types. */
  String shaped(String authored) {
    List<Column> written = written();
    if (written.stream().map(Column::bare).toList().equals(given)) {
      return authored;
    }
    Map<String, Column> givenByKey = Column.index(given);
    return with(Map.of("incoming", authored))
        + Layout.clause(
            "SELECT",
            written.stream()
                .map(column -> widened(requireNonNull(givenByKey.get(column.key()))))
                .toList())
        + "\nFROM incoming";
  }

  private static String with(Map<String, String> steps) {
    return steps.entrySet().stream()
        .map(step -> step.getKey() + " AS " + Layout.block(List.of(step.getValue())))
        .collect(joining(",\n", "WITH ", "\n"));
  }

  private boolean widens() {
    return given.stream().anyMatch(column -> !storedType(column).equals(column.type()));
  }

  private SqlType storedType(Column column) {
    return stored.getOrDefault(column.key(), column).type().bare();
  }

  private String widened(Column column) {
    String name = Quote.name(stored.getOrDefault(column.key(), column).name());
    return storedType(column).equals(column.type())
        ? name
        : "CAST(" + name + " AS " + storedType(column).sql() + ") AS " + name;
  }

  /** The values that Delta will fill in, as far as a condition needs them: defaults come first. */
  private List<String> filledIn() {
    Set<String> lacking =
        entity.expectations().stream()
            .flatMap(each -> each.columns().stream())
            .collect(Collectors.toCollection(HashSet::new));
    Set<String> keys = Column.index(given).keySet();
    lacking.removeAll(keys);
    List<String> defaults = new ArrayList<>();
    List<String> computed = new ArrayList<>();
    for (Column column : entity.columns()) {
      if (column.generation() instanceof Generation.Default value && !keys.contains(column.key())) {
        defaults.add(
            "CAST("
                + value.expression()
                + " AS "
                + column.type().bare().sql()
                + ") AS "
                + Quote.name(column.name()));
      } else if (column.generation() instanceof Generation.Computed value
          && lacking.contains(column.key())) {
        computed.add(value.expression() + " AS " + Quote.name(column.name()));
      }
    }
    return lacking.isEmpty()
        ? List.of()
        : Stream.concat(defaults.stream(), computed.stream()).toList();
  }

  String goodRows(String from) {
    List<String> passed = passedAll(Action.QUARANTINE, Action.DROP);
    return Layout.clause(
            "SELECT", written().stream().map(column -> Quote.name(column.name())).toList())
        + "\nFROM "
        + from
        + (passed.isEmpty() ? "" : "\n" + Layout.condition("WHERE", "AND", passed));
  }

  /** The columns of {@link Entity#errorColumns}. */
  String quarantinedRows(String from) {
    List<String> items =
        new ArrayList<>(
            given.stream()
                .map(column -> (widens() ? "_given." : "") + Quote.name(column.name()))
                .toList());
    items.add(violations());
    items.add("current_timestamp() AS _rejected_at");
    return Layout.clause("SELECT", items)
        + "\nFROM "
        + from
        + "\n"
        + Layout.condition("WHERE", "OR", violatedAny(Action.QUARANTINE));
  }

  /** A few quarantined rows, with the reasons first. */
  String quarantinedSample(String from) {
    return Layout.clause(
            "SELECT", List.of(violations(), widens() ? "_given.*" : "* EXCEPT (_checks)"))
        + "\nFROM "
        + from
        + "\n"
        + Layout.condition("WHERE", "OR", violatedAny(Action.QUARANTINE))
        + "\nLIMIT 5";
  }

  private String violations() {
    List<String> names =
        entity.expectations().stream()
            .map(
                each ->
                    "CASE WHEN " + violated(each) + " THEN " + Quote.string(each.name()) + " END")
            .toList();
    return "array_compact(array" + Layout.block(names) + ") AS _violations";
  }

  /** A few rows that violate one expectation, as the query gave them. */
  String offenders(Constraint expectation, String from) {
    return Layout.clause("SELECT", given.stream().map(column -> Quote.name(column.name())).toList())
        + "\nFROM "
        + from
        + "\nWHERE "
        + violated(expectation)
        + "\nLIMIT 5";
  }

  /** One row: all rows, the good and the quarantined ones, and three counts an expectation. */
  String counts(String from) {
    List<String> passed = passedAll(Action.QUARANTINE, Action.DROP);
    List<String> quarantined = violatedAny(Action.QUARANTINE);
    List<String> items =
        new ArrayList<>(
            List.of(
                "count(*) AS total_rows",
                (passed.isEmpty() ? "count(*)" : countIf("AND", passed)) + " AS good_rows",
                (quarantined.isEmpty() ? "0" : countIf("OR", quarantined))
                    + " AS quarantined_rows"));
    entity.expectations().forEach(each -> items.addAll(counts(each, result(each))));
    return Layout.clause("SELECT", items) + "\nFROM " + from;
  }

  private static String countIf(String operator, List<String> terms) {
    String line = String.join(" " + operator + " ", terms);
    return "count_if"
        + (line.length() < 64
            ? "(" + line + ")"
            : Layout.block(List.of(String.join("\n" + operator + " ", terms))));
  }

  static List<String> counts(Constraint expectation, String result) {
    String name = expectation.name();
    return List.of(
        "count_if(" + result + ") AS " + Quote.name(name + "_passed"),
        "count_if(NOT " + result + ") AS " + Quote.name(name + "_failed"),
        "count_if(" + result + " IS NULL) AS " + Quote.name(name + "_null"));
  }

  static String outcome(Constraint expectation) {
    return Layout.noted(
        expectation.notes(),
        "(" + expectation.condition() + ") AS " + Quote.name(expectation.name()));
  }

  static String result(Constraint expectation) {
    return "_checks." + Quote.name(expectation.name());
  }

  private static String violated(Constraint expectation) {
    return result(expectation) + " IS NOT TRUE";
  }

  private List<String> passedAll(Action... actions) {
    return having(actions).map(CheckedRows::result).toList();
  }

  private List<String> violatedAny(Action... actions) {
    return having(actions).map(CheckedRows::violated).toList();
  }

  private Stream<Constraint> having(Action... actions) {
    return entity.expectations().stream().filter(each -> List.of(actions).contains(each.action()));
  }
}
