package dev.lakespec.compiler.internal.project;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.front.expand.TemplateDiagnostics;
import dev.lakespec.compiler.internal.front.expand.Templates;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Overrides;
import dev.lakespec.compiler.internal.semantics.resolve.Declarations;
import dev.lakespec.compiler.internal.semantics.resolve.Focus;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.internal.target.registry.Targets;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * A checked project.
 *
 * @param diagnostics sorted by position
 * @param environments the names of all environments that are declared without an error
 * @param placements one for each environment that was asked for
 */
public record Project(
    List<Diagnostic> diagnostics,
    List<String> environments,
    Model model,
    List<Placement> placements,
    Syntax syntax) {

  private static final Set<Code> NEED_EVERY_DECLARATION =
      EnumSet.of(Code.UNKNOWN_NAME, Code.UNKNOWN_TABLE, Code.UNKNOWN_FUNCTION, Code.MISSING_LAKE);

  /**
   * The cached results of earlier checks, the threads that a check runs on, and the variables from
   * the command line.
   */
  public record Context(
      ParsedFiles files, Memo memo, Workers workers, Overrides overrides, Focus focus) {
    public Context(ParsedFiles files, Memo memo, Workers workers, Overrides overrides) {
      this(files, memo, workers, overrides, Focus.ALL);
    }

    /** A context with empty caches. */
    public static Context fresh() {
      return new Context(
          new ParsedFiles(),
          Memo.empty(),
          new Workers(Workers.newPool(), () -> false),
          Overrides.NONE);
    }
  }

  /**
   * Checks the specs, given by their paths, for the environments that {@code choice} picks from the
   * list of all environment names.
   */
  public static Project check(
      Map<String, byte[]> specs, UnaryOperator<List<String>> choice, Context context) {
    Typer.prepare();
    try {
      return DeepStack.call(() -> checkHere(new TreeMap<>(specs), choice, context));
    } catch (Limits.Exceeded exceeded) {
      return new Project(
          TemplateDiagnostics.atTheirSources(List.of(exceeded.diagnostic())),
          List.of(),
          Model.EMPTY,
          List.of(),
          Syntax.EMPTY);
    }
  }

  private static Project checkHere(
      SortedMap<String, byte[]> inputs, UnaryOperator<List<String>> choice, Context context) {
    SortedMap<String, byte[]> schemas = new TreeMap<>(inputs);
    schemas.keySet().removeIf(path -> !path.endsWith(".avsc"));
    SortedMap<String, byte[]> specs = new TreeMap<>(inputs);
    specs.keySet().removeAll(schemas.keySet());
    Report report = new Report();
    List<ParsedFile> parsed = context.files().parse(specs, context.workers(), report);
    Templates templates = new Templates(parsed, report);
    List<Statement> statements = new ArrayList<>(templates.statements());
    if (parsed.size() < specs.size()) {
      statements.add(new Statement.Broken("", ""));
    }

    Declarations declared = new Declarations(statements, schemas, report);
    List<Environment> environments = declared.environments(Targets.profiles(), context.overrides());
    List<Placement> placements = new ArrayList<>();
    Set<List<Object>> seen = new HashSet<>();
    List<String> names = environments.stream().map(Environment::name).toList();
    List<String> chosen = choice.apply(names);
    List<Environment> wanted =
        environments.stream().filter(each -> chosen.contains(each.name())).toList();
    Models models =
        new Models(
            declared, environments, wanted.isEmpty() ? null : wanted.get(0), context, report);
    for (Environment environment : wanted) {
      context.workers().stopIfCancelled();
      Report own = new Report();
      placements.add(new Placement(models.of(environment), environment, own));
      own.addAll(Targets.of(environment).check(Lists.last(placements)));
      own.addAll(models.refusals(environment));
      // A mistake that several environments share is reported only for the first of them.
      List<Diagnostic> fresh =
          own.sorted().stream()
              .filter(each -> !seen.contains(List.of(each.code(), each.span())))
              .toList();
      fresh.forEach(each -> seen.add(List.of(each.code(), each.span())));
      report.addAll(fresh);
    }

    List<ParsedFile.Allowance> allowances = templates.allowances();
    List<Diagnostic> diagnostics =
        report.sorted().stream()
            .filter(
                each -> !(declared.isIncomplete() && NEED_EVERY_DECLARATION.contains(each.code())))
            .filter(
                each ->
                    allowances.stream()
                        .noneMatch(
                            allowed ->
                                allowed.code().equals(each.code().id())
                                    && each.span().trail().stream()
                                        .anyMatch(allowed.statement()::contains)))
            .toList();
    return new Project(
        TemplateDiagnostics.atTheirSources(diagnostics),
        names,
        models.first(),
        List.copyOf(placements),
        declared.syntax(parsed, Lists.concat(statements, templates.consumed())));
  }

  public boolean hasErrors() {
    return diagnostics.stream().anyMatch(Diagnostic::isError);
  }
}
