package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import java.util.List;
import java.util.Map;

/** Loads entities, and records what it loaded. */
public final class Runner {
  private final Loader engine;
  private final Job job;
  private final WayBack wayBack;
  private final Progress progress;

  /**
   * For each table that needs a full refresh: why its stream cannot continue from its checkpoint.
   */
  private final Map<ObjectName, String> refreshReasons;

  public Runner(
      Loader engine,
      Job job,
      Map<ObjectName, String> refreshReasons,
      WayBack wayBack,
      Progress progress) {
    this.wayBack = wayBack;
    this.engine = engine;
    this.job = job;
    this.refreshReasons = refreshReasons;
    this.progress = progress;
  }

  /** Loads the selected entities, as the run with this id. */
  public Results run(Request request, String id) {
    RunRecorder recorder = recorder(id);
    // A full refresh also commits to the tables of its readers, which two entities may share.
    int atOnce = request.fullRefresh() ? 1 : engine.entitiesAtOnce();
    return recorder.record(pass(request, Round.ONLY, atOnce), request.selected());
  }

  RunRecorder recorder(String id) {
    return new RunRecorder(engine, job, id);
  }

  /**
   * Fails if the request is for a full refresh that would need records which a topic no longer has.
   * Call this before anything is changed.
   */
  public void requireRefreshable(Request request) {
    for (Flow flow : job.flows()) {
      if (request.fullRefresh() && request.selected().contains(flow.entity())) {
        try {
          engine.sources().ifPresent(sources -> sources.requireRefreshable(flow));
        } catch (LakeFailure refused) {
          throw refused.in(
              "the full refresh of " + flow.entity() + " is refused, and nothing was changed");
        }
      }
    }
  }

  /** Loads the selected entities, and records nothing. */
  Results pass(Request request, Round round, int atOnce) {
    Pass.Work work =
        new Pass.Work() {
          @Override
          public Outcome on(Flow flow, Loader lane) {
            if (flow.isCheckedView()) {
              return new Auditor(lane, progress).expectationsOf(flow);
            }
            return flow.load() == null
                ? copy(flow, round, lane)
                : load(
                    flow,
                    request.fullRefresh() ? EntityLoad.Scope.ALL : EntityLoad.Scope.CHANGES,
                    request.mayLoseData().test(flow.mainObject()),
                    round,
                    lane);
          }

          @Override
          public void note(Flow flow, Loader lane) {
            recordIncomingPersonalData(flow, lane);
          }
        };
    return new Pass(engine, job, request.selected(), round, progress, work).run(atOnce);
  }

  /** Recomputes one entity whole for an erasure, and checks no key or assertion. */
  public Outcome recompute(Flow flow) {
    return load(flow, EntityLoad.Scope.ERASURE, false, Round.ONLY, engine);
  }

  private Outcome copy(Flow flow, Round round, Loader lane) {
    FileCopy copy = requireNonNull(flow.copy());
    NoticeList notices = new NoticeList(flow, wayBack);
    try {
      int files = lane.sources().orElseThrow().copy(copy, notices);
      if (files > 0) {
        notices.note("copied " + Display.count(files, "file") + " from " + copy.source());
        round.wrote(Outcome.withoutRows(flow, Outcome.Status.OK, notices.notes(), null));
      }
      return Outcome.withoutRows(flow, Outcome.Status.OK, notices.notes(), null);
    } catch (LakeFailure failure) {
      return Outcome.withoutRows(flow, Outcome.Status.FAILED, notices.notes(), failure);
    }
  }

  private Outcome load(
      Flow flow, EntityLoad.Scope scope, boolean mayLoseData, Round round, Loader lane) {
    boolean refreshes = scope == EntityLoad.Scope.ALL && flow.streams();
    String reason = refreshReasons.get(flow.mainObject());
    try {
      if (reason != null && !refreshes) {
        throw LakeFailure.needsRefresh(flow.entity(), reason);
      }
      recordIncomingPersonalData(flow, lane);
      Outcome outcome =
          new EntityLoad(
                  flow,
                  requireNonNull(flow.load()),
                  !refreshes
                      ? null
                      : flow.sink() != null
                          ? FullRefresh.OF_SINK
                          : requireNonNull(job.refreshes().get(flow.entity())),
                  mayLoseData,
                  new NoticeList(flow, wayBack))
              .on(lane, scope, round);
      // Update the record of personal data once all rows are replaced. A job without records does
      // not know what the new rows hold, so it leaves the record alone.
      if (outcome.failure() == null
          && (refreshes || flow.kind() == EntityKind.RECOMPUTED)
          && !job.records().equals(Records.NONE)) {
        flow.stored()
            .forEach(
                table -> new PersonalRecords(lane).replace(table, job.records().personalIn(table)));
      }
      return outcome;
    } catch (LakeFailure failure) {
      return Outcome.withoutRows(flow, Outcome.Status.FAILED, List.of(), failure);
    }
  }

  private void recordIncomingPersonalData(Flow flow, Loader lane) {
    flow.stored()
        .forEach(table -> new PersonalRecords(lane).add(table, job.records().personalIn(table)));
  }
}
