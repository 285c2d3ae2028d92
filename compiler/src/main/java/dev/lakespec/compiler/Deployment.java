package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.load.Flows;
import dev.lakespec.compiler.internal.load.LocalInputs;
import dev.lakespec.compiler.internal.load.RefreshWriter;
import dev.lakespec.compiler.internal.load.ReplayWriter;
import dev.lakespec.compiler.internal.load.audit.AuditWriter;
import dev.lakespec.compiler.internal.migrate.plan.PlanBuilder;
import dev.lakespec.compiler.internal.migrate.privacy.StoredValues;
import dev.lakespec.compiler.internal.migrate.report.DifferenceComment;
import dev.lakespec.compiler.internal.migrate.report.PlanComment;
import dev.lakespec.compiler.internal.migrate.report.Rejections;
import dev.lakespec.compiler.internal.migrate.report.SpecRules;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.output.GeneratedFiles;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.preview.PreviewWriter;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.target.Target;
import dev.lakespec.compiler.internal.target.registry.Targets;
import dev.lakespec.compiler.internal.upkeep.ComparisonWriter;
import dev.lakespec.compiler.internal.upkeep.ErasureWriter;
import dev.lakespec.compiler.internal.upkeep.MaintenanceWriter;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.lake.RunInputs;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.Naming;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.preview.Preview;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Digest;
import dev.lakespec.program.text.Version;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.upkeep.Comparison;
import dev.lakespec.program.upkeep.Difference;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.MaintenancePlan;
import dev.lakespec.program.upkeep.Replay;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A project without errors, compiled for one environment. */
@Unstable
public final class Deployment implements Program {
  private final Placement placement;
  private final Target target;
  private final Workers workers;
  private final List<Flow> flows;
  private @Nullable SortedMap<String, String> files;

  Deployment(Placement placement, Workers workers) {
    this.placement = placement;
    this.target = Targets.of(placement.environment());
    this.workers = workers;
    this.flows =
        workers.map(
            model().entities().values().stream()
                .filter(
                    entity ->
                        entity.kind() != EntityKind.FILES || entity.storage().copyFrom() != null)
                .toList(),
            entity -> Flows.of(entity, placement));
  }

  static LakeAddress addressOf(Placement placement) {
    Environment environment = placement.environment();
    return new LakeAddress(
        placement.lake(),
        environment.name(),
        environment.label(),
        placement.naming(),
        Targets.of(environment).engineOf(environment),
        placement.stateFolder(),
        placement.recordsFolder(),
        placement.leaseFolder(),
        environment.localFolder());
  }

  @Override
  public LakeAddress address() {
    return addressOf(placement);
  }

  public Model model() {
    return placement.model();
  }

  /** The name of the environment's target, to show to people. */
  public String targetName() {
    return Targets.nameOf(placement.environment());
  }

  /** The columns of an entity, and of each table or view that it has beside its own name. */
  public Map<EntityName, List<Column>> objectsOf(Entity entity) {
    return placement.objectsOf(entity);
  }

  public boolean isInPipeline(Entity entity) {
    return placement.environment().isInPipeline(entity);
  }

  /**
   * The folder of a table or file set, or null if the catalog or a pipeline manages its storage.
   */
  public @Nullable String locationOf(EntityName name) {
    return placement.locationOf(name);
  }

  /**
   * The topics that an entity stands for, or the destination of a sink, as a spec would write it.
   */
  public Optional<String> endpointOf(Entity entity) {
    return placement.endpointOf(entity);
  }

  @Override
  public Naming naming() {
    return placement.naming();
  }

  @Override
  public Dependencies dependencies() {
    return placement.dependencies();
  }

  @Override
  public EntityName ownerOf(ObjectName table) {
    return placement.ownerOf(table);
  }

  @Override
  public Catalog catalog() {
    return new CatalogBuilder(placement).catalog();
  }

  @Override
  public void requireRunnable() {
    throwIfPresent(target.refusalOfRun(placement.environment()));
  }

