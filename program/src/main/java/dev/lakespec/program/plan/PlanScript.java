package dev.lakespec.program.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Fingerprint;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Scripts;
import dev.lakespec.program.sql.SqlFormat;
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
 * A plan as a SQL script, and such a script read back. A script that has no header is hand-written.
 *
 * @param isFromPlan false for a hand-written script
 * @param expected the state that each object which the plan changes must have before the script
 *     runs
 * @param others a digest of the lake's other tables and views
 */
@Unstable
public record PlanScript(
    boolean isFromPlan,
    Map<ObjectName, State> expected,
    @Nullable String others,
    List<Consent.Need> needs,
    List<Operation> operations) {
  private static final String FORMAT = "1";

  /** The fingerprint of a table or view, and a table's location. */
  public record State(String fingerprint, @Nullable String location) {
    public static final State ABSENT = new State("absent", null);
  }

  public static String write(Plan plan, List<RuleChange> changes, String lake) {
    Map<ObjectName, State> states = states(plan.from());
    Set<ObjectName> touched =
        plan.steps().stream()
            .filter(step -> !step.operations().isEmpty())
            .map(Step::object)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    plan.to().schemas().forEach(schema -> touched.remove(schema.name()));
    List<String> header = new ArrayList<>(List.of(Directive.line("plan, format ?", FORMAT)));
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
      OperationText.write(step.probeOperations())
          .forEach(probe -> sections.add(SqlFormat.script(List.of(probe))));
    }
    plan.steps().forEach(step -> sections.add(section(step)));
    return String.join("\n", sections);
  }

  /** A step's statements, under a comment that says what it does. */
  public static String section(Step step) {
    String title =
        step.object()
            + ": "
            + step.summary()
            + (step.risks().isEmpty() ? "" : " " + PlanPrinter.risks(step));
    return Quote.comment(
            title + step.details().stream().map(line -> "\n  " + line).collect(joining()))
        + "\n"
        + (step.operations().isEmpty() ? "" : SqlFormat.script(step.sql()));
  }

  /**
   * Fails if the script has a newer format, or a {@code -- lakespec:} line that is not understood.
   */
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
    if (format != null && !format.equals(FORMAT)) {
      throw new LakeFailure(
          "the script has the format `" + format + "`, which this Lakespec does not know",
          "use the version that wrote it, or a later one");
    }
    return new PlanScript(
        format != null,
        expected,
        others,
        List.copyOf(needs),
        OperationText.read(Scripts.split(text)));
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
