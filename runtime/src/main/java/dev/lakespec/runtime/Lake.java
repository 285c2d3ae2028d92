package dev.lakespec.runtime;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.Selector;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.RefreshRules;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.Maintenance;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.clone.Cloning;
import dev.lakespec.runtime.internal.clone.Removal;
import dev.lakespec.runtime.internal.clone.RowDiffer;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.history.Restorer;
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.internal.lake.LockedEngine;
import dev.lakespec.runtime.internal.quiet.QuietRun;
import dev.lakespec.runtime.internal.run.Request;
import dev.lakespec.runtime.internal.upkeep.Eraser;
import dev.lakespec.runtime.internal.upkeep.Maintainer;
import dev.lakespec.runtime.report.Changes;
import dev.lakespec.runtime.report.Compared;
import dev.lakespec.runtime.report.Erased;
import dev.lakespec.runtime.report.Maintained;
import dev.lakespec.runtime.report.Pace;
import dev.lakespec.runtime.report.PastCommand;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One environment of a project, opened on its engine. A {@code Lake} holds the lake's lock until it
 * is closed. The JVM needs Spark's {@code --add-opens} flags, and must not have another Spark
 * session.
 */
public final class Lake implements AutoCloseable {
  private final Path projectFolder;
  private final Program program;
  private final Opening opening;
  private @Nullable LockedEngine locked;

  private Lake(Path projectFolder, Program program, Opening opening) {
    this.projectFolder = projectFolder;
    this.program = program;
    this.opening = opening;
  }

  /** A problem in the spec, the data or the lake. */
  public static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    /** The failure, with its hint and rows. */
    private final LakeFailure problem;

    private Failure(LakeFailure problem) {
      super(
          problem.getMessage() + (problem.hint() == null ? "" : "\nhint: " + problem.hint()),
          problem);
      this.problem = problem;
    }

