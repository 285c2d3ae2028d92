package dev.lakespec.compiler.internal.migrate.governance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.objects.GovernanceSql;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Governance.Kind;
import dev.lakespec.program.catalog.Governance.Rule;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adds the steps for keys, indexes, tags and grants before and after a plan's other steps. Rules
 * that would block a step are removed first. Whatever the order in the spec, tables are created
 * before primary keys, and primary keys before foreign keys.
 */
public final class GovernancePlanner {
  private final Catalog from;
  private final Catalog to;
  private final String lake;
  private final List<Step> steps;

  /** The name that each existing table will have. */
  private final Map<ObjectName, ObjectName> newNames = new HashMap<>();

  /**
   * The objects that the plan creates or recreates, and that may therefore lose all their rules.
   */
  private final Set<ObjectName> recreated = new HashSet<>();

  private final Set<ObjectName> dropped = new HashSet<>();
  private final Map<ObjectName, Set<String>> changedColumns = new HashMap<>();

  public GovernancePlanner(
      Catalog from, Catalog to, String lake, Differ.Diff diff, List<Step> steps) {
    this.lake = lake;
    this.from = from;
    this.to = to;
    this.steps = steps;
    diff.earlier().forEach((name, table) -> newNames.put(table.name(), name));
    steps.stream()
        .filter(
            step ->
                step.action() == Step.Kind.REWRITE
                    || step.action() == Step.Kind.RELOCATE
                    || step.action() == Step.Kind.CREATE)
        .forEach(step -> recreated.add(step.object()));
    steps.stream()
        .filter(step -> step.action() == Step.Kind.DROP)
        .forEach(step -> dropped.add(step.object()));
    for (Change change : diff.changes()) {
      if (change instanceof Change.ReplaceView view) {
        recreated.add(view.to().name());
      } else if (change instanceof Change.RenameTable rename
          && !rename.to().parent().equals(rename.table().name().parent())) {
        recreated.add(rename.to());
      } else if (change instanceof Change.Reshape reshape) {
        changedColumns.put(
            reshape.to().name(),
            reshape.changes().stream()
                .flatMap(GovernancePlanner::columnOf)
                .map(Name::key)
                .collect(toSet()));
      }
    }
  }

  /** The column that a change drops, renames or retypes, if it does. */
  static Stream<String> columnOf(TableChange change) {
    List<String> path =
        change instanceof TableChange.DropColumn drop
            ? drop.path()
            : change instanceof TableChange.RenameColumn rename
                ? rename.path()
                : change instanceof TableChange.Retype retype ? retype.path() : List.of();
    return path.stream().limit(1);
  }

  public List<Step> steps() {
    List<Step> before = new ArrayList<>();
    List<Step> after = new ArrayList<>();
    for (Kind kind : Stream.of(Kind.values()).filter(each -> !each.protects()).toList()) {
      Map<ObjectName, List<Rule>> kept = new HashMap<>();
      List<Step> removals = new ArrayList<>();
      from.governance()
          .forEach(
              (old, had) -> {
                ObjectName name = newNames.getOrDefault(old, old);
                List<Rule> removed =
                    had.of(kind).stream().filter(rule -> mustBeRemoved(rule, old)).toList();
                List<Rule> staying =
                    had.of(kind).stream().filter(rule -> !removed.contains(rule)).toList();
                kept.put(name, recreated.contains(name) ? List.of() : staying);
                if (!removed.isEmpty()) {
                  GovernanceSql sql = new GovernanceSql(old, had.securable());
                  removals.add(
                      step(
                          old,
                          kind == Kind.GRANT ? "revoke " : "take off ",
                          removed,
                          Risk.BREAKS_READERS.when(kind == Kind.GRANT),
                          Lists.concat(sql.takeOff(removed), sql.mark(kind, staying))));
                }
              });
      before.addAll(0, removals);
      to.governance()
          .forEach(
              (name, wanted) -> {
                List<Rule> added =
                    wanted.of(kind).stream()
                        .filter(rule -> !kept.getOrDefault(name, List.of()).contains(rule))
                        .toList();
                if (!added.isEmpty()) {
                  after.add(putOn(name, wanted, added, kept.getOrDefault(name, List.of())));
                }
              });
    }
    return Stream.of(before, steps, after).flatMap(List::stream).toList();
  }

  private Step putOn(ObjectName name, Governance wanted, List<Rule> added, List<Rule> kept) {
    Kind kind = added.get(0).kind();
    String verb = kind == Kind.GRANT ? "grant " : "put on ";
    if (wanted.securable().isInPipeline()) {
      return step(
          name, "once the pipeline has run, the job will " + verb, added, List.of(), List.of());
    }
    GovernanceSql sql = new GovernanceSql(name, wanted.securable());

    return step(
        name,
        verb,
        added,
        List.of(),
        Stream.of(
                recreated.contains(name) ? sql.putOn(added) : sql.putOnAgain(added),
                sql.mark(
                    kind,
                    Lists.concat(
                        wanted.of(kind),
                        kept.stream().filter(rule -> !wanted.rules().contains(rule)).toList())))
            .flatMap(List::stream)
            .toList());
  }

  private boolean mustBeRemoved(Rule rule, ObjectName old) {
    ObjectName name = newNames.getOrDefault(old, old);
    boolean onColumns = !rule.columns().isEmpty();
    if (dropped.contains(old)) {
      return onColumns;
    }
    if (!isOurs(rule, old)) {
      return false;
    }
    Governance wanted = to.governance().get(name);
    return wanted == null
        || !wanted.rules().contains(rule)
        || (onColumns && recreated.contains(name))
        || !Collections.disjoint(rule.columns(), changedColumns.getOrDefault(name, Set.of()))
        || (rule.kind() == Kind.FOREIGN_KEY
            && losesPrimaryKey(ObjectName.parse(rule.parts().get(1))));
  }

  /**
   * Whether this lake manages the rule. Another lake may have objects in the same schemas, and
   * grants on those schemas.
   */
  private boolean isOurs(Rule rule, ObjectName name) {
    Governance.Securable securable = requireNonNull(from.governance().get(name)).securable();
    return securable == Governance.Securable.SCHEMA
        ? Lists.last(rule.parts()).equals(lake)
        : securable.isInPipeline()
            || newNames.containsKey(name)
            || to.views().stream().map(View::name).anyMatch(name::equals);
  }

  private boolean losesPrimaryKey(ObjectName table) {
    Governance had = from.governance().get(table);
    return had != null
        && had.of(Kind.PRIMARY_KEY).stream().anyMatch(key -> mustBeRemoved(key, table));
  }

  private static Step step(
      ObjectName name, String verb, List<Rule> rules, List<Risk> risks, List<String> sql) {
    return Step.of(
        name,
        rules.get(0).kind() == Kind.BLOOM_FILTER ? Step.Kind.OPTIMIZE : Step.Kind.ALTER,
        verb + rules.stream().map(GovernanceSql::describe).collect(joining(", ")),
        risks,
        sql);
  }
}
