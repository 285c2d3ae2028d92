package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.analysis.scripts.DdlScript;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.importing.SpecWriter;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Model;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec import}. */
@Command(
    name = "import",
    description = "Write specs for Delta folders, CREATE TABLE scripts or a schema.",
    footer = {
      "  lakespec import warehouse/orders tables.sql",
      "  lakespec import --schema sales -e prod"
    })
final class ImportCommand extends ProjectCommand {
  @Parameters(paramLabel = "PATH", description = "A Delta table's folder, or a SQL script.")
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
    Map<EntityName, Table> tables = new TreeMap<>();
    if (schema == null) {
      readPaths(home)
          .forEach(
              table ->
                  put(
                      tables,
                      new EntityName(table.name().parent().last(), table.name().last()),
                      table));
    } else {
      readSchema(schema, home, tables);
    }
    if (tables.isEmpty()) {
      throw new LakeFailure("there is no Delta table to import", null);
    }
    Map<Path, String> files =
        specs(tables, target, Project.check(specsIn(home), names -> List.of()).model());
    for (Map.Entry<Path, String> file : files.entrySet()) {
      Files.createDirectories(file.getKey().getParent());
      Files.writeString(file.getKey(), file.getValue(), StandardOpenOption.CREATE_NEW);
      terminal().out().println("wrote " + file.getKey());
    }
    return ExitStatus.DONE;
  }

  private static Map<String, byte[]> specsIn(Path project) throws IOException {
    return Files.isDirectory(project) ? ProjectFiles.read(project) : Map.of();
  }

  private List<Table> readPaths(Path home) throws IOException {
    Report report = new Report();
    DdlScript scripts = new DdlScript(report, this::note);
    List<Table> tables = new ArrayList<>();
    for (String path : paths) {
      if (path.contains("://")) {
        tables.add(DeltaLogs.readFolder(path, Location.of(path)));
      } else if (Files.isDirectory(Path.of(path))) {
        Path real = Path.of(path).toRealPath();
        tables.add(DeltaLogs.readFolder(real.toString(), locationFrom(home, real)));
      } else {
        try (InputStream script = Files.newInputStream(Path.of(path))) {
          SpecFiles.decode(path, script.readNBytes(Limits.FILE_BYTES), report)
              .ifPresent(scripts::read);
        } catch (Limits.Exceeded exceeded) {
          report.add(exceeded.diagnostic());
        }
      }
    }
    requireNoErrors(report.sorted());
    tables.addAll(scripts.tables());
    return tables;
  }

  private static String locationFrom(Path home, Path table) throws IOException {
    boolean inside = Files.isDirectory(home) && table.startsWith(home.toRealPath());
    return Location.of(
        (inside ? home.toRealPath().relativize(table) : table)
            .toString()
            .replace(File.separatorChar, '/'));
  }

  private void readSchema(String name, Path home, Map<EntityName, Table> tables)
      throws IOException {
    Placement placement = placementOf(Project.check(specsIn(folder), this::chosenAmong));
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        OpenLake lake = open(placement, progress)) {
      List<String> skipped = new ArrayList<>();
      List<Table> found = lake.engine().readSchema(ObjectName.parse(Name.key(name)), skipped::add);
      progress.close();
      skipped.forEach(this::note);
      for (Table table : found) {
        String location = table.location();
        boolean moves =
            location != null && location.startsWith(Quote.PROJECT_FOLDER) && !home.equals(folder);
        put(
            tables,
            placement.entityNameOf(table.name()),
            moves && location != null
                ? table.at(
                    table.name(),
                    locationFrom(home, folder.toRealPath().resolve(Location.written(location))))
                : table);
      }
    }
  }

  private static void put(Map<EntityName, Table> tables, EntityName given, Table table) {
    EntityName name =
        new EntityName(SpecWriter.plainName(given.layer()), SpecWriter.plainName(given.name()));
    if (tables.putIfAbsent(name, table) != null) {
      throw new LakeFailure(
          "two tables would be named `" + name + "`",
          "import one of them first, and rename its entity");
    }
  }

  private Map<Path, String> specs(Map<EntityName, Table> tables, Path target, Model existing) {
    Map<Path, String> files = new LinkedHashMap<>();
    tables.forEach(
        (name, table) -> {
          if (existing.entities().containsKey(existing.ownerOf(name))) {
            note(name + " is left out: the project has it already");
            return;
          }
          if (existing.layers().stream().noneMatch(layer -> layer.name().equals(name.layer()))) {
            files.put(
                target.resolve(name.layer() + "/_layer.lake"), SpecWriter.layer(name.layer()));
          }
          files.put(
              target.resolve(name.layer() + "/" + name.name() + ".lake"),
              SpecWriter.entity(name, table));
        });
    files.keySet().stream()
        .filter(Files::exists)
        .findFirst()
        .ifPresent(
            file -> {
              throw new LakeFailure(
                  file + " exists, and nothing was written",
                  "move it, or choose another folder with --out");
            });
    return files;
  }

  private void note(String text) {
    terminal().err().println("note: " + Display.printable(text));
  }
}
