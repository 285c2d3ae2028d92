package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.analysis.scripts.DdlScript;
import dev.lakespec.compiler.internal.analysis.scripts.TableDraft;
import dev.lakespec.compiler.internal.analysis.scripts.TableName;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.importing.SpecImport;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.parse.SpecFiles;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.project.ProjectFiles;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.spark.DeltaLogs;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec import}. */
@Command(
    name = "import",
    description = "Write specs for Delta folders, SQL scripts, notebooks or a schema.",
    footer = {
      "  lakespec import warehouse/orders tables.sql",
      "  lakespec import --schema sales -e prod"
    })
final class ImportCommand extends ProjectCommand {
  @Parameters(
      paramLabel = "PATH",
      description = "A Delta table's folder, a SQL script or a notebook.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "A schema of the environment's lake.")
  @Nullable String schema;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the specs go. Default: the project folder.")
  @Nullable Path out;

  @Override
  int execute() throws IOException {
    if (paths.isEmpty() == (schema == null)) {
      throw wrongUsage("give paths, or --schema, and not both");
    }
    Path target = out == null ? folder : out;
    // Outside the project, the specs are a project of their own.
    Path home =
        target.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize())
            ? folder
            : target;
    List<TableDraft> tables = schema == null ? readPaths(home) : readSchema(schema, home);
    if (tables.isEmpty()) {
      throw new LakeFailure("there is no Delta table to import", null);
    }
    String below =
        home.toAbsolutePath()
            .normalize()
            .relativize(target.toAbsolutePath().normalize())
            .toString()
            .replace(File.separatorChar, '/');
    SpecImport specs =
        SpecImport.of(tables, specsIn(home), below.isEmpty() ? "" : below + "/", this::note);
    if (!specs.errors().isEmpty()) {
      note("nothing was written, because the project would then have these errors");
      requireNoErrors(specs.errors());
    }
    write(specs.files(), target);
    return specs.refusedAny() ? ExitStatus.PROBLEM : ExitStatus.DONE;
  }

  private void write(Map<String, String> files, Path target) throws IOException {
    for (String path : files.keySet()) {
      if (Files.exists(target.resolve(path))) {
        throw new LakeFailure(
            target.resolve(path) + " exists, and nothing was written",
            "move it, or choose another folder with --out");
      }
    }
    for (Map.Entry<String, String> spec : files.entrySet()) {
      Path file = target.resolve(spec.getKey());
      Files.createDirectories(file.getParent());
      Files.writeString(file, spec.getValue(), StandardOpenOption.CREATE_NEW);
      terminal().out().println("wrote " + file);
    }
  }

  private static Map<String, byte[]> specsIn(Path project) throws IOException {
    return Files.isDirectory(project) ? ProjectFiles.read(project) : Map.of();
  }

  private List<TableDraft> readPaths(Path home) throws IOException {
    Report report = new Report();
    DdlScript scripts = new DdlScript(report, this::note);
    List<TableDraft> tables = new ArrayList<>();
    for (String path : paths) {
      if (path.contains("://")) {
        tables.add(readFolder(path, Location.of(path)));
      } else if (Files.isDirectory(Path.of(path))) {
        Path real = Path.of(path).toRealPath();
        tables.add(readFolder(real.toString(), locationFrom(home, real)));
      } else {
        try (InputStream script = Files.newInputStream(Path.of(path))) {
          SpecFiles.decode(path, script.readNBytes(Limits.FILE_BYTES + 1), report)
              .ifPresent(scripts::read);
        } catch (Limits.Exceeded exceeded) {
          report.add(exceeded.diagnostic());
        }
      }
    }
    requireNoErrors(report.sorted());
    tables.addAll(scripts.finish());
    return tables;
  }

  private static TableDraft readFolder(String path, String location) {
    Table table = DeltaLogs.readFolder(path, location);
    return TableDraft.of(new TableName(null, TableName.NO_SCHEMA, table.name().last()), table);
  }

  private static String locationFrom(Path home, Path table) throws IOException {
    boolean inside = Files.isDirectory(home) && table.startsWith(home.toRealPath());
    return Location.of(
        (inside ? home.toRealPath().relativize(table) : table)
            .toString()
            .replace(File.separatorChar, '/'));
  }

  private List<TableDraft> readSchema(String name, Path home) throws IOException {
    List<TableDraft> tables = new ArrayList<>();
    Placement placement = placementOf(Project.check(specsIn(folder), this::chosenAmong));
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        OpenLake lake = open(placement, progress)) {
      List<String> skipped = new ArrayList<>();
      List<Table> found = lake.engine().readSchema(ObjectName.parse(Name.key(name)), skipped::add);
      progress.close();
      skipped.forEach(this::note);
      for (Table table : found) {
        EntityName entity = placement.entityNameOf(table.name());
        TableDraft draft = TableDraft.of(new TableName(null, entity.layer(), entity.name()), table);
        String location = table.location();
        if (location != null && location.startsWith(Quote.PROJECT_FOLDER) && !home.equals(folder)) {
          draft.location =
              locationFrom(home, folder.toRealPath().resolve(Location.written(location)));
        }
        tables.add(draft);
      }
    }
    return tables;
  }

  private void note(String text) {
    terminal().err().println("note: " + Display.printable(text));
  }
}
