package dev.lakespec.cli;

import dev.lakespec.compiler.internal.model.Dependencies;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Selector;
import dev.lakespec.compiler.internal.project.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Parameters;

/** The selectors of a command. */
final class SelectorParameters {
  @Parameters(
      paramLabel = "SELECTOR",
      description = "raw.orders, raw.*, +x (and upstream) or x+ (and downstream). Default: all.")
  List<String> selectors = new ArrayList<>();

  Set<EntityName> selected(ProjectCommand command, Deployment deployment) {
    Dependencies graph = deployment.placement().model().dependencies();
    return Selector.selectAll(
        selectors,
        graph,
        selector ->
            command.wrongUsage(
                "no entity matches `" + selector.text() + "`; " + selector.hint(graph)));
  }
}
