package dev.lakespec.compiler.internal.project;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Variables;
import dev.lakespec.compiler.internal.placement.EnvironmentCheck;
import dev.lakespec.compiler.internal.semantics.check.Check;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.resolve.Declarations;
import dev.lakespec.compiler.internal.semantics.resolve.ModelBuilder;
import dev.lakespec.compiler.model.Model;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The model of a project for each of its environments. Most projects have only one. Another is
 * built for an environment that takes Databricks' SQL as the author wrote it, or that gives other
 * values to the variables which the SQL uses.
 */
final class Models {
  private final Declarations declared;
  private final List<Environment> environments;
  private final Project.Context context;
  private final Report report;
  private final Dialect dialect;
  private final Variables variables;
  private final Model first;
  private final boolean isValid;
  private final Map<Form, Model> built = new HashMap<>();

  /** What makes one model differ from another. */
  private record Form(Dialect.Spelling spelling, Map<String, String> variables) {}

  /**
   * Builds and checks the first model, in portable SQL and with the variables of {@code chosen}.
   */
  Models(
      Declarations declared,
      List<Environment> environments,
      @Nullable Environment chosen,
      Project.Context context,
      Report report) {
    this.declared = declared;
    this.environments = environments;
    this.context = context;
    this.report = report;
    this.dialect = declared.dialect(Dialect.Spelling.PORTABLE);
    Map<String, String> values = chosen == null ? Map.of() : chosen.variables();
    this.variables = new Variables(chosen == null ? null : chosen.name(), values);
    this.first =
        ModelBuilder.build(
            declared,
            environments,
            dialect,
            variables,
            context.memo(),
            context.workers(),
            context.focus(),
            report);
    check(first);
    if (!report.hasErrors()) {
      report.addAll(EnvironmentCheck.ignoredEverywhere(first, environments));
    }
    this.isValid = !report.hasErrors();
    built.put(new Form(Dialect.Spelling.PORTABLE, variables.usedAmong(values)), first);
  }

  Model first() {
    return first;
  }

  /** The SQL that an environment cannot run. */
  List<Diagnostic> refusals(Environment environment) {
    return dialect.refusals(environment);
  }

  Model of(Environment environment) {
    Form form =
        new Form(
            dialect.wasUsed() && environment.can(Capability.DATABRICKS_SQL)
                ? Dialect.Spelling.AS_WRITTEN
                : Dialect.Spelling.PORTABLE,
            variables.usedAmong(environment.variables()));
    return isValid ? built.computeIfAbsent(form, any -> build(form, environment)) : first;
  }

  /** The memo already has the types of each query that is the same as in the first model. */
  private Model build(Form form, Environment environment) {
    Model model =
        ModelBuilder.build(
            declared,
            environments,
            declared.dialect(form.spelling()),
            new Variables(environment.name(), environment.variables()),
            context.memo().next(true),
            context.workers(),
            context.focus(),
            report);
    if (!built.containsKey(new Form(Dialect.Spelling.PORTABLE, form.variables()))) {
      check(model);
    }
    return model;
  }

  private void check(Model model) {
    context.workers().map(Check.all(), check -> check.run(model)).forEach(report::addAll);
  }
}
