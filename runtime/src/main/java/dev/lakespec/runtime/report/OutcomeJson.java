package dev.lakespec.runtime.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a run or an audit did, as JSON. */
@Unstable
public final class OutcomeJson {
  private OutcomeJson() {}

  public static ObjectNode of(Results results) {
    ObjectNode document = Json.object();
    Optional.ofNullable(results.runId()).ifPresent(id -> document.put("run_id", id));
    ArrayNode entities = document.putArray("entities");
    for (Outcome outcome : results.entities()) {
      ObjectNode entity =
          entities
              .addObject()
              .put("name", outcome.entity().toString())
              .put("status", outcome.status().id())
              .put("rows", outcome.rows())
              .put("quarantined", outcome.quarantined())
              .put("dropped", outcome.dropped())
              .put("late", outcome.late());
      ArrayNode expectations = entity.putArray("expectations");
      for (Outcome.Count count : outcome.expectations()) {
        expectations
            .addObject()
            .put("name", count.expectation().name())
            .put("passed", count.passed())
            .put("failed", count.failed())
            .put("null", count.nulls());
      }
      ArrayNode repairs = entity.putArray("repairs");
      outcome
          .repairs()
          .forEach((name, rows) -> repairs.addObject().put("name", name).put("changed", rows));
      ArrayNode keys = entity.putArray("keys");
      outcome.keys().forEach(key -> keys.add(of(key).put("failed", key.rows())));
      outcome.notes().forEach(entity.putArray("notes")::add);
      outcome.warnings().stream()
          .map(LakeFailure::getMessage)
          .forEach(entity.putArray("warnings")::add);
      if (outcome.failure() != null) {
        entity.put("error", outcome.failure().getMessage());
      }
    }
    results.assertions().stream()
        .map(OutcomeJson::of)
        .forEach(document.putArray("assertions")::add);
    return document;
  }

  /**
   * One batch of a continuous run, as an item of {@code entities} with the time at which it ended.
   */
  public static ObjectNode ofBatch(Outcome batch, Instant end) {
    return Json.object()
        .put("time", end.toString())
        .setAll(
            (ObjectNode) of(new Results(List.of(batch), List.of(), null)).path("entities").get(0));
  }

  private static ObjectNode of(Verdict verdict) {
    ObjectNode node = Json.object().put("name", verdict.name()).put("status", verdict.state().id());
    LakeFailure problem = verdict.problem();
    return problem == null
        ? node
        : node.put("error", problem.getMessage()).set("examples", problem.rows().objects());
  }
}
