package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.migrate.plan.PlanBuilder;
import dev.lakespec.compiler.internal.migrate.plan.Resending;
import dev.lakespec.compiler.internal.migrate.privacy.PersonalDataPlanner;
import dev.lakespec.compiler.internal.migrate.privacy.StoredValues;
import dev.lakespec.compiler.internal.output.TargetFiles;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.TargetProfile;
import dev.lakespec.compiler.internal.target.databricks.DatabricksFiles;
import dev.lakespec.compiler.internal.target.databricks.DatabricksTarget;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.stored.JobWriter;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Resources;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A DLT pipeline on Databricks creates and loads each entity that has a query. The other tables are
 * as on the target {@code databricks}.
 */
public final class PipelineTarget extends DatabricksTarget {
  @Override
  public TargetProfile profile() {
    Set<Capability> capabilities = EnumSet.copyOf(CAPABILITIES);
    capabilities.add(Capability.PIPELINE);
    return new TargetProfile("dlt", capabilities);
  }

  @Override
  public List<Diagnostic> check(Placement placement) {
    return Lists.concat(
        super.check(placement), PipelineCheck.run(placement.model(), placement.environment()));
  }

  @Override
  public TargetFiles files(Placement placement) {
    return new DatabricksFiles(placement) {
      @Override
      public void addLast(Job job, JobWriter writer) {
        writer
            .files()
            .put(
                GeneratedFile.JOB_SCRIPT,
                GeneratedFile.header(GeneratedFile.JOB_SCRIPT)
                    + Resources.text(PipelineTarget.class, GeneratedFile.JOB_SCRIPT).orElseThrow());
        super.addLast(job, writer);
      }

      @Override
      public void addFor(Entity entity, JobWriter writer) {
        String path = GeneratedFile.pythonPath(entity.name());
        if (entity.kind() == EntityKind.SINK) {
          writer.files().put(path, GeneratedFile.header(path) + SinkFlow.of(entity, placement));
        } else if (placement.environment().isInPipeline(entity)) {
          writer.put(
              GeneratedFile.path("dlt", entity.name()),
              PipelineSql.of(new DatasetWriter(entity, placement).datasets()));
          if (entity.loading().mode() instanceof Merge merge && merge.takesSnapshots()) {
            writer
                .files()
                .put(path, GeneratedFile.header(path) + SnapshotFlow.of(entity, merge, placement));
          }
        }
      }
    };
  }

  @Override
  public Optional<LakeFailure> refusalOfRun(Environment environment) {
    return Optional.of(
        new LakeFailure(
            "a DLT pipeline loads the environment `" + environment.name() + "`",
            startingJob(environment)));
  }

  @Override
  public BoundQuery bind(Query query, Placement placement) {
    return new BoundQuery(List.of(), ReadFiles.bind(query, false, placement));
  }

  @Override
  public Plan complete(
      PlanBuilder.Result planned, @Nullable Placement earlier, Placement placement) {
    Catalog from =
        earlier == null
            ? Catalog.EMPTY
            : StoredValues.asLoaded(PipelineCatalog.of(earlier), earlier);
    Catalog to = PipelineCatalog.of(placement);
    // A pipeline's tables may read plain tables, whose stored values count too.
    PersonalDataPlanner personal =
        new PersonalDataPlanner(
            withTablesOf(planned.plan().from(), from),
            withTablesOf(planned.plan().to(), to),
            placement,
            false);
    Plan plan =
        PipelinePlanner.extend(
            planned, from, personal.wanted(to), personal.refusals(), placement.lake());
    return new Plan(
        plan.steps(),
        plan.refusals(),
        plan.refresh(),
        Lists.concat(plan.notes(), Resending.notes(placement, plan.refresh().keySet(), Map.of()))
            .stream()
            .distinct()
            .toList(),
        plan.remembered(),
        plan.from(),
        plan.to());
  }

  private static Catalog withTablesOf(Catalog plain, Catalog pipeline) {
    Set<ObjectName> piped = pipeline.tables().stream().map(Table::name).collect(toSet());
    return new Catalog(
        List.of(),
        Lists.concat(
            plain.tables().stream().filter(table -> !piped.contains(table.name())).toList(),
            pipeline.tables()),
        List.of(),
        Map.of());
  }
}
