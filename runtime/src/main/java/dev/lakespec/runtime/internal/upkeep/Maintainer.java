package dev.lakespec.runtime.internal.upkeep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.upkeep.Maintenance;
import dev.lakespec.program.upkeep.PartitionAdvice;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.clone.KnownClones;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.report.Maintained;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Compacts, analyzes and vacuums tables. A failure on one table does not stop work on the others.
 */
public final class Maintainer {
  private final History history;
  private final Engine engine;
  private final Plan applied;
  private final Job job;
  private final KnownClones clones;
  private final Progress progress;

  public Maintainer(LiveLake lake) {
    this.history = lake.history();
    this.engine = lake.engine();
    this.applied = lake.requireApplied();
    this.job = lake.program().job(Set.of());
    this.progress = lake.progress();
    this.clones = new KnownClones(engine, lake.program().address(), applied.from());
  }

  /** {@code warn} hears of the clones that need a table's files, before any file is deleted. */
  public List<Maintained> run(List<Maintenance> tables, boolean dryRun, Consumer<String> warn) {
    tables.forEach(
        table ->
            clones
                .warningsOf(table.table())
                .forEach(warning -> warn.accept(table.table() + ": " + warning)));
    List<Maintained> results = new ArrayList<>();
    for (Maintenance table : tables) {
      progress.starting(
          (dryRun ? "measuring " : "maintaining ") + table.table(), results.size(), tables.size());
      results.add(run(table, dryRun));
    }
    if (!dryRun) {
      history.forgetOld(applied.to().tables());
    }
    return results;
  }

  private Maintained run(Maintenance table, boolean dryRun) {
    Maintained.Size before = null;
    Maintained.Size after = null;
    List<String> notes = new ArrayList<>();
    try {
      before = size(table);
      // A JDBC connection cannot read a checkpoint. There, only the retention period keeps VACUUM
      // from deleting files that a stream has not read.
      List<EntityName> behind =
          engine.sources().isPresent()
              ? Streams.behind(table.table(), job, applied, engine)
              : List.of();
      if (!behind.isEmpty()) {
        notes.add(
            "VACUUM waits until "
                + behind.get(0)
                + " has read its rows; run `lakespec run "
                + behind.get(0)
                + "` first");
      }
      if (!dryRun) {
        (behind.isEmpty() ? table.statements() : table.compaction()).forEach(engine::execute);
        after = size(table);
      }
      PartitionAdvice partitions = table.partitions();
      if (partitions != null) {
        partitions
            .advice(
                engine.execute(partitions.sql()).values().get(0).stream()
                    .map(JsonNode::asLong)
                    .toList())
            .ifPresent(notes::add);
      }
      return new Maintained(table, before, after, notes, null);
    } catch (LakeFailure failure) {
      return new Maintained(table, before, after, notes, failure.in(table.table().toString()));
    }
  }

  private Maintained.Size size(Maintenance table) {
    Rows detail = engine.execute(table.detail());
    List<JsonNode> row = detail.values().get(0);
    return new Maintained.Size(
        row.get(detail.columns().indexOf("numFiles")).asLong(),
        row.get(detail.columns().indexOf("sizeInBytes")).asLong());
  }
}