    /**
     * {@return the failure, with its message, its hint and a few offending rows as separate parts}
     */
    public LakeFailure problem() {
      return problem;
    }
  }

  /**
   * Checks the project's specs, and opens the lake of one of its environments.
   *
   * @param projectFolder the folder of the specs
   * @param environment its name, such as {@code local}
   * @return the lake, which the caller closes
   * @throws IOException if the folder or a spec cannot be read
   * @throws Failure if a spec has errors, another process holds the lake, or the engine does not
   *     start
   */
  public static Lake open(Path projectFolder, String environment) throws IOException, Failure {
    return open(projectFolder, environment, Engines::start);
  }

  static Lake open(Path projectFolder, String environment, Engine.Starter starter)
      throws IOException, Failure {
    Compilation compilation = Workspace.of(projectFolder).compile(Workspace.only(environment));
    if (compilation.hasErrors()) {
      throw new Failure(
          new LakeFailure(new DiagnosticPrinter(false).print(compilation.diagnostics()), null));
    }
    Program program =
        compilation
            .deployment(environment)
            .orElseThrow(
                () ->
                    new Failure(
                        new LakeFailure("there is no environment `" + environment + "`", null)));
    Lake lake = of(projectFolder, program, new Opening(starter, "a Java program", Progress.SILENT));
    call(lake::locked);
    return lake;
  }

  /**
   * Returns a lake that takes its lock and starts its engine lazily, so that an invalid request
   * fails without waiting for either.
   *
   * @param projectFolder the folder of the specs
   * @param program what one environment compiles to
   * @param opening how to start the engine, and where to report progress
   * @return the lake, which the caller closes
   */
  @Unstable
  public static Lake of(Path projectFolder, Program program, Opening opening) {
    return new Lake(projectFolder, program, opening);
  }

  /**
   * Finds entities as the command line does.
   *
   * @param selectors such as {@code raw.orders}, {@code raw.*}, {@code +x} or {@code x+}
   * @return the entities that any selector names or, with no selector, all
   * @throws Failure if a selector names no entity
   */
  public Set<EntityName> select(String... selectors) throws Failure {
    Dependencies graph = program.dependencies();
    return call(
        () ->
            Selector.selectAll(
                List.of(selectors),
                graph,
                selector ->
                    new LakeFailure(
                        "no entity matches `" + selector.text() + "`", selector.hint(graph))));
  }

  /**
   * Compares the lake with the spec, as {@code lakespec plan} does. It changes nothing.
   *
   * @return the steps, and the load rules that differ from those of the last run
   * @throws Failure if the plan is refused, or stored rows would stop one of its steps
   */
  public Review plan() throws Failure {
    return call(
        () -> {
          Plan plan = live().plan();
          live().applier().verify(plan);
          return new Review(plan, live().ruleChanges(plan));
        });
  }

  /**
   * Changes the lake's tables and views to match the spec.
   *
   * @param allow consent, as {@code --allow} takes it, such as {@code rewrite:raw.*} or {@code
   *     rewrite,data-loss}
   * @return the plan that was carried out
   * @throws Failure if the plan is refused or lacks consent, in which case nothing is changed, or a
   *     step fails
   */
  public Plan migrate(String... allow) throws Failure {
    return call(
        () -> {
          Plan plan = live().settled().plan();
          live().applier().apply(plan, consent(allow));
          return plan;
        });
  }

  /**
   * The same as {@link #migrate}, with a shorter result.
   *
   * @param allow consent, as {@code --allow} takes it
   * @return the number of steps that it took
   * @throws Failure as {@link #migrate} does
   */
  public int apply(String... allow) throws Failure {
    return migrate(allow).steps().size();
  }

  /**
   * Runs a script, as {@code lakespec apply --script} does.
   *
   * @param script the text, from {@code lakespec plan --format sql} or written by hand
   * @param allow consent, as {@code --allow} takes it
   * @throws Failure if the lake is not as the script expects or consent is lacking, in which case
   *     nothing is changed, or a statement fails
   */
  public void applyScript(String script, String... allow) throws Failure {
    call(
        () -> {
          PlanScript read = PlanScript.read(script);
          live().settled().applier().apply(read, consent(allow));
          return read;
        });
  }

  /**
   * Loads all entities. One failed load does not stop those that do not depend on it.
   *
   * @return the number of rows written to each entity, by the entity's name
   * @throws Failure for the first entity or assertion that failed, after the others have been
   *     loaded
   */
  public Map<String, Long> run() throws Failure {
    Results results = load(select());
    for (Results.Problem problem : results.problems()) {
      if (problem.fatal()) {
        throw new Failure(problem.failure());
      }
    }
    Map<String, Long> rows = new LinkedHashMap<>();
    results.entities().forEach(outcome -> rows.put(outcome.entity().toString(), outcome.rows()));
    return rows;
  }

  /**
   * Loads entities in dependency order, as {@code lakespec run} does.
   *
   * @param entities from {@link #select}
   * @return what happened to each entity and assertion. A failed load is a result, and not an
   *     exception
   * @throws Failure if nothing can be loaded, as when the lake is behind the spec
   */
  public Results load(Set<EntityName> entities) throws Failure {
    return load(entities, new String[0]);
  }

  /**
   * The same as {@link #load(Set)}, with consent.
   *
   * @param entities from {@link #select}
   * @param allow consent, as {@code --allow} takes it. With {@code data-loss}, a snapshot may
   *     delete more than half of an entity's keys
   * @return what happened to each entity and assertion
   * @throws Failure if nothing can be loaded
   */
  public Results load(Set<EntityName> entities, String... allow) throws Failure {
    requireKnown(entities);
    return call(
        () -> {
          program.requireRunnable();
          Request request = request(entities, false, allow);
          return runQuietly(entities)
              .orElseGet(() -> run(live().settled().requireApplied(), request));
        });
  }

  /**
   * Keeps loading entities until it is asked to stop, as {@code lakespec run --continuous} does.
   *
   * @param entities from {@link #select}
   * @param pace how often to look for what is new, what stops the run, and who hears of it
   * @param allow consent, as {@code --allow} takes it
   * @return the rows of all batches together
   * @throws Failure if nothing can be loaded, or the lake's lease is lost
   */
  @Unstable
  public Results loadContinuously(Set<EntityName> entities, Pace pace, String... allow)
      throws Failure {
    requireKnown(entities);
    return call(
        () -> {
          program.requireRunnable();
          if (!(program.address().engine() instanceof EngineSpec.OwnSession)) {
            throw new LakeFailure(
                "a JDBC connection cannot keep streams going",
                "start the runner with --continuous");
          }
          return live()
              .runContinuously(
                  program.job(Set.of()),
                  live().settled().requireApplied(),
                  request(entities, false, allow),
                  pace);
        });
  }

  /**
   * Loads every entity straight after {@link #migrate}, without reading the lake again.
   *
   * @param applied the plan that was just carried out
   * @return what happened to each entity and assertion
   * @throws Failure if nothing can be loaded
   */
  @Unstable
  public Results runAfter(Plan applied) throws Failure {
    Set<EntityName> all = select();
    return call(() -> run(applied, request(all, false)));
  }

  /**
   * Runs all entities without starting an engine, if the lake is known to match the spec and to
   * have nothing new.
   *
   * @return empty if only an engine can tell
   * @throws Failure if another process holds the lake
   */
  @Unstable
  public Optional<Results> runIfNothingIsNew() throws Failure {
    Set<EntityName> all = select();
    return call(() -> runQuietly(all));
  }

  private boolean isEverything(Set<EntityName> entities) {
    return entities.containsAll(program.dependencies().inputs().keySet());
  }

  private Optional<Results> runQuietly(Set<EntityName> entities) {
    return locked == null && isEverything(entities)
        ? LockedEngine.runQuietly(
            projectFolder, program, opening.purpose(), () -> Workspace.commitOf(projectFolder))
        : Optional.empty();
  }

  private Results run(Plan applied, Request request) {
    LiveLake lake = live();
    QuietRun quiet = new QuietRun(program, locked().project());
    Optional<String> inputs = isEverything(request.selected()) ? quiet.inputs() : Optional.empty();
    Results results = lake.run(program.job(Set.of()), applied, request);
    inputs.ifPresent(before -> quiet.remember(before, applied, results, lake.history()));
    return results;
  }

  /**
   * Loads entities again from the start, as {@code lakespec run --full-refresh} does.
   *
   * @param entities from {@link #select}
   * @param allow consent, as {@code --allow} takes it. A streamed entity needs {@code data-loss}
   * @return what happened to each entity and assertion
   * @throws Failure if consent is lacking or an entity refuses a full refresh, in which case
   *     nothing is changed
   */
  public Results refresh(Set<EntityName> entities, String... allow) throws Failure {
    requireKnown(entities);
    return call(
        () -> {
          program.requireRunnable();
          Job job = program.job(program.dependencies().withDownstream(entities));
          RefreshRules.require(job, entities, consent(allow)::lacking);
          return live().run(job, live().settled().requireApplied(), request(entities, true, allow));
        });
  }

  /**
   * Checks stored rows against expectations, keys and assertions, as {@code lakespec audit} does.
   *
   * @param entities from {@link #select}
   * @return what was found for each entity and assertion
   * @throws Failure if the engine cannot be reached
   */
  public Results audit(Set<EntityName> entities) throws Failure {
    requireKnown(entities);
    return call(() -> live().audit(entities));
  }

  /**
   * Compacts and vacuums tables, as {@code lakespec maintain} does.
   *
   * @param tables the statements for each table
   * @param dryRun whether to report only, and change nothing
   * @param warn hears of the clones that need a table's files, before any file is deleted
   * @return what was done to each table
   * @throws Failure if the lake cannot be maintained
   */
  @Unstable
  public List<Maintained> maintain(List<Maintenance> tables, boolean dryRun, Consumer<String> warn)
      throws Failure {
    return call(() -> new Maintainer(dryRun ? live() : live().settled()).run(tables, dryRun, warn));
  }

  /**
   * Reports what {@link #erase} would do, and changes nothing.
   *
   * @param subject the kind of person
   * @param values the values that identify the people
   * @return the rows found in each table, and the places that would not be cleaned
   * @throws Failure if the lake is behind the spec, or the engine cannot erase
   */
  @Unstable
  public Erased previewErasure(String subject, List<String> values) throws Failure {
    return call(
        () ->
            new Eraser(live(), program.erasure(subject, live().catalog()), locked().project())
                .preview(values));
  }

  /**
   * Removes people from every table, including the tables' files and Delta history.
   *
   * @param subject the kind of person
   * @param values the values that identify the people
   * @param allow consent, as {@code --allow} takes it
   * @return the rows removed from each table, and the places that were not cleaned
   * @throws Failure if consent is lacking, or the erasure did not finish
   */
  @Unstable
  public Erased erase(String subject, List<String> values, String... allow) throws Failure {
    return call(
        () -> {
          // Check consent twice: first from the spec alone, so that most refusals come before an
          // engine starts, and then with what the live tables add.
          Eraser.requireConsent(program.erasure(subject, Catalog.EMPTY), consent(allow));
          Erasure erasure = program.erasure(subject, live().settled().catalog());
          Eraser.requireConsent(erasure, consent(allow));
          return new Eraser(live(), erasure, locked().project()).erase(values);
        });
  }

  /**
   * Lists the commands that changed the lake, as {@code lakespec history} does.
   *
   * @return the commands, newest first
   * @throws Failure unless Lakespec starts the environment's Spark session itself
   */
  @Unstable
  public List<PastCommand> history() throws Failure {
    return call(() -> withOwnSession("history").hindsight().commands());
  }

  /**
   * Takes entities, and all that reads them, back to just before a command, as {@code lakespec
   * restore} does.
   *
   * @param before the command's id
   * @param selectors they may also name entities that have left the spec since
   * @param without files that were loaded since and are gone, relative to the project folder
   * @param dryRun whether to report only, and change nothing
   * @param allow consent, as {@code --allow} takes it
   * @return what went back, and what could not
   * @throws Failure if the restore is refused, in which case nothing is changed, or did not finish
   */
  @Unstable
  public Changes restore(
      String before, List<String> selectors, List<String> without, boolean dryRun, String... allow)
      throws Failure {
    return call(
        () -> {
          LiveLake lake = withOwnSession("restore");
          String project = locked().project().toString();
          List<String> shown =
              without.stream().map(path -> Location.shown(Location.of(path), project)).toList();
          return lake.restore(
              new Restorer.Request(before, selectors, shown), dryRun ? null : consent(allow));
        });
  }

  /**
   * Checks quarantined rows again, and loads those that now pass, as {@code lakespec replay} does.
   *
   * @param entities from {@link #select}
   * @param dryRun whether to count only, and change nothing
   * @return what happened to the rows of each entity that has a quarantine
   * @throws Failure if nothing can be replayed, as when the lake is behind the spec
   */
  @Unstable
  public Results replay(Set<EntityName> entities, boolean dryRun) throws Failure {
    requireKnown(entities);
    return call(() -> withOwnSession("replay").replay(entities, dryRun));
  }

  /**
   * Replaces this environment's tables with shallow clones of another's, as {@code lakespec clone}
   * does.
   *
   * @param source the other environment
   * @param entities from {@link #select}; the entities that they stream from are cloned too
   * @param dryRun whether to report only, and change nothing
   * @param allow consent, as {@code --allow} takes it, to replace tables that are no clones
   * @return the clones, and the entities that are not cloned
   * @throws Failure if the environments share a location, or the other one is being loaded
   */
  @Unstable
  public Changes cloneFrom(
      Program source, Set<EntityName> entities, boolean dryRun, String... allow) throws Failure {
    requireKnown(entities);
    return call(
        () ->
            new Cloning(dryRun ? live() : live().settled(), source, locked().project().toString())
                .run(entities, dryRun ? null : consent(allow)));
  }

  /**
   * Drops clones, as {@code lakespec clone --drop} does.
   *
   * @param entities from {@link #select}
   * @param dryRun whether to report only, and change nothing
   * @return the tables that were dropped
   * @throws Failure if the engine cannot be reached
   */
  @Unstable
  public Changes dropClones(Set<EntityName> entities, boolean dryRun) throws Failure {
    requireKnown(entities);
    return call(
        () ->
            new Removal(dryRun ? live() : live().settled(), live().catalog())
                .dropClones(entities, dryRun));
  }

  /**
   * Compares this environment's rows with another's, as {@code lakespec diff} does.
   *
   * @param source the other environment
   * @param entities from {@link #select}
   * @return the differences on the way from the other environment to this one
   * @throws Failure if a table cannot be read
   */
  @Unstable
  public Compared diffFrom(Program source, Set<EntityName> entities) throws Failure {
    requireKnown(entities);
    return call(() -> new RowDiffer(live(), source).compare(entities));
  }

  /** Refuses a command before any connection is opened for it. */
  private LiveLake withOwnSession(String command) {
    if (!(program.address().engine() instanceof EngineSpec.OwnSession)) {
      throw LakeFailure.needsOwnSession(command, program.address().environment());
    }
    return live();
  }

  private void requireKnown(Set<EntityName> entities) throws Failure {
    Set<EntityName> known = select();
    for (EntityName entity : entities) {
      if (!known.contains(entity)) {
        throw new Failure(
            new LakeFailure(
                "the spec has no entity `" + entity + "`", "take the names from `Lake.select`"));
      }
    }
  }

  private Request request(Set<EntityName> entities, boolean fullRefresh, String... allow) {
    Consent consent = consent(allow);
    return new Request(
        entities,
        fullRefresh,
        table -> consent.lacking(List.of(new Consent.Need(Consent.DATA_LOSS, table))).isEmpty());
  }

  private Consent consent(String... allow) {
    return new Consent(List.of(allow), program);
  }

  private LiveLake live() {
    Engine engine = locked().engine();
    return new LiveLake(
        program,
        engine,
        new History(program, engine, () -> Workspace.commitOf(projectFolder)),
        opening.progress());
  }

  private LockedEngine locked() {
    if (locked == null) {
      locked = LockedEngine.open(projectFolder, program.address(), opening);
    }
    return locked;
  }

  private static <T> T call(Supplier<T> work) throws Failure {
    try {
      return work.get();
    } catch (LakeFailure failure) {
      throw new Failure(failure);
    }
  }

  /** Stops the engine, and frees the lock. */
  @Override
  public void close() {
    if (locked != null) {
      locked.close();
    }
  }
}
