package dev.lakespec.cli.cache;

import dev.lakespec.compiler.internal.analysis.typing.Typer;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.memo.Encoder;
import dev.lakespec.compiler.internal.memo.Memo;
import dev.lakespec.compiler.internal.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The last outcome for exactly these specs, which takes no class of Spark's; and, for other specs,
 * Catalyst's answers.
 */
public final class ProjectCache {
  private final SortedMap<String, byte[]> specs;
  private final CacheFile outcome;
  private final CacheFile answers;
  private final String key;

  /** {@code environment} is the one that was asked for, if one was. */
  public ProjectCache(Path project, SortedMap<String, byte[]> specs, @Nullable String environment) {
    this.specs = specs;
    this.outcome = new CacheFile(project, "outcome");
    this.answers = new CacheFile(project, "answers");
    Encoder all = new Encoder().textOrNull(environment);
    this.key =
        all.list(specs.entrySet(), spec -> all.text(spec.getKey()).bytes(spec.getValue())).digest();
  }

  public Optional<Summary> summary() {
    return outcome.read().filter(stored -> stored.text().equals(key)).map(Summary::read);
  }

  /** One with errors is not kept: its files may hold a secret that no message shows. */
  public void keep(Summary summary) {
    if (summary.diagnostics().stream().noneMatch(Diagnostic::isError)) {
      outcome.write(stored -> summary.write(stored.text(key)));
    }
  }

  public Project check(UnaryOperator<List<String>> choice) {
    Typer.prepare();
    Memo memo = answers.read().map(Memo::read).orElseGet(Memo::empty);
    Project project = Project.check(specs, choice, memo);
    answers.write(stored -> memo.write(stored, project.hasErrors()));
    return project;
  }
}
