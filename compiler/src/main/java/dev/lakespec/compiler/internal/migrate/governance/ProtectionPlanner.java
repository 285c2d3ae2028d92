package dev.lakespec.compiler.internal.migrate.governance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.objects.GovernanceSql;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Governance.Kind;
import dev.lakespec.program.catalog.Governance.Rule;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans masks and row filters. A new mask or filter normally replaces the old one in a single
 * statement.
 *
 * <p>They must be removed while a column that they use changes. They must also be removed while
 * rows are copied or backfilled, which would otherwise store masked values and lose filtered rows.
 * During that time the table is <i>sealed</i>: it has a row filter that shows rows only to the user
 * who migrates it.
 */
public final class ProtectionPlanner {
  private static final Governance NONE =
      new Governance(Governance.Securable.TABLE, List.of(), List.of());

  private final Catalog from;
  private final Catalog to;
  private final Differ.Diff diff;

  /**
   * The row filter function of each table that must be sealed, by the table's name before the plan.
   */
  private final Map<ObjectName, String> seals = new LinkedHashMap<>();

  /** {@code steps} are those that the plan would have if nothing were protected. */
  public ProtectionPlanner(Catalog from, Catalog to, Differ.Diff diff, List<Step> steps) {
    this.from = from;
    this.to = to;
    this.diff = diff;
    Set<ObjectName> copied =
        steps.stream()
            .filter(
                step -> step.action() == Step.Kind.REWRITE || step.action() == Step.Kind.RELOCATE)
            .map(Step::object)
            .collect(toSet());
    diff.earlier()
        .forEach(
            (name, table) -> {
              List<Rule> rules =
                  Lists.concat(of(from, table.name()).protections(), of(to, name).protections());
              String interrupted = table.mark(Marks.SEALED);
              if (interrupted != null) {
                seals.put(table.name(), interrupted);
              } else if (!rules.isEmpty()
                  && table.registered()
                  && (copied.contains(name) || conflictsWithReshape(name, rules))) {
                seals.put(table.name(), table.name() + "__seal");
              }
            });
  }

  private static Governance of(Catalog catalog, ObjectName table) {
    return catalog.governance().getOrDefault(table, NONE);
  }

  private boolean conflictsWithReshape(ObjectName table, List<Rule> rules) {
    Set<String> used =
        rules.stream().flatMap(rule -> rule.columns().stream()).map(Name::key).collect(toSet());
    return diff.changes().stream()
        .anyMatch(
            change ->
                change instanceof Change.Reshape reshape
                    && reshape.to().name().equals(table)
                    && reshape.changes().stream()
                        .anyMatch(
                            each ->
                                GovernancePlanner.columnOf(each)
                                        .map(Name::key)
                                        .anyMatch(used::contains)
                                    || (each instanceof TableChange.AddColumn add
                                        && (add.parent().isEmpty()
                                            ? FieldMatch.filling(
                                                    add.column(), reshape.to().hints().columns())
                                                .isPresent()
                                            : used.contains(Name.key(add.parent().get(0)))))));
  }

  /**
   * The existing catalog with the mark of a seal on each table that will be sealed, or empty if no
   * table will be. A rewrite that is planned from this catalog keeps the mark, and seals its
   * working table too.
   */
  public Optional<Catalog> sealed() {
    return seals.isEmpty()
        ? Optional.empty()
        : Optional.of(
            from.withTables(
                table ->
                    seals.containsKey(table.name())
                        ? table.with(
                            Map.of(Marks.SEALED, requireNonNull(seals.get(table.name()))),
                            List.of())
                        : table));
  }

  public List<Step> around(List<Step> steps) {
    List<Step> before = new ArrayList<>();
    List<Step> after = new ArrayList<>();
    Set<ObjectName> ours =
        steps.stream()
            .filter(step -> step.action() == Step.Kind.DROP)
            .map(Step::object)
            .collect(toCollection(HashSet::new));
    Set<ObjectName> wanted = new LinkedHashSet<>(to.tables().stream().map(Table::name).toList());
    wanted.addAll(to.governance().keySet());
    from.governance()
        .forEach(
            (name, had) -> {
              if (had.securable().isInPipeline()
                  && !to.governance().containsKey(name)
                  && !had.protections().isEmpty()) {
                wanted.add(name);
              }
            });
    for (ObjectName name : wanted) {
      Table old = diff.earlier().get(name);
      ObjectName oldName = old == null ? name : old.name();
      String seal = seals.get(oldName);
      if (old != null) {
        ours.add(oldName);
      }
      if (old != null && seal != null) {
        before.add(seal(old, seal, of(to, name)));
      }
      protect(name, of(from, oldName), of(to, name), seal).ifPresent(after::add);
    }
    return Stream.of(before, steps, after, dropFunctions(ours)).flatMap(List::stream).toList();
  }

