package dev.lakespec.runtime.internal.run;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Who may be loaded again from the start. */
public final class RefreshRules {
  private RefreshRules() {}

  /** Fails unless every streamed entity among {@code selected} may lose its rows. */
  public static void require(
      Job job,
      Set<EntityName> selected,
      Function<List<Consent.Need>, Optional<String>> lackingConsent) {
    List<Consent.Need> needs = new ArrayList<>();
    for (Flow flow : job.flows()) {
      if (flow.kind() == Entity.Kind.STREAMED && flow.isRun() && selected.contains(flow.entity())) {
        if (!job.refreshes().containsKey(flow.entity())) {
          throw new LakeFailure(
              flow.entity()
                  + " refuses a full refresh: its `"
                  + FullRefresh.RESET_ALLOWED
                  + "` is false",
              "select only the other entities, or remove that property");
        }
        needs.add(new Consent.Need(Consent.DATA_LOSS, flow.stored().get(0)));
      }
    }
    lackingConsent
        .apply(needs)
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "a full refresh discards the rows of streamed entities, and keeps only what their sources still have; nothing was changed",
                  "if that is what you want, add " + flag);
            });
  }
}
