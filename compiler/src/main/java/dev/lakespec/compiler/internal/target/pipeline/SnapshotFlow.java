package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.load.rows.RowPipeline;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The flow of an entity with {@code SNAPSHOT BY}. It is in Python, since only there can a flow ask
 * for one snapshot after another.
 */
final class SnapshotFlow {
  private SnapshotFlow() {}

  static String of(Entity entity, Merge merge, Placement placement) {
    String rows =
        RowPipeline.of(entity)
            .query(ReadFiles.bind(requireNonNull(entity.query()), true, placement));
    Map<String, String> values =
        Map.of(
            "TARGET", PythonText.string(placement.nameOf(entity.name()).sql()),
            "KEYS", PythonText.list(Column.names(merge.keys())),
            "SNAPSHOT", PythonText.string(merge.sequence().get(0).name()),
            "COLUMNS", PythonText.list(Column.names(entity.written())),
            "TRACKED", PythonText.list(Column.names(merge.trackedOrKeys())),
            "MUST_HOLD",
                PythonText.list(
                    entity.expectations().stream()
                        .filter(each -> each.action() == Action.FAIL)
                        .map(Constraint::name)
                        .toList()),
            "ROWS", PythonText.lines(rows));
    return PythonText.filled("snapshots.py", values);
  }

  /** Refuses what the flow cannot do. */
  static List<Diagnostic> check(Entity entity, Model model, Environment environment) {
    String start = "in the environment `" + environment.name() + "` ";
    List<Diagnostic> found = new ArrayList<>();
    entity.expectations().stream()
        .filter(each -> each.action() == Action.QUARANTINE || each.action() == Action.DROP)
        .findFirst()
        .ifPresent(
            rule ->
                found.add(
                    Code.TARGET.at(
                        rule.span(),
                        start
                            + "a row that is left out of a snapshot deletes its key, so SNAPSHOT BY takes no QUARANTINE or DROP ROW",
                        "write ON VIOLATION FAIL UPDATE, or use the target `databricks`")));
    entity.reads().stream()
        .filter(read -> model.entityBehind(read).filter(environment::isInPipeline).isPresent())
        .forEach(
            read ->
                found.add(
                    Code.TARGET.at(
                        read.span(),
                        start
                            + "snapshots cannot come from `"
                            + read.relation()
                            + "`, which the same pipeline loads",
                        "read a file set, a table with no query or an EXTERNAL table; or use the target `databricks`")));
    return found;
  }
}
