package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.diff.Fingerprint;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.sql.Scripts;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan as a SQL script, and such a script read back. One that has no header is hand-written.
 *
 * @param expected the state of each object that the plan touches
 * @param others a digest of the lake's other tables and views
 */
public record PlanScript(
    @Nullable String format,
    Map<ObjectName, State> expected,
    @Nullable String others,
    List<Consent.Need> needs,
    List<String> statements) {
  /** The fingerprint of a table or view, and a table's location. */
  public record State(String fingerprint, @Nullable String location) {
    public static final State ABSENT = new State("absent", null);
  }

  public static String write(Plan plan, List<RuleChange> changes, String lake) {
    Map<ObjectName, State> states = states(plan.from());
    Set<ObjectName> touched =
        plan.steps().stream()
            .filter(step -> !step.sql().isEmpty())
            .map(Step::object)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    plan.to().schemas().forEach(schema -> touched.remove(schema.name()));
    List<String> header =
        new ArrayList<>(List.of(Directive.line("plan, format ?", Directive.FORMAT)));
    for (ObjectName name : touched) {
      State state = states.getOrDefault(name, State.ABSENT);
      header.add(
          state.location() == null
              ? Directive.line("expects ? to be ?", name.toString(), state.fingerprint())
              : Directive.line(
                  "expects ? to be ? at ?",
                  name.toString(),
                  state.fingerprint(),
                  state.location()));
    }
    header.add(
        Directive.line("others of the lake are ?", digestOfOthers(plan.from(), touched, lake)));
    plan.needs()
        .forEach(
            need ->
                header.add(
                    Directive.line(
                        "needs consent to ? for ?", need.kind(), need.table().toString())));
    plan.refresh()
        .forEach(
            (table, reason) ->
                header.add(Quote.comment(table + " needs a full refresh: " + reason)));

    plan.notes().forEach(note -> header.add(Quote.comment(note)));
    changes.forEach(
        change ->
            header.add(
                Quote.comment(
                    change.object()
                        + ", "
                        + change.rule()
                        + ": "
                        + String.join(" → ", change.sides()))));
    List<String> sections =
        new ArrayList<>(
            List.of(
                String.join("\n", header)
                    + (plan.steps().isEmpty() && changes.isEmpty() ? "\n-- No changes.\n" : "\n")));
    for (Step step : plan.steps()) {
      step.probes()
          .forEach(
              probe ->
                  sections.add(
                      Layout.script(
                          List.of(
                              Directive.line(
                                      "stop on any row, since in ? ?",
                                      step.object().toString(),
                                      probe.problem())
                                  + "\n"
                                  + probe.sql()))));
    }
    plan.steps().forEach(step -> sections.add(section(step)));
    return String.join("\n", sections);
  }

  /** A step's statements, under a comment that says what it does. */
  static String section(Step step) {
    String title =
        step.object()
            + ": "
            + step.summary()
            + (step.risks().isEmpty() ? "" : " " + PlanPrinter.risks(step));
    return Quote.comment(
            title + step.details().stream().map(line -> "\n  " + line).collect(joining()))
        + "\n"
        + (step.sql().isEmpty() ? "" : Layout.script(step.sql()));
  }

  public static PlanScript read(String text) {
    String format = null;
    String others = null;
    Map<ObjectName, State> expected = new LinkedHashMap<>();
    List<Consent.Need> needs = new ArrayList<>();
    for (Directive directive : Directive.above(text)) {
      List<String> given = directive.arguments();
      if (directive.verb().equals("plan")) {
        format = String.join("", given);
      } else if (directive.verb().equals("expects") && given.size() >= 2) {
        expected.put(
            ObjectName.parse(given.get(0)),
            new State(given.get(1), given.size() > 2 ? given.get(2) : null));
      } else if (directive.verb().equals("others")) {
        others = String.join("", given);
      } else if (directive.verb().equals("needs") && given.size() == 2) {
        needs.add(new Consent.Need(given.get(0), ObjectName.parse(given.get(1))));
      }
    }
    return new PlanScript(format, expected, others, List.copyOf(needs), Scripts.split(text));
  }

  public static Map<ObjectName, State> states(Catalog catalog) {
    Map<ObjectName, State> states = new HashMap<>();
    catalog
        .tables()
        .forEach(
            table -> states.put(table.name(), new State(Fingerprint.of(table), table.location())));
    catalog.views().forEach(view -> states.put(view.name(), new State(Fingerprint.of(view), null)));
    return states;
  }

  public static String digestOfOthers(Catalog catalog, Set<ObjectName> touched, String lake) {
    Map<ObjectName, State> states = states(catalog);
    Stream<ObjectName> owned =
        Stream.concat(
            catalog.tables().stream()
                .filter(table -> lake.equals(table.mark(Marks.LAKE)))
                .map(Table::name),
            catalog.views().stream()
                .filter(view -> lake.equals(view.properties().get(Marks.LAKE)))
                .map(View::name));
    return Marks.digest(
        owned
            .filter(name -> !touched.contains(name))
            .map(name -> name + " " + requireNonNull(states.get(name)).fingerprint())
            .sorted()
            .collect(joining("\n")));
  }
}
