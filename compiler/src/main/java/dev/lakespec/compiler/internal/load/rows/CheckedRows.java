package dev.lakespec.compiler.internal.load.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Loading;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that repairs and converts an entity's rows and evaluates its expectations, once for each
 * row, into the struct {@code _checks}. Every target uses this SQL, so a row gets the same results
 * on all targets.
 */
public final class CheckedRows {
  public static final String GOOD = "good";
  static final String QUARANTINED = "quarantined";
  static final String DROPPED = "dropped";
  public static final String FATE = "_fate";

  private static final String SELECT_APART =
      "-- The hint only keeps Spark from merging this step with the next, which is slow at this width.\nSELECT /*+ COALESCE(1000000) */";

  private final Entity entity;
  private final Merge.@Nullable Deletion deletion;

  public CheckedRows(Entity entity) {
    this.entity = entity;
    this.deletion = entity.loading().mode().deletion();
  }

  /**
   * The query's rows, converted to the table's types. The columns {@code _checks}, {@code _fate}
   * and {@code _violations} are added where they are needed.
   */
  public String query(String authored) {
    return query(authored, List.of());
  }

  /**
   * The same for a query that also has the {@code carried} columns, which are passed on as they
   * are.
   */
  public String query(String authored, List<String> carried) {
    Map<String, String> steps = new LinkedHashMap<>();
    List<Repair> repairs = entity.loading().repairs();
    String listed =
        SqlFormat.list("struct", List.of(SqlFormat.fill(Column.quotedNames(entity.given()))));
    String last =
        repaired(
            authored, (carried.isEmpty() ? "struct(*)" : listed) + " AS " + Repair.ORIGINAL, steps);
    if (changesValues(entity)) {
      List<String> items = new ArrayList<>(converted(entity.converted()));
      items.add(
          opaque(carried.isEmpty() && repairs.isEmpty() ? "struct(*)" : listed)
              + " AS "
              + Loading.GIVEN);
      items.addAll(
          repairs.isEmpty() ? List.of() : List.of(Repair.ORIGINAL, RepairedRows.changes(repairs)));
      items.addAll(carried);
      steps.put(
          cteName("converted"),
          SqlFormat.filled(convertsApart() ? SELECT_APART : "SELECT", items) + "\nFROM " + last);
      last = cteName("converted");
    }
    Set<String> used = new HashSet<>(deletion == null ? Set.of() : deletion.columns());
    entity.expectations().forEach(each -> used.addAll(each.columns()));
    List<String> filledIn = new ArrayList<>(filledIn(used));
    if (deletion != null) {
      filledIn.add("(" + deletion.condition() + ") IS TRUE AS " + Merge.DELETES.name());
    }
    if (!filledIn.isEmpty()) {
      steps.put(
          cteName("completed"),
          SqlFormat.clause("SELECT", Lists.concat(List.of("*"), filledIn)) + "\nFROM " + last);
      last = cteName("completed");
    }
    List<String> outcomes =
        entity.expectations().stream().map(each -> outcome(each, exemptsDeletes(each))).toList();
    String checked =
        SqlFormat.clause(
                "SELECT",
                outcomes.isEmpty()
                    ? List.of("*")
                    : List.of("*", "struct" + SqlFormat.block(outcomes) + " AS _checks"))
            + "\nFROM "
            + last;
    if (!mayRejectRows(entity)) {
      return SqlFormat.with(steps) + checked;
    }
    steps.put("checked", checked);
    List<String> items = new ArrayList<>(List.of("*", fate() + " AS " + FATE));
    if (entity.has(Companion.ERROR)) {
      items.add("IF(" + is(QUARANTINED) + ", " + violations() + ", NULL) AS _violations");
    }
    return SqlFormat.with(steps) + SqlFormat.clause("SELECT", items) + "\nFROM checked";
  }

  private boolean isWide() {
    return entity.given().size() > SqlFormat.MANY_COLUMNS;
  }

  /**
   * Many of the optimizer's rules try to merge a projection with the one below it, each in a time
   * that grows with the square of the number of columns. They stop at a {@code COALESCE}. On a
   * cluster that may reorder the partitions, even if it joins none.
   */
  private boolean convertsApart() {
    return isWide() && !entity.loading().mode().dependsOnRowOrder();
  }

  /**
   * Where the steps are merged, the optimizer copies a struct into each expression that reads one
   * of its fields, which is slower still. It does not look into {@code element_at}.
   */
  private String opaque(String struct) {
    return isWide() && !convertsApart()
        ? "-- The array keeps Spark from copying this struct into each use of a field.\nelement_at(array("
            + struct
            + "), 1)"
        : struct;
  }

  /**
   * Adds a step for the query and one for each repair, and returns the name of the last. The first
   * repair also selects {@code original}.
   */
  private String repaired(String authored, String original, Map<String, String> steps) {
    String last = cteName("incoming");
    steps.put(last, authored);
    for (Repair repair : entity.loading().repairs()) {
      String name = Quote.name(cteName("after_" + Name.key(repair.name())));
      steps.put(
          name,
          RepairedRows.after(repair, last, steps.size() == 1 ? List.of(original) : List.of()));
      last = name;
    }
    return last;
  }

  /**
   * A name for a CTE that no struct, array or map column has. In a CTE named like a struct column,
   * {@code name.field} would mean a column of the CTE.
   */
  private String cteName(String name) {
    return FreshName.of(
        name,
        Stream.concat(entity.given().stream(), entity.columns().stream())
            .filter(column -> !column.type().parts().isEmpty())
            .map(Column::key)
            .collect(toSet()));
  }

