package dev.lakespec.runtime.internal.upkeep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.upkeep.Maintenance;
import dev.lakespec.compiler.internal.upkeep.PartitionAdvice;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.engine.Rows;
import dev.lakespec.runtime.internal.lake.OpenLake;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compacts, analyzes and vacuums tables. A failure on one does not stop the others. */
public final class Maintainer {
  private final Engine engine;
  private final Deployment deployment;
  private final Plan applied;
  private final Job job;
  private final Progress progress;

  /** The files that a table's current version has. */
  public record Size(long files, long bytes) {}

  /** {@code after} is null in a dry run, and both sizes may be after a failure. */
  public record Result(
      Maintenance maintenance,
      @Nullable Size before,
      @Nullable Size after,
      List<String> notes,
      @Nullable LakeFailure failure) {}

  public Maintainer(OpenLake lake, Deployment deployment, Progress progress) {
    this.engine = lake.engine();
    this.deployment = deployment;
    this.applied = lake.requireApplied(deployment);
    this.job = deployment.job(Set.of());
    this.progress = progress;
  }

  public List<Result> run(List<Maintenance> tables, boolean dryRun) {
    List<Result> results = new ArrayList<>();
    for (Maintenance table : tables) {
      progress.starting(
          (dryRun ? "measuring " : "maintaining ") + table.table(), results.size(), tables.size());
      results.add(run(table, dryRun));
    }
    return results;
  }

  private Result run(Maintenance table, boolean dryRun) {
    Size before = null;
    Size after = null;
    List<String> notes = new ArrayList<>();
    try {
      before = size(table);
      // A connection cannot see a checkpoint; there, only the retention protects a stream.
      List<EntityName> behind =
          deployment.environment().hasOwnSession()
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
        table.statements().stream()
            .filter(sql -> behind.isEmpty() || !sql.equals(table.vacuum()))
            .forEach(engine::execute);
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
      return new Result(table, before, after, notes, null);
    } catch (LakeFailure failure) {
      return new Result(table, before, after, notes, failure.in(table.table().toString()));
    }
  }

  private Size size(Maintenance table) {
    Rows detail = engine.execute(table.detail());
    List<JsonNode> row = detail.values().get(0);
    return new Size(
        row.get(detail.columns().indexOf("numFiles")).asLong(),
        row.get(detail.columns().indexOf("sizeInBytes")).asLong());
  }
}
