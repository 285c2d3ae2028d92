package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.cache.ProjectCache;
import dev.lakespec.compiler.internal.front.source.GitRevision;
import dev.lakespec.compiler.internal.front.source.ProjectFiles;
import dev.lakespec.compiler.internal.project.ParsedFiles;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.semantics.environment.Overrides;
import dev.lakespec.compiler.internal.semantics.resolve.Focus;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.source.Name;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The specs of one project, from a folder or from memory, and all that earlier compiles have learnt
 * about them. A compile parses only the files that changed, and asks Spark's analyzer only about
 * the queries that an edit affects.
 *
 * <p>Any thread may call any method. Compiles run one at a time.
 */
public final class Workspace {
  private final @Nullable Path folder;
  private final @Nullable ProjectCache cache;
  private final Map<String, byte[]> inMemory = new ConcurrentHashMap<>();
  private final java.util.concurrent.Executor pool = Workers.newPool();
  private final java.util.concurrent.atomic.AtomicLong cancellations =
      new java.util.concurrent.atomic.AtomicLong();
  private final ParsedFiles parsed = new ParsedFiles();
  private @Nullable Memo memo;
  private volatile @Nullable SortedMap<String, byte[]> lastRead;
  private volatile Overrides overrides = Overrides.NONE;

  private Workspace(@Nullable Path folder, @Nullable ProjectCache cache) {
    this.folder = folder;
    this.cache = cache;
  }

  /**
   * A workspace that reads every {@code *.lake} file below a folder at each compile, and writes
   * nothing there.
   *
   * @param projectFolder the folder of the specs
   * @return the workspace
   */
  public static Workspace of(Path projectFolder) {
    return new Workspace(projectFolder, null);
  }

  /**
   * As {@link #of}, but it shares the command line's cache under {@code .lakespec/} in that folder.
   *
   * @param projectFolder the folder of the specs
   * @return the workspace
   */
  public static Workspace withCache(Path projectFolder) {
    return new Workspace(projectFolder, new ProjectCache(projectFolder));
  }

  /** {@return a workspace whose only specs are those given to {@link #put}} */
  public static Workspace inMemory() {
    return new Workspace(null, null);
  }

  /** A workspace in memory with these specs, given by their paths. */
  @Unstable
  public static Workspace inMemory(Map<String, byte[]> specs) {
    Workspace workspace = inMemory();
    workspace.inMemory.putAll(specs);
    return workspace;
  }

  /** The specs of a project folder as they were at a git revision. */
  @Unstable
  public static Workspace atRevision(Path projectFolder, String revision) throws IOException {
    return inMemory(new GitRevision(projectFolder, revision).specs());
  }

  /** The git commit that is checked out in a project folder, if there is one. */
  @Unstable
  public static Optional<String> commitOf(Path projectFolder) {
    return new GitRevision(projectFolder, "HEAD").commit();
  }

  /**
   * Gives a spec this text, in place of any file at that path. An editor calls it with unsaved
   * text.
   *
   * @param path from the project folder, with forward slashes
   * @param text the whole spec
   * @return this workspace
   */
  public Workspace put(String path, String text) {
    inMemory.put(path, text.getBytes(UTF_8));
    return this;
  }

  /**
   * Forgets the text that {@link #put} gave a spec, so that its file counts again, if there is one.
   *
   * @param path as given to {@link #put}
   */
  public void revert(String path) {
    inMemory.remove(path);
  }

  /**
   * Gives values to variables, in place of those that the environments declare.
   *
   * @param values by the variables' names in lower case
   * @param spared an environment that keeps the values which it declares, or null
   * @return this workspace
   */
  @Unstable
  public Workspace override(Map<String, String> values, @Nullable String spared) {
    overrides = new Overrides(Map.copyOf(values), spared);
    return this;
  }

  /**
   * Checks the specs as they are now, for every environment.
   *
   * @return the result, also if the specs have errors
   * @throws IOException if the folder or a spec cannot be read
   * @throws CancellationException if {@link #cancel} is called meanwhile
   */
  public Compilation compile() throws IOException {
    return compile(UnaryOperator.identity());
  }

  /**
   * Checks the specs for the environments that {@code choice} picks from the list of all
   * environment names.
   */
  @Unstable
  public Compilation compile(UnaryOperator<List<String>> choice) throws IOException {
    long before = cancellations.get();
    return compile(inputs(), choice, Focus.ALL, before);
  }

  /**
   * Stops the compiles that have begun, or that wait for their turn. Later compiles are not
   * affected.
   */
  public void cancel() {
    cancellations.incrementAndGet();
  }

  /** The content of each spec, by its path. */
  @Unstable
  public SortedMap<String, byte[]> specs() throws IOException {
    SortedMap<String, byte[]> specs = inputs();
    specs.keySet().removeIf(path -> !inMemory.containsKey(path) && !isSpec(path));
    return specs;
  }

  /** The specs, and the Avro schemas beside them. */
  @Unstable
  public SortedMap<String, byte[]> inputs() throws IOException {
    SortedMap<String, byte[]> specs = readFolder();
    specs.putAll(inMemory);
    return specs;
  }

