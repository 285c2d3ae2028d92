package dev.lakespec.runner;

import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Selector;
import dev.lakespec.program.plan.RefreshRules;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.report.Pace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the runner's arguments ask it to load. {@code every} is null unless the run is continuous.
 */
record Selection(
    Set<EntityName> entities, boolean fullRefresh, boolean mayLoseData, @Nullable Duration every) {
  private static final String CONTINUOUS = "--continuous";
  private static final String EVERY = "--every=";
  private static final String CONSENT = "--allow=data-loss";

  static Selection of(List<String> arguments, Job job) {
    Dependencies graph = job.dependencies();
    List<String> selectors =
        arguments.stream()
            .filter(
                each ->
                    !List.of("--full-refresh", CONSENT, CONTINUOUS).contains(each)
                        && !each.startsWith(EVERY))
            .toList();
    Set<EntityName> entities =
        Selector.selectAll(
            selectors,
            graph,
            selector ->
                new LakeFailure(
                    "no entity matches `" + selector.text() + "`",
                    selector.text().startsWith("-")
                        ? "the options are --full-refresh, "
                            + CONSENT
                            + ", "
                            + CONTINUOUS
                            + " and "
                            + EVERY
                            + "30s"
                        : selector.hint(graph)));
    boolean fullRefresh = arguments.contains("--full-refresh");
    String every =
        arguments.stream()
            .filter(each -> each.startsWith(EVERY))
            .map(each -> each.substring(EVERY.length()))
            .findFirst()
            .orElse(null);
    if (arguments.contains(CONTINUOUS) ? fullRefresh : every != null) {
      throw new LakeFailure(
          "wrong usage", CONTINUOUS + " goes with --every, and not with --full-refresh");
    }
    if (fullRefresh
        && job.refreshes().isEmpty()
        && job.flows().stream().noneMatch(flow -> flow.sink() != null && flow.isRun())) {
      throw new LakeFailure(
          "this environment has no full refresh for the runner",
          "where it has no `connection` and is not on Databricks, use `lakespec run --full-refresh`");
    } else if (fullRefresh) {
      RefreshRules.require(
          job,
          entities,
          needs ->
              Optional.of(CONSENT).filter(flag -> !needs.isEmpty() && !arguments.contains(flag)));
    }
    return new Selection(
        entities,
        fullRefresh,
        arguments.contains(CONSENT),
        arguments.contains(CONTINUOUS) ? Pace.intervalOf(every) : null);
  }
}
