package dev.lakespec.compiler;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.source.SpecFiles;
import dev.lakespec.compiler.internal.importing.FolderImport;
import dev.lakespec.compiler.internal.importing.GrowingProject;
import dev.lakespec.compiler.internal.importing.SpecImport;
import dev.lakespec.compiler.internal.importing.pipelines.PipelineImport;
import dev.lakespec.compiler.internal.importing.scripts.Dataset;
import dev.lakespec.compiler.internal.importing.scripts.DdlScript;
import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.importing.scripts.TableName;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.SampleFiles;
import dev.lakespec.program.files.Survey;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Collects existing tables, pipelines and folders of files, and writes specs for them. */
@Unstable
public final class SpecImporter {
  private final Consumer<String> notes;
  private final Report report = new Report();
  private final DdlScript scripts;
  private final List<TableDraft> tables = new ArrayList<>();
  private final List<Consumer<GrowingProject>> folders = new ArrayList<>();

  /** {@code notes} receives one line for each thing that the new specs leave out. */
  public SpecImporter(Consumer<String> notes) {
    this.notes = notes;
    this.scripts = new DdlScript(report, notes);
  }

  /**
   * The new specs.
   *
   * @param files the text of each new file, by its path relative to the output folder
   * @param errors the errors that the new specs would cause in the project's own files
   * @param refusedAny whether a whole table is left out because no spec of it passes the check
   */
  public record Result(
      SortedMap<String, String> files, List<Diagnostic> errors, boolean refusedAny) {}

  /** Adds the tables of a SQL script or a notebook. */
  public void addScript(String path, InputStream script) throws IOException {
    try {
      SpecFiles.decode(path, script.readNBytes(Limits.FILE_BYTES + 1), report)
          .ifPresent(scripts::read);
    } catch (Limits.Exceeded exceeded) {
      report.add(exceeded.diagnostic());
    }
  }

  /** Adds a table that belongs to no schema. */
  public void addTable(Table table) {
    tables.add(TableDraft.of(new TableName(null, TableName.NO_SCHEMA, table.name().last()), table));
  }

  public void addTable(EntityName name, Table table) {
    tables.add(TableDraft.of(new TableName(null, name.layer(), name.name()), table));
  }

  /** Adds a folder of data files. {@code location} is its path as a spec writes it. */
  public void addFolder(String name, String location, Survey survey) {
    folders.add(project -> new FolderImport(survey, location, project).add(name, notes));
  }

  /** What is wrong with the scripts so far. */
  public List<Diagnostic> diagnostics() {
    return report.sorted();
  }

  /**
   * Writes the specs of the tables that were added. Fails if there are no tables.
   *
   * @param project the content of the project's specs, by their paths
   * @param folder the path from the project to the output folder: empty, or ending in a slash
   */
  public Result specs(Map<String, byte[]> project, String folder, SampleFiles samples) {
    GrowingProject grown = new GrowingProject(project, folder);
    PipelineImport pipeline = new PipelineImport(scripts.pipeline(), grown, notes);
    List<Dataset> datasets = scripts.datasets(pipeline::hasKnownInputs);
    if (report.hasErrors()) {
      return new Result(new TreeMap<>(), diagnostics(), true);
    }
    List<TableDraft> all = Lists.concat(tables, scripts.finish());
    if (all.isEmpty() && datasets.isEmpty() && folders.isEmpty()) {
      throw new LakeFailure("there is no Delta table to import", null);
    }
    SpecImport specs =
        all.isEmpty()
            ? new SpecImport(new TreeMap<>(), List.of(), false)
            : SpecImport.of(all, project, folder, notes);
    grown.add(specs.files());
    boolean hasAllDatasets = datasets.isEmpty() || pipeline.add(datasets, samples);
    folders.forEach(each -> each.accept(grown));
    return new Result(grown.added(), specs.errors(), specs.refusedAny() || !hasAllDatasets);
  }
}
