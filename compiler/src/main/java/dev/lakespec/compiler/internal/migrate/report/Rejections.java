package dev.lakespec.compiler.internal.migrate.report;

import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.reshape.RowMapping;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;

/** Writes the query that counts the stored rows which a new or edited expectation would reject. */
public final class Rejections {
  private Rejections() {}

  /**
   * The query reads the lake as it is before the plan. Returns empty if the changed rule is not an
   * expectation, uses a column that is not stored, or belongs to a new table.
   */
  public static Optional<String> query(RuleChange change, Plan plan, Placement placement) {
    Entity entity =
        change.object().equals(LoadRules.ASSERTIONS)
            ? null
            : placement.model().entities().get(EntityName.parse(change.object()));
    if (entity == null) {
      return Optional.empty();
    }
    ObjectName name = placement.nameOf(entity.mainTable());
    Set<String> stored = Column.index(entity.columns()).keySet();
    return entity.expectations().stream()
        .filter(
            each ->
                SpecRules.nameOf(each).equals(change.rule()) && stored.containsAll(each.columns()))
        .findFirst()
        .flatMap(
            expectation ->
                rowsOf(name, plan)
                    .map(
                        rows ->
                            "SELECT count(*)\nFROM "
                                + rows
                                + "\nWHERE "
                                + (entity.isFlagged() ? Entity.FLAG.name() + " = 0 AND " : "")
                                + "("
                                + expectation.condition()
                                + ") IS NOT TRUE"));
  }

  /** The stored rows, in the shape that the plan gives them. */
  private static Optional<String> rowsOf(ObjectName name, Plan plan) {
    Table earlier = Differ.earlier(plan.from(), plan.to()).get(name);
    return plan.to().tables().stream()
        .filter(table -> table.name().equals(name))
        .findFirst()
        .map(
            wanted ->
                earlier == null
                    ? null
                    : new RowMapping(earlier, wanted, earlier.source(), false, new ArrayList<>())
                        .inNewShape());
  }
}
