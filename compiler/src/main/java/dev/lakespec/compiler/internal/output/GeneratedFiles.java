package dev.lakespec.compiler.internal.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.stored.JobWriter;
import dev.lakespec.program.stored.StoredJob;
import dev.lakespec.program.text.Json;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Writes the files of one environment, by their paths below {@code generated/<env>/}. */
public final class GeneratedFiles {
  private final Placement placement;
  private final CatalogBuilder objects;
  private final TargetFiles target;

  public GeneratedFiles(Placement placement, TargetFiles target) {
    this.placement = placement;
    this.objects = new CatalogBuilder(placement);
    this.target = target;
  }

  /** {@code targetName} is what the manifest calls the target. */
  public SortedMap<String, String> write(Job job, String targetName, Workers workers) {
    FutureTask<ObjectNode> manifest = new FutureTask<>(() -> Manifest.of(placement, targetName));
    workers.execute(manifest);
    JobWriter writer = new JobWriter();
    for (Layer layer : objects.layers()) {
      writer.define(
          GeneratedFile.path("ddl", new EntityName(layer.name(), "_schema")),
          List.of(Definition.of(objects.schema(layer))));
    }
    workers.map(job.flows(), flow -> filesOf(flow, job)).forEach(writer::addAll);
    job.assertions().forEach(writer::add);
    writer.add(job.log());
    writer.add(job.records());
    writer.add(
        new StoredJob.Storage(
            placement.leaseFolder(), placement.environment().can(Capability.BUNDLE)));
    target.addLast(job, writer);
    writer
        .files()
        .put(
            GeneratedFile.MANIFEST,
            Json.write(DeepStack.await(manifest).set("job", writer.json())));
    return Collections.unmodifiableSortedMap(writer.files());
  }

  private JobWriter filesOf(Flow flow, Job job) {
    Entity entity = requireNonNull(placement.model().entities().get(flow.entity()));
    JobWriter writer = new JobWriter();
    List<Definition> definitions = definitionsOf(entity);
    if (!definitions.isEmpty()) {
      writer.define(GeneratedFile.path("ddl", entity.name()), definitions);
    }
    target.addFor(entity, writer);
    writer.add(flow);
    FullRefresh refresh = job.refreshes().get(entity.name());
    if (refresh != null) {
      writer.add(entity.name(), refresh);
    }
    return writer;
  }

  private List<Definition> definitionsOf(Entity entity) {
    if (placement.environment().isInPipeline(entity)) {
      return target.afterTables(entity);
    }
    return Stream.of(
            objects.tables(entity).stream().map(Definition::of),
            target.afterTables(entity).stream(),
            objects.views(entity).stream().map(Definition::of))
        .flatMap(each -> each)
        .toList();
  }
}