  /** Whether rows may be quarantined or dropped, and so have a {@code _fate}. */
  public static boolean mayRejectRows(Entity entity) {
    return entity.has(Companion.ERROR)
        || entity.expectations().stream().anyMatch(each -> each.action() == Action.DROP);
  }

  /** The condition that a row has this fate. */
  static String is(String fate) {
    return FATE + " = " + Quote.string(fate);
  }

  private String fate() {
    Set<Action> actions =
        entity.expectations().stream().map(each -> requireNonNull(each.action())).collect(toSet());
    if (actions.size() == 1
        && entity.expectations().size() > 1
        && !Collections.disjoint(actions, Set.of(Action.QUARANTINE, Action.DROP))) {
      // NOT IN is TRUE only if no result is FALSE or NULL.
      return "IF(false NOT IN (_checks.*), "
          + Quote.string(GOOD)
          + ", "
          + Quote.string(actions.contains(Action.DROP) ? DROPPED : QUARANTINED)
          + ")";
    }
    List<String> branches = new ArrayList<>();
    for (Action action : List.of(Action.QUARANTINE, Action.DROP)) {
      List<String> terms =
          entity.expectations().stream()
              .filter(each -> each.action() == action)
              .map(CheckedRows::violated)
              .toList();
      if (!terms.isEmpty()) {
        branches.add(
            "WHEN "
                + (terms.size() > SqlFormat.LONGEST_CHAIN
                    ? SqlFormat.anyOf(terms)
                    : String.join("\n  OR ", terms))
                + (terms.size() > 1 ? "\n  " : " ")
                + "THEN "
                + Quote.string(action == Action.DROP ? DROPPED : QUARANTINED));
      }
    }
    // A CONFORM that has nothing to convert still has its error table.
    return branches.isEmpty()
        ? Quote.string(GOOD)
        : "CASE\n"
            + SqlFormat.indent(
                String.join("\n", Lists.plus(branches, "ELSE " + Quote.string(GOOD))))
            + "\nEND";
  }

  private String violations() {
    List<String> names =
        entity.expectations().stream()
            .map(each -> "IF(" + result(each) + ", NULL, " + Quote.string(each.name()) + ")")
            .toList();
    return names.isEmpty()
        ? "CAST(array() AS ARRAY<STRING>)"
        : "array_compact(array" + SqlFormat.block(names) + ")";
  }

  public static String violated(Constraint expectation) {
    return result(expectation) + " IS NOT TRUE";
  }

  /**
   * Whether the load repairs or converts any value. The row before its conversion is then kept
   * beside the converted row, in {@code _given}.
   */
  static boolean changesValues(Entity entity) {
    return !entity.loading().repairs().isEmpty()
        || !entity.loading().conversions().isEmpty()
        || !entity.given().stream()
            .map(Column::type)
            .toList()
            .equals(entity.converted().stream().map(Column::type).toList());
  }

  /** The query's rows, repaired, with exactly the table's columns, order and types. */
  public String shaped(String authored) {
    List<Column> written = entity.written().stream().map(Column::bare).toList();
    if (written.equals(entity.given()) && entity.loading().repairs().isEmpty()) {
      return authored;
    }
    Map<String, String> steps = new LinkedHashMap<>();
    String last = repaired(authored, "struct(*) AS " + Repair.ORIGINAL, steps);
    return SqlFormat.with(steps)
        + SqlFormat.clause("SELECT", converted(written))
        + "\nFROM "
        + last;
  }

  private List<String> converted(List<Column> wanted) {
    Map<String, Column> given = Column.index(entity.given());
    List<String> items = new ArrayList<>();
    for (Column column : wanted) {
      String name = Quote.name(column.name());
      String conversion = entity.loading().conversions().get(column.key());
      if (conversion == null
          && !column.type().equals(requireNonNull(given.get(column.key())).type())) {
        conversion = "CAST(" + name + " AS " + column.type().sql() + ")";
      }
      items.add(conversion == null ? name : conversion + " AS " + name);
    }
    return items;
  }

  /**
   * Select items for the default and generated values that Delta will fill in, or none if no such
   * column is in {@code used}. Defaults come first, since a generated column may read them.
   */
  public List<String> filledIn(Set<String> used) {
    List<Column> lacking = Column.except(entity.columns(), entity.given());
    List<String> defaults = new ArrayList<>();
    List<String> computed = new ArrayList<>();
    for (Column column : lacking) {
      if (column.generation() instanceof Generation.Default value) {
        defaults.add(
            "CAST("
                + value.expression()
                + " AS "
                + column.type().bare().sql()
                + ") AS "
                + Quote.name(column.name()));
      } else if (column.generation() instanceof Generation.Computed value
          && used.contains(column.key())) {
        computed.add(value.expression() + " AS " + Quote.name(column.name()));
      }
    }
    return lacking.stream().noneMatch(column -> used.contains(column.key()))
        ? List.of()
        : Lists.concat(defaults, computed);
  }

  /**
   * Whether delete events are exempt from an expectation. A delete needs only its key and its
   * sequence, so only the implied expectations on those columns apply to it.
   */
  private boolean exemptsDeletes(Constraint expectation) {
    return deletion != null
        && !(expectation.implied()
            && expectation.columns().stream().allMatch(entity.loading().mode()::identifiesBy));
  }

  public static String outcome(Constraint expectation, boolean exemptDeletes) {
    // OR has the lowest precedence, so the condition needs no parentheses of its own.
    return SqlFormat.noted(
        expectation.notes(),
        "("
            + (exemptDeletes ? Merge.DELETES.name() + " OR " : "")
            + expectation.condition()
            + ") AS "
            + Quote.name(expectation.name()));
  }

  public static String result(Constraint expectation) {
    return "_checks." + Quote.name(expectation.name());
  }
}
