package dev.lakespec.compiler.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Refuses to change tables while a run has written a batch to only some of them. The rest of the
 * batch is saved in the checkpoint with the old columns, so only a run of the old spec can write
 * it.
 */
final class UnfinishedBatches {
  private UnfinishedBatches() {}

  /**
   * Finds the entities that must be run first.
   *
   * @param disrupted the tables whose readers cannot read a batch again after the plan
   * @param refreshed the tables that are loaded again from the start in any case
   */
  static List<Refusal> refusals(
      Differ.Diff diff,
      Placement placement,
      Set<ObjectName> disrupted,
      Set<ObjectName> refreshed,
      Plan.Facts facts) {
    Set<EntityName> changed = new HashSet<>();
    for (Change change : diff.changes()) {
      if (change instanceof Change.Reshape reshape
          && reshape.changes().stream().anyMatch(UnfinishedBatches::changesColumns)) {
        changed.add(placement.ownerOf(reshape.to().name()));
      } else if (change instanceof Change.ChangeLoad load
          && load.set().containsKey(Marks.EARLIER_FLOWS)) {
        changed.add(placement.ownerOf(load.table().name()));
      } else if (change instanceof Change.CreateTable create) {
        changed.add(placement.ownerOf(create.table().name()));
      } else if (change instanceof Change.DropTable drop && drop.harmless() == null) {
        EntityName table = placement.naming().entityNameOf(drop.table().name());
        Companion.bySuffix(table.name())
            .ifPresent(companion -> changed.add(companion.ownerOf(table)));
      }
    }
    List<Refusal> refusals = new ArrayList<>();
    diff.earlier()
        .forEach(
            (name, table) -> {
              List<String> sources = StreamState.sourcesOf(table);
              EntityName entity = placement.ownerOf(name);
              EntityName oldName = placement.ownerOf(table.name());
              if (!sources.isEmpty()
                  && !refreshed.contains(name)
                  && !isNoLongerStreamed(entity, placement)
                  && (changed.contains(entity)
                      || changed.contains(oldName)
                      || disrupted.stream().map(ObjectName::toString).anyMatch(sources::contains))
                  && facts.hasHalfWrittenBatch(table)) {
                refusals.add(
                    new Refusal(
                        name,
                        "a run stopped in the middle of a batch, which must be finished before its tables change",
                        "run first: put the spec back as it was, run `lakespec run "
                            + oldName
                            + "`, and then make this edit again",
                        true));
              }
            });
    return refusals;
  }

  private static boolean isNoLongerStreamed(EntityName name, Placement placement) {
    return requireNonNull(placement.model().entities().get(name)).kind() != EntityKind.STREAMED;
  }

  private static boolean changesColumns(TableChange change) {
    return change instanceof TableChange.AddColumn
        || change instanceof TableChange.DropColumn
        || change instanceof TableChange.RenameColumn
        || change instanceof TableChange.Retype
        || change instanceof TableChange.MoveColumn
        || change instanceof TableChange.SetGeneration;
  }
}
