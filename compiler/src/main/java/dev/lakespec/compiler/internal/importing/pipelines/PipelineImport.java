package dev.lakespec.compiler.internal.importing.pipelines;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.importing.EntityNames;
import dev.lakespec.compiler.internal.importing.GrowingProject;
import dev.lakespec.compiler.internal.importing.SpecText;
import dev.lakespec.compiler.internal.importing.scripts.Dataset;
import dev.lakespec.compiler.internal.importing.scripts.Pipeline;
import dev.lakespec.compiler.internal.importing.scripts.TableKey;
import dev.lakespec.compiler.internal.importing.scripts.TableName;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.semantics.check.WorkingColumnsCheck;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.program.files.SampleFiles;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Adds the specs of a pipeline's datasets to a project. They always parse. What still fails the
 * check is written all the same and named in a note, since its SQL is worth more than a clean
 * check.
 */
public final class PipelineImport {
  private final GrowingProject project;
  private final Consumer<String> notes;
  private final Parameters parameters = new Parameters();
  private final Map<Dataset, EntityName> names = new LinkedHashMap<>();
  private final Map<String, String> renamed = new TreeMap<>();
  private final Set<EntityName> unparsed = new TreeSet<>();
  private final Pipeline pipeline;

  public PipelineImport(Pipeline pipeline, GrowingProject project, Consumer<String> notes) {
    this.pipeline = pipeline;
    this.project = project;
    this.notes = notes;
  }

  /** Whether a dataset reads only files, other datasets and tables of the project. */
  public boolean hasKnownInputs(Dataset dataset) {
    return dataset.queries().stream()
        .flatMap(query -> Mention.allIn(query).stream())
        .allMatch(
            read ->
                read.isCall()
                    || read.readsFiles()
                    || pipeline.find(read.table()).isPresent()
                    || project.has(entityNameOf(read.table())));
  }

  /** Returns false if a dataset is left out because its spec would not parse. */
  public boolean add(List<Dataset> datasets, SampleFiles samples) {
    datasets.forEach(this::name);
    String landing =
        Stream.iterate("landing", layer -> layer + "_files")
            .filter(
                layer ->
                    project
                        .layer(layer)
                        .map(Layer::files)
                        .orElse(
                            names.values().stream().noneMatch(name -> name.layer().equals(layer))))
            .findFirst()
            .orElseThrow();
    QueryRewriter rewriter =
        new QueryRewriter(
            new QueryRewriter.Names(
                this::entityOf,
                parts ->
                    project.checked().model().externals().stream()
                        .anyMatch(external -> external.name().keys().equals(parts)),
                landing,
                project::has),
            parameters,
            samples,
            datasets);
    names.keySet().forEach(this::pointKeys);
    List<DatasetSpec> specs =
        names.entrySet().stream()
            .map(each -> new DatasetSpec(each.getValue(), each.getKey(), rewriter, parameters))
            .toList();
    Map<String, String> values = new TreeMap<>();
    Map<String, String> files;
    Project checked;
    do {
      files = filesOf(specs, rewriter.fileSets());
      parameters
          .seen()
          .forEach(
              (variable, parameter) ->
                  values.put(variable, pipeline.settings().getOrDefault(parameter, variable)));
      checked = project.trial(files, values);
    } while (learn(specs, checked));
    rewriter.fileSets().forEach(set -> tell(set.name, set.notices));
    specs.forEach(spec -> tell(spec.name, spec.notices()));
    unparsed.forEach(
        name ->
            notes.accept(
                name + " is left out: its spec would not parse, and is written as a comment"));
    renamed.forEach(
        (old, name) ->
            notes.accept(
                "the column `"
                    + old
                    + "` is named `"
                    + name
                    + "`, since a load needs the old name itself"));
    for (String path : files.keySet()) {
      project
          .errorsIn(checked, path)
          .forEach(
              error ->
                  notes.accept(
                      error.span() + ": this does not pass `check` yet: " + error.message()));
    }
    files.putAll(declareVariables(values));
    project.add(files);
    return unparsed.isEmpty();
  }

  private void tell(EntityName name, List<String> notices) {
    notices.forEach(notice -> notes.accept(name + ": " + notice));
  }

  private static EntityName entityNameOf(TableName table) {
    return EntityNames.plain(
        table.hasNoSchema() ? new TableName(null, TableName.NO_SCHEMA, table.table()) : table);
  }

  private void name(Dataset dataset) {
    TableName table = dataset.table.name;
    EntityName name = entityNameOf(table);
    if (project.has(name) || names.containsValue(name)) {
      notes.accept(
          name
              + " is left out: "
              + (project.has(name)
                  ? "the project has it already"
                  : "an earlier statement defines it"));
      return;
    }
    if (!name.name().equals(table.table())
        || !(table.hasNoSchema() || name.layer().equals(table.schema()))) {
      dataset.table.notice("the entity has another name than its table, `" + table + "`");
    }
    names.put(dataset, name);
  }

