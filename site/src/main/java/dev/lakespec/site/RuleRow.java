package dev.lakespec.site;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expectation, a repair, a check, a key, a mask or the row filter.
 *
 * @param inWords whether the condition is a sentence, and not SQL
 * @param object one that the effect ends with
 */
record RuleRow(
    String name, String condition, boolean inWords, String effect, @Nullable Link object) {
  /**
   * {@code securedView} is the view that alone applies the masks and the row filter, if the engine
   * cannot.
   */
  static List<RuleRow> of(Entity entity, Nodes nodes, @Nullable Link securedView) {
    List<RuleRow> rules = new ArrayList<>();
    for (Repair repair : entity.loading().repairs()) {
      rules.add(
          new RuleRow(
              repair.name(),
              "NOT (" + repair.condition() + ")",
              false,
              "a repair sets "
                  + repair.assignments().stream()
                      .map(set -> Quote.name(set.column().name()) + " to " + set.value())
                      .collect(joining(", and ")),
              null));
    }
    for (Constraint constraint : entity.constraints()) {
      Action action = constraint.action();
      rules.add(
          new RuleRow(
              constraint.name(),
              constraint.implied() ? requirementOf(constraint, entity) : constraint.condition(),
              constraint.implied(),
              action == null
                  ? "Delta refuses the row"
                  : switch (action) {
                    case WARN -> "the row is kept, and counted";
                    case DROP -> "the row is dropped";
                    case QUARANTINE -> "the row is quarantined in";
                    case FAIL -> "the load fails";
                  },
              action == Action.QUARANTINE && entity.has(Companion.ERROR)
                  ? nodes.exactly(Companion.ERROR.of(entity.name()).toString()).link()
                  : null));
    }
    for (Key key : entity.keys()) {
      KeySyntax syntax = key.syntax();
      rules.add(
          new RuleRow(
              key.name(),
              syntax.kind()
                  + (syntax.kind() == KeyKind.UNIQUE ? " (" : " KEY (")
                  + Quote.names(syntax.columns().stream().map(Name::text).toList())
                  + ")"
                  + (key.target() == null ? "" : " REFERENCES " + key.target()),
              false,
              "it is reported",
              null));
    }
    for (Policy policy : entity.access().policiesOf(entity.mainTable())) {
      if (policy.masked() == null) {
        rules.add(
            new RuleRow(
                "row filter",
                policy.expression(),
                false,
                securedView == null
                    ? "the reader does not see the row"
                    : "the row is hidden only from readers of",
                securedView));
      }
    }
    return rules;
  }

  /** What {@code CONFORM} or {@code MERGE BY} asks of one column. */
  private static String requirementOf(Constraint implied, Entity entity) {
    String key = implied.columns().iterator().next();
    Column given = Column.find(entity.given(), key).orElseThrow();
    Column column = Column.find(entity.columns(), key).orElse(given);
    if (implied.name().endsWith("_converts")) {
      String format = entity.loading().formats().get(key);
      return column.name()
          + " is missing, or converts from "
          + given.type().bare().sql()
          + " to "
          + column.type().bare().sql()
          + (format == null
              ? " with nothing rounded, cut or lost"
              : " by the format " + Quote.string(format));
    }
    boolean isKey = entity.loading().mode().identifiesBy(key);
    return Stream.concat(
                Stream.of(column.name()).filter(any -> isKey || !column.nullable()),
                column.requiredFields().stream())
            .map(name -> name + " has a value")
            .collect(joining(", and "))
        + (isKey ? ", which the merge needs" : "");
  }
}
