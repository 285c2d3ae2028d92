package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.diff.Differ;
import dev.lakespec.compiler.internal.diff.Refusal;
import java.util.List;

/** The steps from one catalog to another. With any refusal, none of them may run. */
public record Plan(List<Step> steps, List<Refusal> refusals) {
  public static Plan between(Catalog from, Catalog to, String lake) {
    Differ.Diff diff = Differ.diff(from, to, lake);
    Planner planner = new Planner();
    return new Plan(
        diff.changes().stream().flatMap(change -> change.accept(planner).stream()).toList(),
        diff.refusals());
  }
}
