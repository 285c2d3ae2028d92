package dev.lakespec.lsp.rename;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.names.ProjectTables;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Has the compiler judge a rename before the editor gets it: the project must still be valid, every
 * column must keep its place, its type and its origins, every name must stand for what it stood
 * for, and the plan must lose no data.
 */
record RenameCheck(Renaming renaming, Names names, Compilation after) {
  private Compilation before() {
    return names.project();
  }

  /** Throws a refusal, or returns warnings. */
  List<String> run() {
    after.diagnostics().stream()
        .filter(Diagnostic::isError)
        .findFirst()
        .ifPresent(
            error -> {
              throw new LakeFailure(
                  "the rename would leave an error at " + error.span() + ": " + error.message(),
                  "choose another name, or rename by hand");
            });
    before().model().entities().values().forEach(this::requireSameMeaning);
    new Captures(renaming).refuseAny(names, new Names(after, ProjectTables.NONE.after(after)));
    List<String> warnings = new ArrayList<>(rulesInStrings());
    if (renaming.earlierHints().isEmpty()) {
      after.environments().forEach(environment -> warnings.addAll(checkPlan(environment)));
    } else {
      warnings.add(
          "The rename from "
              + Suggestions.oneOf(renaming.earlierHints())
              + " is not committed, so no hint gives the name in between. If a lake has that name already, `lakespec plan` will show data-loss there.");
    }
    return warnings;
  }

  private String tableNow(String table, Model model) {
    Lineage owner = model.lineages().byTable().get(table);
    return owner != null && renaming.symbols().contains(new Symbol.Table(owner.name()))
        ? renaming.newName() + table.substring(owner.name().length())
        : table;
  }

  private String columnNow(String table, String column, Model model) {
    Lineage owner = model.lineages().byTable().get(table);
    return Name.key(
        owner != null && renaming.symbols().contains(new Symbol.Field(owner.name(), column))
            ? renaming.newName()
            : column);
  }

  private void requireSameMeaning(Entity entity) {
    Model earlier = before().model();
    Entity now =
        after.model().entities().get(EntityName.parse(tableNow(entity.name().toString(), earlier)));
    if (now == null
        || !meaningOf(
                entity,
                table -> tableNow(table, earlier),
                (table, column) -> columnNow(table, column, earlier))
            .equals(meaningOf(now, table -> table, (table, column) -> Name.key(column)))) {
      throw new LakeFailure(
          "the rename would change what `" + entity.name() + "` computes",
          "in its query at "
              + entity.span().written()
              + ", list and qualify the columns, give each expression an alias, and join with ON; then rename again");
    }
  }

  /** The columns in order, the origins of each, and the columns that decide about rows. */
  private static Set<List<Object>> meaningOf(
      Entity entity, UnaryOperator<String> tables, BinaryOperator<String> columns) {
    String own = entity.name().toString();
    Function<Origin, List<Object>> described =
        origin ->
            List.of(
                tables.apply(origin.table()),
                columns.apply(origin.table(), origin.column()),
                origin.field(),
                origin.way());
    Set<List<Object>> meaning = new HashSet<>();
    meaning.add(
        entity.columns().stream()
            .<Object>map(column -> List.of(columns.apply(own, column.key()), column.type()))
            .toList());
    for (String key : entity.lineage().columns().keySet()) {
      meaning.add(
          List.of(
              columns.apply(own, key),
              entity.lineage().of(key).stream()
                  .filter(origin -> !origin.table().equals(own))
                  .map(described)
                  .collect(toSet())));
    }
    entity
        .queries()
        .forEach(
            query ->
                query
                    .uses()
                    .conditions()
                    .forEach(
                        each -> meaning.add(List.of(each.role(), described.apply(each.origin())))));
    return meaning;
  }

  private List<String> checkPlan(String environment) {
    Plan plan = after.planFrom(before(), environment).plan();
    for (Step step : plan.steps()) {
      if (step.risks().contains(Risk.DATA_LOSS)) {
        throw new LakeFailure(
            "in the environment `"
                + environment
                + "`, the rename would lose data of "
                + step.object()
                + ": "
                + step.summary(),
            "keep the name, or rename by hand and read what `lakespec plan` says");
      }
    }
    return Stream.concat(
            plan.refusals().stream().map(each -> each.object() + " is refused: " + each.message()),
            plan.refresh().entrySet().stream()
                .map(each -> each.getKey() + " needs a full refresh: " + each.getValue()))
        .map(problem -> "In the environment `" + environment + "`, " + problem)
        .toList();
  }

  /**
   * The rules that CONFORM and keys imply are named after their columns, and `_violations` holds
   * those names as text.
   */
  private List<String> rulesInStrings() {
    Set<String> kept = ruleNames(after).collect(toSet());
    return ruleNames(before())
        .filter(rule -> !kept.contains(rule))
        .distinct()
        .flatMap(
            rule ->
                after.syntax().files().stream()
                    .map(ParsedFile::file)
                    .filter(file -> file.text().contains(Quote.string(rule)))
                    .map(
                        file ->
                            "The rule `"
                                + rule
                                + "` is renamed with its column, and "
                                + file.path()
                                + " still has the old name in a string."))
        .toList();
  }

  private static Stream<String> ruleNames(Compilation project) {
    return project.model().entities().values().stream()
        .flatMap(entity -> entity.expectations().stream())
        .map(Constraint::name);
  }
}