  private SortedMap<String, byte[]> readFolder() throws IOException {
    SortedMap<String, byte[]> read = folder == null ? new TreeMap<>() : ProjectFiles.read(folder);
    lastRead = read;
    return new TreeMap<>(read);
  }

  /** Whether a path from the project folder, with forward slashes, is that of a spec. */
  @Unstable
  public static boolean isSpec(String path) {
    return ProjectFiles.isSpec(path);
  }

  /**
   * Checks the specs as if some had other texts. The folder is taken as the last compile found it.
   *
   * @param only if not null, the one spec whose diagnostics are wanted. Only the entities that it
   *     depends on are then checked, so mistakes that involve others, such as a clash of locations,
   *     are not found
   */
  @Unstable
  public Compilation preview(Map<String, String> texts, @Nullable String only) throws IOException {
    long before = cancellations.get();
    SortedMap<String, byte[]> known = lastRead;
    SortedMap<String, byte[]> specs = known == null ? readFolder() : new TreeMap<>(known);
    specs.putAll(inMemory);
    texts.forEach((path, text) -> specs.put(path, text.getBytes(UTF_8)));
    return compile(specs, UnaryOperator.identity(), new Focus(only), before);
  }

  /** Whether the workspace has any spec. No spec is read to find out. */
  @Unstable
  public boolean hasSpecs() throws IOException {
    return !inMemory.isEmpty() || (folder != null && ProjectFiles.hasSpec(folder));
  }

  /**
   * Checks one environment, or all environments if {@code environment} is null. The result comes
   * from the cache as far as the specs are those of the last check.
   */
  @Unstable
  public CheckResult check(@Nullable String environment) throws IOException {
    SortedMap<String, byte[]> specs = inputs();
    Optional<LastOutcome> last = lastOutcome(environment);
    Optional<CheckResult> known = last.flatMap(outcome -> outcome.check(specs));
    if (known.isPresent()) {
      return known.get();
    }
    Compilation compilation = compile(specs, only(environment), Focus.ALL, cancellations.get());
    last.ifPresent(outcome -> outcome.keep(compilation, specs, null));
    return compilation.result();
  }

  /**
   * The result of a check, and how a folder differs from the generated files.
   *
   * @param folder null if the specs have errors
   */
  @Unstable
  public record Generation(CheckResult result, @Nullable GeneratedFolder folder) {}

  /**
   * Checks as {@link #check} does, and compares the generated files with a folder without writing
   * them.
   */
  @Unstable
  public Generation generate(Path target, @Nullable String environment) throws IOException {
    SortedMap<String, byte[]> specs = inputs();
    Optional<LastOutcome> last = lastOutcome(environment);
    Optional<Generation> known =
        last.flatMap(outcome -> outcome.generate(specs, target, uncancelled()));
    if (known.isPresent()) {
      return known.get();
    }
    Compilation compilation = compile(specs, only(environment), Focus.ALL, cancellations.get());
    if (compilation.hasErrors()) {
      return new Generation(compilation.result(), null);
    }
    GeneratedFolder generated = compilation.generatedIn(target, environment == null);
    last.ifPresent(outcome -> outcome.keep(compilation, specs, generated.checksums()));
    return new Generation(compilation.result(), generated);
  }

  /**
   * A {@code choice} for {@link #compile(UnaryOperator)} that picks one environment, or all
   * environments if {@code environment} is null.
   */
  @Unstable
  public static UnaryOperator<List<String>> only(@Nullable String environment) {
    return names -> environment == null ? names : List.of(Name.key(environment));
  }

  private Compilation compile(
      SortedMap<String, byte[]> specs,
      UnaryOperator<List<String>> choice,
      Focus focus,
      long before) {
    return compile(specs, choice, focus, !focus.equals(Focus.ALL), before);
  }

  /**
   * Compiles these specs.
   *
   * @param isPart whether the project has queries that this compile does not see
   * @param before the number of cancellations when this compile began
   */
  private Compilation compile(
      SortedMap<String, byte[]> specs,
      UnaryOperator<List<String>> choice,
      Focus focus,
      boolean isPart,
      long before) {
    Workers workers = new Workers(pool, () -> cancellations.get() != before);

    synchronized (parsed) {
      Memo known =
          memo != null
              ? memo
              : Optional.ofNullable(cache).flatMap(ProjectCache::memo).orElseGet(Memo::empty);
      Project project;
      try {
        workers.stopIfCancelled();
        project =
            Project.check(
                specs, choice, new Project.Context(parsed, known, workers, overrides, focus));
      } catch (CancellationException cancelled) {
        memo = known.next(true);
        throw cancelled;
      }
      memo = known.next(project.hasErrors() || isPart);
      if (cache != null) {
        cache.keep(memo);
      }
      return new Compilation(project, uncancelled());
    }
  }

  private Workers uncancelled() {
    return new Workers(pool, () -> false);
  }

  /** Empty for a workspace without a cache. */
  private Optional<LastOutcome> lastOutcome(@Nullable String environment) {
    long before = cancellations.get();
    return Optional.ofNullable(cache)
        .map(
            kept ->
                new LastOutcome(
                    kept,
                    environment,
                    overrides.values(),
                    part -> compile(part, only(environment), Focus.ALL, true, before)));
  }
}
