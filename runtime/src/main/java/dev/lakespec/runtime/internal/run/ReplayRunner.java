package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.upkeep.Replay;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.engine.Replayer;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes quarantined rows through today's repairs, conversions and expectations, one entity after
 * another.
 */
public final class ReplayRunner {
  private final Engine engine;
  private final Replayer replayer;
  private final String folder;
  private final Progress progress;

  /** The engine must have a {@link Replayer}. */
  public ReplayRunner(Engine engine, LakeAddress address, Progress progress) {
    this.engine = engine;
    this.replayer = engine.replayer().orElseThrow();
    this.folder = folderOf(address);
    this.progress = progress;
  }

  /** Where a replay is saved until it has ended. */
  public static String folderOf(LakeAddress address) {
    return address.replayFolder();
  }

  /** Finishes the replay that was interrupted, if one was. */
  public void finish() {
    replayer.replaySteps(folder).forEach(Runnable::run);
  }

  /** {@code id} is null for a dry run, which counts the rows and changes nothing. */
  public Results run(List<Replay> replays, Job job, Plan applied, @Nullable String id) {
    Map<EntityName, Flow> flows = job.flows().stream().collect(toMap(Flow::entity, flow -> flow));
    List<Outcome> outcomes = new ArrayList<>();
    for (Replay replay : replays) {
      progress.starting("replaying " + replay.entity(), outcomes.size(), replays.size());
      Flow flow = requireNonNull(flows.get(replay.entity()));
      EntityLoad load =
          new EntityLoad(
              flow, requireNonNull(flow.load()), null, false, new NoticeList(flow, WayBack.NONE));
      try {
        if (!engine.execute(replay.anyRow()).isEmpty()) {
          requireReplayable(replay, applied);
          if (id != null) {
            recordPersonalData(flow, replay, job);
          }
          replayer.prepare(
              replay,
              String.valueOf(id),
              id == null ? null : folder,
              batch -> load.run(replay.operations(), batch));
          if (id != null) {
            finish();
          }
        }
        outcomes.add(load.outcome(0, null));
      } catch (LakeFailure failure) {
        outcomes.add(Outcome.withoutRows(flow, Outcome.Status.FAILED, List.of(), failure));
        // The folder holds one replay at a time.
        if (id != null && !replayer.replaySteps(folder).isEmpty()) {
          break;
        }
      }
    }
    return new Results(List.copyOf(outcomes), List.of(), null, id);
  }

  private void requireReplayable(Replay replay, Plan applied) {
    String reason = applied.refresh().get(replay.target());
    if (replay.refusal() != null) {
      throw replay.refusal();
    } else if (reason != null) {
      throw LakeFailure.needsRefresh(replay.entity(), reason);
    } else if (applied.from().tables().stream()
        .anyMatch(
            table -> table.name().equals(replay.target()) && engine.hasHalfWrittenBatch(table))) {
      throw new LakeFailure(
          "a run has written its last batch to only some of its tables",
          "finish that batch with `lakespec run " + replay.entity() + "` first");
    }
    replayer
        .columnAddedLater(replay)
        .ifPresent(
            column -> {
              throw Replay.lacking(
                  replay.entity(),
                  "its error table lacks the values of `"
                      + column
                      + "`, since rows were quarantined before the query gave that column");
            });
  }

  /** The rows bring along the personal data that they had in quarantine. */
  private void recordPersonalData(Flow flow, Replay replay, Job job) {
    PersonalMemory quarantined =
        PersonalMemory.read(engine.propertiesOf(replay.table())).withoutOlderFiles();
    flow.stored()
        .forEach(
            table ->
                List.of(quarantined, job.records().personalIn(table))
                    .forEach(memory -> new PersonalRecords(engine).add(table, memory)));
  }
}