  /**
   * The step that seals a table. It also takes over the seal of another user whose migration was
   * interrupted.
   */
  private Step seal(Table table, String function, Governance wanted) {
    GovernanceSql sql = new GovernanceSql(table.name(), Governance.Securable.TABLE);
    // An interrupted step may have set a wanted mask without recording it in the table's marks.
    List<Rule> masks =
        Lists.concat(
                of(from, table.name()).of(Kind.MASK),
                table.mark(Marks.SEALED) == null ? List.of() : wanted.of(Kind.MASK))
            .stream()
            .filter(mask -> Column.find(table.columns(), mask.columns().get(0)).isPresent())
            .toList();
    return Step.of(
        table.name(),
        Step.Kind.ALTER,
        "hide its rows from all but you, while its masks and row filter are off",
        List.of(Risk.DOWNTIME),
        Stream.of(
                GovernanceSql.createSeal(function),
                Ddl.changeProperties(table.name(), Map.of(Marks.SEALED, function), List.of()),
                sql.putOn(List.of(GovernanceSql.seal(function))),
                sql.takeOff(masks).stream().distinct().toList())
            .flatMap(List::stream)
            .toList());
  }

  /**
   * The step that sets a table's wanted masks and row filter. The masks are set first, since
   * setting the row filter ends a seal.
   */
  private Optional<Step> protect(
      ObjectName name, Governance had, Governance wanted, @Nullable String seal) {
    List<Rule> inForce = seal == null ? had.protections() : List.of();
    List<Rule> added =
        wanted.protections().stream().filter(rule -> !inForce.contains(rule)).toList();
    List<Rule> removed =
        had.protections().stream()
            .filter(
                rule ->
                    wanted.protections().stream()
                        .noneMatch(
                            other ->
                                GovernanceSql.describe(other)
                                    .equalsIgnoreCase(GovernanceSql.describe(rule))))
            .toList();
    if (added.isEmpty() && removed.isEmpty() && seal == null) {
      return Optional.empty();
    }
    List<String> sql = new ArrayList<>();
    wanted.functions().stream()
        .filter(function -> functionsOf(added).contains(function.name().toString()))
        .map(GovernanceSql::create)
        .forEach(sql::add);
    boolean inPipeline = had.securable().isInPipeline() || wanted.securable().isInPipeline();
    if (!inPipeline) {
      GovernanceSql table = new GovernanceSql(name, Governance.Securable.TABLE);
      sql.addAll(table.putOn(added));
      sql.addAll(
          table.takeOff(
              seal == null
                  ? removed
                  : wanted.of(Kind.ROW_FILTER).isEmpty()
                      ? List.of(GovernanceSql.seal(seal))
                      : List.of()));
      Stream.concat(added.stream(), removed.stream())
          .map(Rule::kind)
          .distinct()
          .forEach(kind -> sql.addAll(table.mark(kind, wanted.of(kind))));
    }
    if (seal != null) {
      sql.addAll(Ddl.changeProperties(name, Map.of(), List.of(Marks.SEALED)));
      sql.add(dropFunction(seal));
    }
    List<String> summary = new ArrayList<>();

    if (!added.isEmpty()) {
      summary.add("set " + described(added));
    }
    List<Column> columns =
        to.tables().stream()
            .filter(table -> table.name().equals(name))
            .flatMap(table -> table.columns().stream())
            .toList();
    List<Rule> exposing =
        removed.stream()
            .filter(
                rule ->
                    inPipeline
                        || rule.kind() == Kind.ROW_FILTER
                        || Column.find(columns, rule.columns().get(0)).isPresent())
            .toList();
    if (!exposing.isEmpty()) {
      summary.add("drop " + described(exposing) + ", so that every reader sees what was hidden");
    }
    if (seal != null) {
      summary.add("show its rows again");
    }
    return Optional.of(
        Step.of(
            name,
            Step.Kind.ALTER,
            (inPipeline ? "the pipeline will " : "") + String.join("; ", summary),
            List.of(),
            sql));
  }

  /**
   * Drops the functions that these tables used and that nothing needs any more. A pipeline's
   * functions are kept, since the pipeline calls them until its next update.
   */
  private List<Step> dropFunctions(Set<ObjectName> tables) {
    Set<String> needed =
        functionsOf(
            to.governance().values().stream()
                .flatMap(each -> each.protections().stream())
                .toList());
    return functionsOf(
            tables.stream().flatMap(table -> of(from, table).protections().stream()).toList())
        .stream()
        .filter(function -> !needed.contains(function))
        .map(
            function ->
                Step.of(
                    ObjectName.parse(function),
                    Step.Kind.DROP,
                    "drop function",
                    List.of(),
                    List.of(dropFunction(function))))
        .toList();
  }

  private static String dropFunction(String name) {
    return "DROP FUNCTION IF EXISTS " + ObjectName.parse(name).sql();
  }

  private static Set<String> functionsOf(List<Rule> rules) {
    return rules.stream().map(rule -> rule.parts().get(0)).collect(toCollection(TreeSet::new));
  }

  private static String described(List<Rule> rules) {
    return rules.stream().map(GovernanceSql::describe).collect(joining(", "));
  }
}
