package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Loading;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks the columns of a load that has repairs, expectations or companion tables. Such a load adds
 * working columns, whose names the entity may not use. Its expectations and its merge also cannot
 * use an identity column, which gets its value only when the row is written.
 */
public final class WorkingColumnsCheck implements Check {
  private static final Set<String> WHILE_CHECKING = Set.of("_checks", "_fate", Loading.GIVEN);
  private static final Set<String> WHILE_MERGING =
      Set.of(Merge.DELETES.key(), "_new", "_rank", "_tied", "_starts", "_ends", "_since", "_gone");

  /** The columns of an entity's query that have names which its checks or its merge need. */
  public static List<String> clashesIn(Entity entity) {
    return entity.given().stream()
        .map(Column::key)
        .filter(
            name ->
                (!entity.expectations().isEmpty() && WHILE_CHECKING.contains(name))
                    || (entity.loading().mode() instanceof Merge && WHILE_MERGING.contains(name)))
        .toList();
  }

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      Query query = entity.query();
      if (query == null
          || query.columns().isEmpty()
          || !entity.kind().isLoaded()
          || (entity.expectations().isEmpty()
              && entity.loading().companions().isEmpty()
              && entity.loading().repairs().isEmpty())) {
        continue;
      }
      Set<String> given = Column.index(query.columns()).keySet();
      for (String name :
          Stream.concat(given.stream(), entity.columns().stream().map(Column::key))
              .distinct()
              .toList()) {
        if (WHILE_CHECKING.contains(name)
            || entity.loading().repairs().stream()
                .anyMatch(
                    repair ->
                        List.of(Repair.ORIGINAL, Repair.CHANGES, repair.flag()).contains(name))
            || (entity.loading().mode() instanceof Merge && WHILE_MERGING.contains(name))
            || (entity.isFlagged() && name.equals(Entity.FLAG.key()))
            || (entity.has(Companion.ERROR)
                && Column.find(Entity.ERROR_COLUMNS, name).isPresent())) {
          found.add(
              Code.COLUMN.at(
                  query.span(),
                  "the load of `" + entity.name() + "` needs the column name `" + name + "`",
                  "rename the column, or leave it out with `* EXCEPT (" + name + ")`"));
        }
      }
      Map<Span, Set<String>> uses = new LinkedHashMap<>();
      entity.expectations().forEach(each -> uses.put(each.span(), each.columns()));
      if (entity.loading().mode() instanceof Merge merge) {
        uses.put(merge.span(), merge.uses());
      }
      for (Column column : Column.except(entity.columns(), query.columns())) {
        uses.forEach(
            (span, used) -> {
              if (used.contains(column.key()) && needsIdentity(column, entity, given)) {
                found.add(
                    Code.EXPRESSION.at(
                        span,
                        "`" + column.name() + "` has no value until the row is written",
                        "use a CHECK for it"));
              }
            });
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
