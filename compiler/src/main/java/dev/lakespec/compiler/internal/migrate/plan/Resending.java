package dev.lakespec.compiler.internal.migrate.plan;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.load.Flows;
import dev.lakespec.compiler.internal.migrate.reshape.Disruption;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Warns of the sinks that a plan would make send their rows again. */
public final class Resending {
  private Resending() {}

  /** {@code refreshed} are the tables that need a full refresh after the plan. */
  public static List<String> notes(
      Placement placement, Set<ObjectName> refreshed, Map<ObjectName, Disruption> disruptions) {
    Set<EntityName> reloaded = refreshed.stream().map(placement::ownerOf).collect(toSet());
    List<String> notes = new ArrayList<>();
    for (Entity sink : placement.model().sinks()) {
      String again = "sends all rows to " + placement.endpointOf(sink).orElseThrow() + " again";
      for (ObjectName source : Flows.streamedTablesOf(sink, placement)) {
        Disruption disruption = disruptions.get(source);
        if (reloaded.contains(placement.ownerOf(source))
            || disruption == Disruption.CHANGES_ROWS
            || disruption == Disruption.REPLACES) {
          notes.add(
              sink.name()
                  + " streams from "
                  + source
                  + ", whose rows are replaced, so it needs a full refresh, which "
                  + again);
        } else if (needsCatchingUp(disruption)) {
          notes.add(
              sink.name()
                  + " must have sent all rows of "
                  + source
                  + " before this plan is applied, or `apply` refuses it");
        }
      }
    }
    return notes;
  }

  /**
   * Refuses to change the shape of a table under a sink that is behind, which could then only send
   * everything again.
   */
  static List<Refusal> refusals(
      Placement placement,
      Map<ObjectName, Table> earlier,
      Map<ObjectName, Disruption> disruptions,
      Plan.Facts facts) {
    List<Refusal> refusals = new ArrayList<>();
    for (Entity sink : placement.model().sinks()) {
      for (ObjectName source : Flows.streamedTablesOf(sink, placement)) {
        Table table = earlier.get(source);
        if (table != null
            && needsCatchingUp(disruptions.get(source))
            && facts.hasUnsentRows(placement.checkpointOf(sink.name()), table)) {
          refusals.add(
              new Refusal(
                  source,
                  "it would change shape while " + sink.name() + " has not sent all its rows",
                  "take the edit back, run `lakespec run "
                      + sink.name()
                      + "`, and make the edit again"));
        }
      }
    }
    return refusals;
  }

  private static boolean needsCatchingUp(@Nullable Disruption disruption) {
    return disruption != null
        && disruption != Disruption.STRANDS_CHECKPOINT
        && disruption != Disruption.CHANGES_ROWS
        && disruption != Disruption.REPLACES;
  }
}
