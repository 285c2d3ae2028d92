package dev.lakespec.compiler.internal.check;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.sql.NormalSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A load with expectations adds columns of its own, and has no identity values before it writes.
 */
final class WorkingColumnsCheck implements Check {
  private static final Set<String> WHILE_CHECKING = Set.of("_checks", "_given");

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      Query query = entity.query();
      if (query == null || query.columns().isEmpty() || entity.expectations().isEmpty()) {
        continue;
      }
      Set<String> given = Column.index(query.columns()).keySet();
      for (String name :
          Stream.concat(given.stream(), entity.columns().stream().map(Column::key))
              .distinct()
              .toList()) {
        if (WHILE_CHECKING.contains(name)
            || (entity.quarantines()
                && given.contains(name)
                && Column.find(Entity.ERROR_COLUMNS, name).isPresent())) {
          found.add(
              Code.COLUMN.at(
                  query.span(),
                  "the expectations of `" + entity.name() + "` need the column name `" + name + "`",
                  "rename the column, or leave it out with `* EXCEPT (" + name + ")`"));
        }
      }
      for (Constraint expectation : entity.expectations()) {
        for (Column column : entity.columns()) {
          if (expectation.columns().contains(column.key())
              && !given.contains(column.key())
              && needsIdentity(column, entity, given)) {
            found.add(
                Code.EXPRESSION.at(
                    expectation.span(),
                    "`" + column.name() + "` has no value until the row is written",
                    "use a CHECK for it"));
          }
        }
      }
    }
    return found;
  }

  private static boolean needsIdentity(Column column, Entity entity, Set<String> given) {
    if (column.generation() instanceof Generation.Computed computed) {
      return NormalSql.namesIn(computed.expression()).stream()
          .filter(name -> !given.contains(name))
          .flatMap(name -> Column.find(entity.columns(), name).stream())
          .anyMatch(used -> used.generation() instanceof Generation.Identity);
    }
    return column.generation() instanceof Generation.Identity;
  }
}
