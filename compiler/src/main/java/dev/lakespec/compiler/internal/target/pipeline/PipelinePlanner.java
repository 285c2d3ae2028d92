package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.migrate.plan.PlanBuilder;
import dev.lakespec.compiler.internal.migrate.reshape.Alterations;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an edit does to the datasets of a DLT pipeline. The pipeline makes these changes itself, so
 * the steps have no SQL; they tell a reviewer what to expect, and which tables need a full refresh.
 */
public final class PipelinePlanner {
  private static final String DISCARDS =
      "; a full refresh discards its rows, and keeps only what its sources still have";

  private final List<Step> steps = new ArrayList<>();
  private final Map<ObjectName, String> refresh = new LinkedHashMap<>();

  private PipelinePlanner() {}

  /**
   * Extends the plan for the tables outside the pipeline with the changes from one {@link
   * PipelineCatalog} to another.
   */
  static Plan extend(
      PlanBuilder.Result planned, Catalog from, Catalog to, List<Refusal> leaks, String lake) {
    Plan plain = planned.plan();
    PipelinePlanner planner = new PipelinePlanner();
    Differ.Diff diff = Differ.diff(from, to, lake, Set.of());
    diff.changes().forEach(planner::take);
    for (Table table : to.tables()) {
      for (String source : StreamState.sourcesOf(table)) {
        if (diff.earlier().containsKey(table.name())
            && planner.refresh.keySet().stream().anyMatch(name -> name.toString().equals(source))) {
          planner.needsRefresh(
              table, "it streams from " + source + ", once that has been refreshed");
        } else if (diff.earlier().containsKey(table.name())
            && planned.disruptions().keySet().stream()
                .anyMatch(name -> name.toString().equals(source))) {
          planner.needsRefresh(
              table, "it streams from " + source + ", whose stored rows or columns change");
        }
      }
    }
    List<Refusal> refusals =
        new ArrayList<>(Lists.concat(plain.refusals(), leaks).stream().distinct().toList());
    refusals.addAll(diff.refusals());
    Set<ObjectName> stored = plain.from().tables().stream().map(Table::name).collect(toSet());
    Set<ObjectName> wanted = plain.to().tables().stream().map(Table::name).collect(toSet());
    Stream.concat(
            to.tables().stream().map(Table::name).filter(stored::contains),
            from.tables().stream().map(Table::name).filter(wanted::contains))
        .forEach(
            name ->
                refusals.add(
                    new Refusal(
                        name,
                        "a table cannot move into or out of a pipeline",
                        "give the new entity another name, and load it from the old one")));
    return new Plan(
        Lists.concat(plain.steps(), planner.steps),
        refusals,
        planner.refresh,
        plain.notes(),
        plain.remembered(),
        plain.from(),
        plain.to());
  }

  private void take(Change change) {
    if (change instanceof Change.CreateTable create) {
      add(
          create.table().name(),
          Step.Kind.CREATE,
          "the pipeline creates a " + kindOf(create.table()),
          List.of());
    } else if (change instanceof Change.CreateView create) {
      add(create.view().name(), Step.Kind.CREATE, "the pipeline creates a view", List.of());
    } else if (change instanceof Change.ReplaceView replace) {
      add(replace.to().name(), Step.Kind.ALTER, "the pipeline replaces the view", List.of());
    } else if (change instanceof Change.DropView drop) {
      add(
          drop.view().name(),
          Step.Kind.DROP,
          "the view leaves the pipeline",
          List.of(Risk.BREAKS_READERS));
    } else if (change instanceof Change.DropTable drop) {
      add(
          drop.table().name(),
          Step.Kind.DROP,
          "the "
              + kindOf(drop.table())
              + " leaves the pipeline, which stops updating it or drops it",
          List.of(Risk.DATA_LOSS, Risk.BREAKS_READERS));
    } else if (change instanceof Change.RenameTable rename) {
      renamed(rename.table(), rename.to());
    } else if (change instanceof Change.Relocate move) {
      renamed(move.table(), move.name());
    } else if (change instanceof Change.ChangeLoad load) {
      changeLoad(load);
    } else if (change instanceof Change.Reshape reshape) {
      reshape(reshape);
    }
  }

  private void renamed(Table table, ObjectName name) {
    add(
        name,
        Step.Kind.CREATE,
        "a pipeline renames nothing, so this starts empty, and "
            + table.name()
            + " leaves the pipeline",
        List.of(Risk.BREAKS_READERS));
    needsRefresh(table.at(name, null), "it was " + table.name());
  }

  private void changeLoad(Change.ChangeLoad change) {
    Table after = change.table().with(change.set(), change.removed());
    if (change.set().containsKey(Marks.LOAD)) {
      add(
          after.name(),
          Step.Kind.DROP,
          "a "
              + kindOf(change.table())
              + " becomes a "
              + kindOf(after)
              + " only if you drop it first",
          List.of(Risk.DATA_LOSS));
      refresh.put(after.name(), "it changes its kind" + DISCARDS);
    } else if (change.set().containsKey(Marks.REFRESH)) {
      needsRefresh(after, change.set().get(Marks.REFRESH));
    } else {
      FlowState.describeChanges(change.table(), after)
          .forEach(summary -> add(after.name(), Step.Kind.ALTER, summary, List.of()));
    }
  }

  private void reshape(Change.Reshape change) {
    Alterations alterations = new Alterations(change.from(), change.to(), change.changes(), false);
    for (TableChange each : change.changes()) {
      Alterations.Way way = each.accept(alterations);
      if ((each instanceof TableChange.DropCheck check && check.comesBack())
          || (each instanceof TableChange.Cluster cluster
              && cluster.to().isEmpty()
              && !change.to().clusterBy().isEmpty())) {
        continue;
      }
      add(
          change.to().name(),
          Step.Kind.ALTER,
          way.summary(),
          way.risks().stream().filter(risk -> risk == Risk.BREAKS_READERS).toList());
      boolean filled =
          each instanceof TableChange.AddColumn add
              && (!add.column().nullable()
                  || change.to().hints().columns().backfills().containsKey(add.column().key()));
      if (filled
          || each instanceof TableChange.DropColumn
          || each instanceof TableChange.RenameColumn
          || each instanceof TableChange.Retype
          || each instanceof TableChange.Partition) {
        needsRefresh(
            change.to(),
            "a streaming table cannot take this in place: "
                + way.summary().replaceFirst(" \\(if .*", ""));
      }
    }
  }

  /**
   * Notes that a streaming table needs a full refresh. A materialized view never does, since the
   * pipeline recomputes it without loss.
   */
  private void needsRefresh(Table table, String reason) {
    if (!table.isRecomputed()) {
      boolean refused = "false".equalsIgnoreCase(table.mark(FullRefresh.RESET_ALLOWED));
      refresh.putIfAbsent(
          table.name(),
          reason
              + DISCARDS
              + (refused ? ", but its `" + FullRefresh.RESET_ALLOWED + "` forbids one" : ""));
    }
  }

  private static String kindOf(Table table) {
    return table.isRecomputed() ? "materialized view" : "streaming table";
  }

  private void add(ObjectName name, Step.Kind action, String summary, List<Risk> risks) {
    steps.add(Step.of(name, action, summary, risks, List.of()).withoutConsent());
  }
}
