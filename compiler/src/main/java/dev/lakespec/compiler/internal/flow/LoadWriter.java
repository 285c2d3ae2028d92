package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.flow.LoadScript.Part;
import dev.lakespec.compiler.internal.flow.LoadScript.Role;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Lists;
import java.util.ArrayList;
import java.util.List;

/** Writes the load of one entity, for the targets that the runtime loads. */
final class LoadWriter {
  private final Entity entity;
  private final Placement placement;
  private final TableWrites writes;

  /** {@code replaces} is as in {@link TableWrites}. */
  LoadWriter(Entity entity, Placement placement, boolean replaces) {
    this.entity = entity;
    this.placement = placement;
    this.writes = new TableWrites(entity, placement, replaces);
  }

  LoadScript script() {
    Merge merge = entity.loading().merge();
    BoundQuery authored = BoundQuery.of(requireNonNull(entity.query()), merge, placement);
    boolean streamed = entity.kind() == Entity.Kind.STREAMED;
    boolean checked = !entity.expectations().isEmpty() || entity.has(Companion.ERROR);
    List<Part> warnings = PartitionWarnings.of(entity);
    if (!streamed && !checked) {
      // A warning must see the same rows as the write, so the query is then evaluated as a batch.
      boolean direct = warnings.isEmpty();
      return new LoadScript(
          authored.files(),
          direct ? null : authored.sql(),
          null,
          Lists.concat(
              warnings,
              List.of(
                  writes.insert(
                      entity.name(), direct ? authored.sql() : "SELECT * FROM " + LoadScript.BATCH),
                  new Part(
                      Role.COUNT, new SortedRows(entity, writes.nameOf(entity.name())).counts()))));
    }
    SortedRows rows = new SortedRows(entity, LoadScript.BATCH);
    List<Part> parts = new ArrayList<>(List.of(new Part(Role.COUNT, rows.counts())));
    // Before the guards, since an empty string may be why one of them fails.
    parts.addAll(warnings);
    for (Constraint expectation : entity.expectations()) {
      if (expectation.action() == Action.FAIL) {
        parts.add(new Part(Role.GUARD, rows.offenders(expectation), expectation.name()));
      }
    }
    parts.addAll(
        entity.isFlagged()
            ? List.of(writes.insert(entity.mainTable(), rows.flagged()))
            : sortedWrites(rows));
    if (entity.has(Companion.ERROR)) {
      parts.add(new Part(Role.SAMPLE, rows.quarantinedSample()));
    }
    return new LoadScript(
        authored.files(),
        checked ? new CheckedRows(entity).query(authored.sql()) : authored.sql(),
        streamed ? placement.checkpointOf(entity.name()) : null,
        List.copyOf(parts));
  }

  /**
   * The good rows go first. Delta may refuse them, and then no other table must hold a part of the
   * batch: the next try, under a mended spec, may sort it otherwise.
   */
  private List<Part> sortedWrites(SortedRows rows) {
    List<Part> held = new ArrayList<>();
    List<Part> parts =
        new ArrayList<>(
            entity.loading().merge() == null
                ? List.of(writes.insert(entity.name(), rows.good()))
                : new MergeWriter(entity, rows, writes).parts());
    for (Companion companion : entity.loading().companions()) {
      if (companion != Companion.EVENTS) {
        String query = companion == Companion.ERROR ? rows.quarantined() : rows.all();
        if (entity.kind() == Entity.Kind.STREAMED) {
          String view = companion == Companion.ERROR ? "rejected" : "received";
          held.add(new Part(Role.HOLD, query, view));
          query = "SELECT * FROM " + view;
        }
        parts.add(writes.insert(companion.of(entity.name()), query));
      }
    }
    return Lists.concat(held, parts);
  }
}
