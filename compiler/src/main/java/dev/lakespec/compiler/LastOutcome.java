package dev.lakespec.compiler;

import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.internal.cache.ProjectCache;
import dev.lakespec.compiler.internal.cache.Summary;
import dev.lakespec.compiler.internal.project.SpecGraphs;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.compiler.threads.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code check} and {@code compile} from their last outcome, as far as the specs allow, and
 * keeps the next outcome.
 */
final class LastOutcome {
  private final ProjectCache cache;
  private final List<String> key;
  private final boolean isOfAllEnvironments;
  private final Function<SortedMap<String, byte[]>, Compilation> partCompiler;

  /**
   * @param environment the environment that was asked for, or null for all
   * @param variables the values that override those of the specs
   * @param partCompiler compiles some of the project's specs
   */
  LastOutcome(
      ProjectCache cache,
      @Nullable String environment,
      Map<String, String> variables,
      Function<SortedMap<String, byte[]>, Compilation> partCompiler) {
    this.cache = cache;
    this.key = ProjectCache.keyOf(environment, variables);
    this.isOfAllEnvironments = environment == null;
    this.partCompiler = partCompiler;
  }

  /** Empty if the whole project must be compiled. */
  Optional<CheckResult> check(SortedMap<String, byte[]> specs) {
    return cache
        .outcome(key)
        .flatMap(last -> editSince(last, specs, path -> Optional.empty()))
        .map(edit -> edit.outcome().summary().result());
  }

  /**
   * Empty if the whole project must be compiled, as it must if the target is not as the last
   * compile left it.
   */
  Optional<Workspace.Generation> generate(
      SortedMap<String, byte[]> specs, Path target, Workers workers) {
    ProjectCache.Outcome last = cache.outcome(key).orElse(null);
    Map<String, Long> checksums = last == null ? null : last.summary().files();
    if (last == null || checksums == null) {
      return Optional.empty();
    }
    FutureTask<Optional<GeneratedFolder>> asLeft =
        new FutureTask<>(
            () ->
                GeneratedFolder.ifUpToDate(
                    target,
                    checksums,
                    last.summary().result().checked(),
                    isOfAllEnvironments,
                    workers));
    DeepStack.thread(asLeft).start();
    return editSince(last, specs, path -> GeneratedFolder.textOf(target.resolve(path)))
        .filter(edit -> edit.outcome().summary().files() != null)
        .flatMap(
            edit ->
                DeepStack.await(asLeft)
                    .map(
                        folder ->
                            new Workspace.Generation(
                                edit.outcome().summary().result(), folder.with(edit.rewritten()))));
  }

  private Optional<Edit> editSince(
      ProjectCache.Outcome last,
      SortedMap<String, byte[]> specs,
      Function<String, Optional<String>> written) {
    Optional<Edit> edit = Edit.since(last, specs, partCompiler, written);
    edit.filter(found -> !found.specs().isEmpty())
        .ifPresent(found -> cache.keep(key, found.outcome()));
    return edit;
  }

  /**
   * Keeps the outcome of a compile of the whole project, unless it has errors. {@code checksums} is
   * null if no files were generated.
   */
  void keep(
      Compilation whole, SortedMap<String, byte[]> specs, @Nullable Map<String, Long> checksums) {
    if (!whole.hasErrors()) {
      cache.keep(
          key,
          new ProjectCache.Outcome(
              specs,
              new Summary(whole.result(), checksums),
              SpecGraphs.of(whole.syntax(), whole.model(), specs.keySet())));
    }
  }
}