  private Optional<EntityName> entityOf(TableName table) {
    return pipeline
        .find(table)
        .map(names::get)
        .or(
            () ->
                Optional.of(
                        entityNameOf(
                            pipeline.find(table).map(dataset -> dataset.table.name).orElse(table)))
                    .filter(project::has));
  }

  private void pointKeys(Dataset dataset) {
    for (TableKey key : List.copyOf(dataset.table.keys)) {
      TableName target = key.target();
      if (target != null) {
        dataset.table.keys.remove(key);
        entityOf(target)
            .ifPresentOrElse(
                name ->
                    dataset.table.keys.add(
                        key.referringTo(
                            new TableName(null, name.layer(), name.name()), key.targetColumns())),
                () ->
                    dataset.table.leaveOut(
                        "the key "
                            + key.sql()
                            + ": `"
                            + target
                            + "` is neither imported nor in the project"));
      }
    }
  }

  /** Returns whether any spec has changed. */
  private boolean learn(List<DatasetSpec> specs, Project checked) {
    Map<EntityName, Entity> entities = checked.model().entities();
    List<String> clashes =
        specs.stream()
            .flatMap(spec -> Stream.ofNullable(entities.get(spec.name)))
            .flatMap(entity -> WorkingColumnsCheck.clashesIn(entity).stream())
            .filter(column -> !renamed.containsKey(column))
            .toList();
    if (!clashes.isEmpty()) {
      clashes.forEach(column -> renamed.put(column, column.substring(1) + "_"));
      specs.forEach(DatasetSpec::startOver);
      return true;
    }
    // What a spec learns may change the columns of its readers, so these wait for the next check.
    Dependencies graph = checked.model().dependencies();
    Map<EntityName, DatasetSpec> byName =
        specs.stream().collect(toMap(spec -> spec.name, spec -> spec));
    Set<EntityName> unsettled = new HashSet<>();
    for (Entity entity : entities.values()) {
      DatasetSpec spec = byName.get(entity.name());
      if (spec != null
          && !unsettled.contains(spec.name)
          && spec.learn(entity, project.errorsIn(checked, SpecText.pathOf(spec.name)))) {
        unsettled.addAll(graph.withDownstream(Set.of(spec.name)));
      }
    }
    return !unsettled.isEmpty();
  }

  private Map<String, String> filesOf(List<DatasetSpec> specs, Collection<FileSetSpec> fileSets) {
    Map<String, String> files = new TreeMap<>();
    fileSets.forEach(set -> put(set.name, set.text(), " FILES", files));
    specs.forEach(
        spec ->
            put(spec.name, spec.text(column -> renamed.getOrDefault(column, column)), "", files));
    return files;
  }

  private void put(EntityName name, String spec, String kindOfLayer, Map<String, String> files) {
    if (project.layer(name.layer()).isEmpty()) {
      files.put(SpecText.pathOfLayer(name.layer()), "LAYER " + name.layer() + kindOfLayer + ";\n");
    }
    files.put(
        SpecText.pathOf(name),
        SpecText.formatted(spec)
            .orElseGet(
                () -> {
                  unparsed.add(name);
                  return SpecText.comments(
                      Lists.concat(
                          List.of("This does not parse as a spec, and is left for you to finish."),
                          spec.lines().toList()),
                      List.of());
                }));
  }

  /**
   * Declares the variables if the scripts give all their values, and the project has no environment
   * yet.
   */
  private Map<String, String> declareVariables(Map<String, String> values) {
    boolean declares =
        !values.isEmpty()
            && pipeline.settings().keySet().containsAll(parameters.seen().values())
            && project.checked().placements().stream()
                .allMatch(placement -> placement.environment().span() == null);
    parameters
        .seen()
        .forEach(
            (variable, parameter) ->
                notes.accept(
                    "the parameter ${"
                        + parameter
                        + "} is the variable `"
                        + variable
                        + "`"
                        + (declares
                            ? ""
                            : "; give it a value with `var."
                                + variable
                                + " = "
                                + Quote.string(pipeline.settings().getOrDefault(parameter, "..."))
                                + "` in each ENVIRONMENT, or with --var")));
    return !declares
        ? Map.of()
        : Map.of(
            "environments.lake",
            SpecText.formatted(
                    values.entrySet().stream()
                        .map(each -> "var." + each.getKey() + " = " + Quote.string(each.getValue()))
                        .collect(joining(", ", "ENVIRONMENT local (", ");")))
                .orElseThrow());
  }
}
