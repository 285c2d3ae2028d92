package dev.lakespec.program.plan;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Decides whether the selected entities may be loaded again from the start. */
@Unstable
public final class RefreshRules {
  private RefreshRules() {}

  /**
   * Fails unless every streamed entity in {@code selected} allows a full refresh and has consent to
   * lose its rows. The job must also contain the full refreshes of the streams that read those
   * entities.
   */
  public static void require(
      Job job,
      Set<EntityName> selected,
      Function<List<Consent.Need>, Optional<String>> lackingConsent) {
    List<Consent.Need> needs = new ArrayList<>();
    List<String> sinks = new ArrayList<>();
    for (Flow flow : job.flows()) {
      if (flow.kind() == EntityKind.STREAMED && flow.isRun() && selected.contains(flow.entity())) {
        if (!job.refreshes().containsKey(flow.entity())) {
          throw new LakeFailure(
              flow.entity()
                  + " refuses a full refresh: its `"
                  + FullRefresh.RESET_ALLOWED
                  + "` is false",
              "select only the other entities, or remove that property");
        }
        requireRefreshableReaders(job, flow);
        needs.add(new Consent.Need(Consent.DATA_LOSS, flow.mainObject()));
      } else if (flow.sink() != null && flow.isRun() && selected.contains(flow.entity())) {
        sinks.add(flow.entity().toString());
        needs.add(new Consent.Need(Consent.DATA_LOSS, flow.mainObject()));
      }
    }
    lackingConsent
        .apply(needs)
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "a full refresh discards the rows of streamed entities, and keeps only what their sources still have"
                      + (sinks.isEmpty()
                          ? ""
                          : ", and " + String.join(", ", sinks) + " would send all rows again")
                      + "; nothing was changed",
                  "if that is what you want, add " + flag);
            });
  }

  /**
   * Fails if a stream downstream of {@code refreshed} refuses a full refresh. A stream that reads a
   * refreshed table cannot load again until it is refreshed too.
   */
  private static void requireRefreshableReaders(Job job, Flow refreshed) {
    Set<ObjectName> replaced = new HashSet<>(refreshed.stored());
    for (Flow reader : job.flows()) {
      if (reader.isRun()
          && reader.sink() == null
          && !Collections.disjoint(reader.streamedTables(), replaced)) {
        if (!job.refreshes().containsKey(reader.entity())) {
          throw new LakeFailure(
              "after a full refresh of "
                  + refreshed.entity()
                  + ", "
                  + reader.entity()
                  + " would need one too, and its `"
                  + FullRefresh.RESET_ALLOWED
                  + "` is false; nothing was changed",
              "leave "
                  + refreshed.entity()
                  + " out, or remove that property from "
                  + reader.entity());
        }
        replaced.addAll(reader.stored());
      }
    }
  }
}
