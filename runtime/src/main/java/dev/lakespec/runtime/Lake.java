package dev.lakespec.runtime;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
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
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.internal.lake.LockedEngine;
import dev.lakespec.runtime.internal.run.Request;
import dev.lakespec.runtime.internal.upkeep.Eraser;
import dev.lakespec.runtime.internal.upkeep.Maintainer;
import dev.lakespec.runtime.report.Erased;
import dev.lakespec.runtime.report.Maintained;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
          Plan plan = live().plan();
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
          live().applier().apply(read, consent(allow));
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
          return live()
              .run(program.job(Set.of()), live().requireApplied(), request(entities, false, allow));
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
    return call(() -> live().run(program.job(Set.of()), applied, request(all, false)));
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
          return live().run(job, live().requireApplied(), request(entities, true, allow));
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
   * @return what was done to each table
   * @throws Failure if the lake cannot be maintained
   */
  @Unstable
  public List<Maintained> maintain(List<Maintenance> tables, boolean dryRun) throws Failure {
    return call(() -> new Maintainer(live()).run(tables, dryRun));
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
          Erasure erasure = program.erasure(subject, live().catalog());
          Eraser.requireConsent(erasure, consent(allow));
          return new Eraser(live(), erasure, locked().project()).erase(values);
        });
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
    return new LiveLake(program, locked().engine(), opening.progress());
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