  private static void throwIfPresent(Optional<LakeFailure> refusal) {
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  @Override
  public Job job(Set<EntityName> refreshed) {
    return new Job(
        flows,
        model().assertions().stream()
            .map(
                each ->
                    AuditWriter.assertion(each, query -> target.bind(query, placement), model()))
            .toList(),
        model().entities().values().stream()
            .filter(
                entity ->
                    refreshed.contains(entity.name())
                        && entity.kind() == EntityKind.STREAMED
                        && RefreshWriter.isAllowed(entity)
                        && !isInPipeline(entity))
            .collect(toMap(Entity::name, entity -> RefreshWriter.of(entity, placement))),
        runLog(),
        Records.NONE);
  }

  @Override
  public Optional<RunInputs> runInputs() {
    return LocalInputs.foldersOf(model(), address(), job(Set.of()))
        .map(
            folders ->
                new RunInputs(
                    Digest.of(
                        (Version.NUMBER
                                + new TreeMap<>(placement.environment().settings())
                                + files())
                            .getBytes(UTF_8)),
                    folders));
  }

  @Override
  public RunLog runLog() {
    Environment environment = placement.environment();
    // A table may not lie in a volume.
    boolean hasPlace =
        environment.isEmbedded()
            || (environment.root() != null
                && !(environment.can(Capability.BUNDLE)
                    && Location.isInVolume(placement.recordsFolder())));
    return RunLog.at(
        placement.lake(),
        placement.schemaOf("lakespec").child("runs"),
        hasPlace ? placement.recordsFolder() + "/runs" : null);
  }

  @Override
  public Records records(Plan applied, Set<EntityName> replaced) {
    return new Records(
        SpecRules.of(placement),
        new StoredValues(applied.from(), applied.to(), placement, replaced).incoming());
  }

  /**
   * The job that the generated files hold. In an environment where Lakespec has no Spark session of
   * its own, the job also includes each full refresh and the {@link Records}, since only the runner
   * can load a stream there.
   */
  public Job generatedJob() {
    if (placement.environment().hasOwnSession()) {
      return job(Set.of());
    }
    // A pipeline loads its entities without the runner, so nothing records their rules.
    SortedMap<String, Map<String, String>> rules =
        new TreeMap<>(SpecRules.of(placement).byObject());
    model().entities().values().stream()
        .filter(this::isInPipeline)
        .forEach(entity -> rules.remove(entity.name().toString()));
    return job(model().entities().keySet())
        .with(
            new Records(
                new LoadRules(rules),
                new StoredValues(Catalog.EMPTY, catalog(), placement, Set.of()).incoming()));
  }

  /** The text of each generated file, by its path below {@code generated/<env>/}. */
  public synchronized SortedMap<String, String> files() {
    if (files == null) {
      files =
          new GeneratedFiles(placement, target.files(placement))
              .write(generatedJob(), targetName(), workers);
    }
    return files;
  }

  /** The paths that an entity's generated files may have. */
  static List<String> pathsOf(Entity entity) {
    return GeneratedFile.pathsOf(
        entity.name(), entity.feeders().stream().map(Feeder::name).toList());
  }

  /** The generated files of one entity, by their paths, the most telling first. */
  public static Map<String, String> filesOf(Entity entity, Map<String, String> files) {
    return pathsOf(entity).stream()
        .filter(files::containsKey)
        .collect(toMap(path -> path, files::get, (one, same) -> one, LinkedHashMap::new));
  }

  /**
   * Plans from a live lake. The objects that a pipeline owns are not read from the lake, so the
   * plan leaves them out.
   */
  @Override
  public Plan planFrom(Catalog existing, Plan.Facts facts) {
    return PlanBuilder.between(
            existing.outsidePipelines(), catalog().outsidePipelines(), placement, facts)
        .plan();
  }

  /** Plans offline, from an earlier spec or, if {@code earlier} is null, from an empty lake. */
  public Review reviewFrom(@Nullable Deployment earlier) {
    PlanBuilder.Result planned =
        PlanBuilder.between(
            earlier == null
                ? Catalog.EMPTY
                : StoredValues.asLoaded(earlier.catalog(), earlier.placement),
            catalog(),
            placement,
            Plan.Facts.OFFLINE);
    return new Review(
        target.complete(planned, earlier == null ? null : earlier.placement, placement),
        ruleChangesFrom(earlier == null ? LoadRules.NONE : SpecRules.of(earlier.placement)));
  }

  public boolean hasSameTarget(Deployment other) {
    return target.equals(other.target);
  }

  /** A review as a comment for a pull request. */
  public String markdown(Review review) {
    return PlanComment.write(review.plan(), review.ruleChanges(), placement);
  }

  @Override
  public List<RuleChange> ruleChangesFrom(LoadRules earlier) {
    return SpecRules.changesFrom(earlier, placement);
  }

  @Override
  public Optional<String> rejectedRowsQuery(RuleChange change, Plan plan) {
    return Rejections.query(change, plan, placement);
  }

  @Override
  public List<Replay> replays(Set<EntityName> selected) {
    return model().entities().values().stream()
        .filter(entity -> selected.contains(entity.name()) && entity.has(Companion.ERROR))
        .map(entity -> new ReplayWriter(entity, placement).replay())
        .toList();
  }

  /**
   * The query for the rows that an entity's query would give now or, if {@code cte} is not null,
   * one of its CTEs.
   *
   * @param ask answers a question about the lake. It is called on this thread, to which Spark ties
   *     its session
   */
  public Preview preview(
      EntityName entity, @Nullable String cte, int limit, Predicate<Preview.Probe> ask) {
    PreviewWriter writer =
        new PreviewWriter(requireNonNull(model().entities().get(entity)), placement, ask);
    return cte == null ? writer.rows(limit) : writer.cte(cte, limit);
  }

  @Override
  public Set<ObjectName> protectedTables() {
    return model().entities().values().stream()
        .filter(Entity::isProtected)
        .flatMap(entity -> entity.tables().stream())
        .map(placement::nameOf)
        .collect(toSet());
  }

  @Override
  public Comparison comparison(
      EntityName entity, Comparison.Side before, Comparison.Side after, Set<String> hidden) {
    return new ComparisonWriter(
            requireNonNull(model().entities().get(entity)), before, after, hidden)
        .comparison();
  }

  /** The differences from another environment's rows, as a comment for a pull request. */
  public String markdown(List<Difference> differences, String from) {
    return DifferenceComment.write(differences, from, placement.environment().name());
  }

  @Override
  public MaintenancePlan maintenance(Set<EntityName> selected) {
    return MaintenanceWriter.plan(selected, placement);
  }

  @Override
  public Erasure erasure(String subject, Catalog live) {
    throwIfPresent(target.refusalOfErasure(placement.environment()));
    return new ErasureWriter(placement, subject, live).erasure();
  }
}
