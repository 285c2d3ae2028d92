package dev.lakespec.compiler.internal.migrate.reshape;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.plan.Operation;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the cheapest way to change a table: {@code ALTER} statements if they can make every
 * change, and otherwise one rewrite.
 */
public final class ReshapePlanner {
  private final Table from;
  private final Table to;
  private final List<TableChange> changes;
  private final List<Refusal> refusals;
  private final List<Alterations.Way> ways;
  private final RowMapping rows;
  private final boolean recomputed;

  private final Environment environment;

  public ReshapePlanner(Change.Reshape change, Environment environment, List<Refusal> refusals) {
    this.environment = environment;
    this.from = change.from();
    this.to = change.to();
    this.changes = change.changes();
    this.refusals = refusals;
    this.recomputed = from.isRecomputed() && to.isRecomputed();
    Alterations alterations =
        new Alterations(from, to, changes, environment.can(Capability.SET_NOT_NULL) && !recomputed);
    this.ways = changes.stream().map(each -> each.accept(alterations)).toList();
    this.rows = new RowMapping(from, to, change.source(), recomputed, refusals);
  }

  private boolean rewrites() {
    return ways.stream().anyMatch(way -> way.sql().isEmpty());
  }

  public Optional<Disruption> disruption() {
    boolean retypes = changes.stream().anyMatch(TableChange.Retype.class::isInstance);
    boolean cutsOff =
        rewrites()
            || changes.stream()
                .anyMatch(
                    each ->
                        each instanceof TableChange.RenameColumn
                            || each instanceof TableChange.DropColumn);
    if (environment.hasOwnSession()) {
      return Optional.ofNullable(
          retypes ? Disruption.CHANGES_TYPES : cutsOff ? Disruption.CUTS_OFF_OLD_ROWS : null);
    }
    // Only a session of Lakespec's own can move a checkpoint past such a change.
    return Optional.ofNullable(
        rewrites()
            ? Disruption.REPLACES
            : retypes || cutsOff || changes.stream().anyMatch(this::fills)
                ? Disruption.CHANGES_ROWS
                : null);
  }

  private boolean fills(TableChange change) {
    return change instanceof TableChange.AddColumn add
        && add.parent().isEmpty()
        && FieldMatch.filling(add.column(), to.hints().columns()).isPresent();
  }

  public List<Step> steps(Supplier<String> size) {
    if (rewrites()) {
      return List.of(rewrite(size.get()));
    }
    List<Step> steps = new ArrayList<>();
    for (int at = 0; at < ways.size(); at++) {
      Alterations.Way way = ways.get(at);
      TableChange change = changes.get(at);
      List<Step.Probe> probes =
          change instanceof TableChange.AddCheck check
              ? List.of(rows.probe(check))
              : change instanceof TableChange.SetNullable set && !set.nullable()
                  ? rows.probes(set.path().get(0))
                  : change instanceof TableChange.AddColumn add && fills(add)
                      ? rows.probes(add.column().name())
                      : List.of();
      steps.add(
          Step.of(
                  to.name(),
                  Step.Kind.ALTER,
                  way.summary(),
                  Lists.concat(risks(way), Risk.DATA_DEPENDENT.when(!probes.isEmpty())),
                  way.sql())
              .withProbes(probes));
    }
    return steps;
  }

  /**
   * The risks of a change. A recomputed table has no risk of data loss, since its query gives its
   * rows again.
   */
  private List<Risk> risks(Alterations.Way way) {
    return way.risks().stream().filter(risk -> !recomputed || risk != Risk.DATA_LOSS).toList();
  }

  private Step rewrite(String size) {
    if (!to.partitionedBy().isEmpty()
        && (!from.clusterBy().isEmpty()
            || from.mark(DeltaProperty.FEATURE_PREFIX + "clustering") != null)) {
      refusals.add(
          new Refusal(
              to.name(),
              "Delta never partitions a table that has been clustered",
              "keep CLUSTER BY, or copy the rows into a new entity"));
    }
    List<TableChange.AddCheck> checks =
        changes.stream()
            .filter(TableChange.AddCheck.class::isInstance)
            .map(TableChange.AddCheck.class::cast)
            .toList();
    List<Step.Probe> probes =
        Stream.concat(rows.probes().stream(), checks.stream().map(rows::probe)).toList();
    List<Risk> risks =
        ways.stream()
            .flatMap(way -> risks(way).stream())
            .filter(risk -> risk != Risk.DATA_DEPENDENT)
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> details = new ArrayList<>();
    for (int at = 0; at < ways.size(); at++) {
      if (!isOnlyForAlter(changes.get(at))) {
        details.add(ways.get(at).summary());
      }
    }
    if (!probes.isEmpty()) {
      risks.add(recomputed ? Risk.DOWNTIME : Risk.DATA_DEPENDENT);
      if (recomputed) {
        details.add("rows that do not fit are missing until the next run");
      }
    }
    String select = rows.select(recomputed ? checks : List.of());
    String summary = "rewrite in one commit";
    List<Operation> operations;
    if (environment.hasOwnSession()) {
      operations = CopySql.rewrite(target(), select);
    } else if (CopySql.canReplaceBySelect(from, to)) {
      operations = Operation.of(CopySql.replaceBySelect(target(), select));
    } else {
      summary = "rewrite through a copy; rows that others write meanwhile may be lost";
      operations = Operation.of(CopySql.rewriteInSteps(target(), select, !recomputed));
      risks.add(Risk.DOWNTIME);
      CopySql.refusalOfCopy(to).ifPresent(refusals::add);
    }
    Step step =
        Step.performing(to.name(), Step.Kind.REWRITE, summary + size, risks, operations)
            .withDetails(details);
    return recomputed ? step.withoutConsent() : step.withProbes(probes);
  }

  private boolean isOnlyForAlter(TableChange change) {
    return (change instanceof TableChange.DropCheck check && check.comesBack())
        || (change instanceof TableChange.Cluster cluster
            && cluster.to().isEmpty()
            && !to.clusterBy().isEmpty())
        || (change instanceof TableChange.SetProperties set
            && set.set().keySet().stream().allMatch(Marks::isMark)
            && set.removed().stream().allMatch(Marks::isMark));
  }

  /**
   * The wanted table, plus the existing table's marks and the properties that were set outside the
   * spec.
   */
  private Table target() {
    Map<String, String> properties =
        new TreeMap<>(from.declarableProperties(environment.can(Capability.DATABRICKS_DELTA)));
    properties
        .keySet()
        .removeAll(Lists.plus(Marks.split(from.mark(Marks.PROPERTIES)), Marks.PROPERTIES));
    to.properties()
        .forEach(
            (key, value) -> {
              if (!key.equals(Marks.ZORDER)) {
                properties.put(key, value);
              }
            });
    return to.withProperties(properties);
  }
}
