package dev.lakespec.runner;

import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Selector;
import dev.lakespec.program.plan.RefreshRules;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the runner's arguments ask it to load. */
record Selection(Set<EntityName> entities, boolean fullRefresh, boolean mayLoseData) {
  private static final String CONSENT = "--allow=data-loss";

  static Selection of(List<String> arguments, Job job) {
    Dependencies graph = job.dependencies();
    List<String> selectors =
        arguments.stream()
            .filter(each -> !each.equals("--full-refresh") && !each.equals(CONSENT))
            .toList();
    Set<EntityName> entities =
        Selector.selectAll(
            selectors,
            graph,
            selector ->
                new LakeFailure(
                    "no entity matches `" + selector.text() + "`",
                    selector.text().startsWith("-")
                        ? "the options are --full-refresh and " + CONSENT
                        : selector.hint(graph)));
    boolean fullRefresh = arguments.contains("--full-refresh");
    if (fullRefresh && job.refreshes().isEmpty()) {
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
    return new Selection(entities, fullRefresh, arguments.contains(CONSENT));
  }
}
