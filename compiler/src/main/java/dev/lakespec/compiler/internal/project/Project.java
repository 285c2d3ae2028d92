package dev.lakespec.compiler.internal.project;

import dev.lakespec.compiler.internal.analysis.typing.Typer;
import dev.lakespec.compiler.internal.check.Check;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.DltWriter;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.layout.TargetCheck;
import dev.lakespec.compiler.internal.memo.Memo;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.parse.FileParser;
import dev.lakespec.compiler.internal.parse.LimitScan;
import dev.lakespec.compiler.internal.parse.SpecFiles;
import dev.lakespec.compiler.internal.resolve.Declarations;
import dev.lakespec.compiler.internal.resolve.ModelBuilder;
import dev.lakespec.compiler.internal.syntax.ParsedFile;
import dev.lakespec.compiler.internal.syntax.Statement;
import dev.lakespec.compiler.internal.text.DeepStack;
import dev.lakespec.compiler.internal.text.SourceFile;
import dev.lakespec.compiler.internal.text.Workers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A checked project.
 *
 * @param diagnostics sorted by position
 * @param environments the names of all that are declared without an error
 * @param placements of the environments that were asked for
 */
public record Project(
    List<Diagnostic> diagnostics,
    List<String> environments,
    Model model,
    List<Placement> placements) {

  private static final Set<Code> NEED_EVERY_DECLARATION =
      EnumSet.of(Code.UNKNOWN_NAME, Code.UNKNOWN_TABLE, Code.UNKNOWN_FUNCTION, Code.MISSING_LAKE);

  /**
   * Checks the specs, given by their paths, for the environments that {@code choice} picks from the
   * names of all.
   */
  public static Project check(Map<String, byte[]> specs, UnaryOperator<List<String>> choice) {
    return check(specs, choice, Memo.NONE);
  }

  /** The same, with what earlier checks have found. */
  public static Project check(
      Map<String, byte[]> specs, UnaryOperator<List<String>> choice, Memo memo) {
    Typer.prepare();
    try {
      return DeepStack.call(() -> checkHere(new TreeMap<>(specs), choice, memo));
    } catch (Limits.Exceeded exceeded) {
      return new Project(List.of(exceeded.diagnostic()), List.of(), Model.EMPTY, List.of());
    }
  }

  private static Project checkHere(
      SortedMap<String, byte[]> specs, UnaryOperator<List<String>> choice, Memo memo) {
    Report report = new Report();
    List<SourceFile> files =
        specs.entrySet().stream()
            .flatMap(spec -> SpecFiles.decode(spec.getKey(), spec.getValue(), report).stream())
            .toList();
    LimitScan.check(files);
    List<ParsedFile> parsed = Workers.map(files, file -> FileParser.parse(file, report));
    List<Statement> statements =
        parsed.stream()
            .flatMap(file -> file.statements().stream())
            .collect(Collectors.toCollection(ArrayList::new));
    if (files.size() < specs.size()) {
      statements.add(new Statement.Broken("", ""));
    }

    Declarations declared = new Declarations(statements, report);
    List<Environment> environments = declared.environments();
    Model model = ModelBuilder.build(declared, environments, memo, report);
    Workers.map(Check.all(), check -> check.run(model)).forEach(report::addAll);

    if (!report.hasErrors()) {
      report.addAll(TargetCheck.ignoredEverywhere(model, environments));
    }
    List<Placement> placements = new ArrayList<>();
    Set<List<Object>> seen = new HashSet<>();
    List<String> names = environments.stream().map(Environment::name).toList();
    List<String> chosen = choice.apply(names);
    for (Environment environment :
        environments.stream().filter(each -> chosen.contains(each.name())).toList()) {
      Report own = new Report();
      placements.add(new Placement(model, environment, own));
      DltWriter.checkSize(model, environment).ifPresent(own::add);
      // A mistake that several environments share is reported for the first.
      List<Diagnostic> fresh =
          own.sorted().stream()
              .filter(each -> !seen.contains(List.of(each.code(), each.span())))
              .toList();
      fresh.forEach(each -> seen.add(List.of(each.code(), each.span())));
      report.addAll(fresh);
    }

    List<ParsedFile.Allowance> allowances =
        parsed.stream().flatMap(file -> file.allowances().stream()).toList();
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
                                    && allowed.statement().contains(each.span())))
            .toList();
    return new Project(diagnostics, names, model, List.copyOf(placements));
  }

  public boolean hasErrors() {
    return diagnostics.stream().anyMatch(Diagnostic::isError);
  }

  /** Only a project without errors has deployments. */
  public Optional<Deployment> deployment(String environment) {
    return placements.stream()
        .filter(each -> !hasErrors() && each.environment().name().equals(environment))
        .findFirst()
        .map(Deployment::new);
  }

  /** The text of each generated file, by its path below {@code generated/}; none after an error. */
  public SortedMap<String, String> files() {
    SortedMap<String, String> files = new TreeMap<>();
    for (String environment : environments) {
      deployment(environment)
          .ifPresent(
              each ->
                  each.files().forEach((path, text) -> files.put(environment + "/" + path, text)));
    }
    return files;
  }
}
