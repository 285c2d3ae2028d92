package dev.lakespec.cli;

import static java.util.Objects.requireNonNull;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.SpecImporter;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.Engines;
import dev.lakespec.runtime.SqlSession;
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
    // If the output folder is outside the project, the imported specs form a project of their own.
    Path project =
        target.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize())
            ? folder
            : target;
    SpecImporter importer = new SpecImporter(this::note);
    if (schema == null) {
      readPaths(project, importer);
    } else {
      readSchema(schema, project, importer);
    }
    String below =
        project
            .toAbsolutePath()
            .normalize()
            .relativize(target.toAbsolutePath().normalize())
            .toString()
            .replace(File.separatorChar, '/');
    SpecImporter.Result specs =
        importer.specs(specsIn(project), below.isEmpty() ? "" : below + "/");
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
    return Files.isDirectory(project) ? Workspace.of(project).specs() : Map.of();
  }

  private void readPaths(Path project, SpecImporter importer) throws IOException {
    for (String path : paths) {
      if (path.contains("://")) {
        importer.addTable(Engines.readDeltaFolder(path, Location.of(path)));
      } else if (Files.isDirectory(Path.of(path))) {
        Path real = Path.of(path).toRealPath();
        importer.addTable(Engines.readDeltaFolder(real.toString(), locationFrom(project, real)));
      } else {
        try (InputStream script = Files.newInputStream(Path.of(path))) {
          importer.addScript(path, script);
        }
      }
    }
    requireNoErrors(importer.diagnostics());
  }

  private static String locationFrom(Path project, Path table) throws IOException {
    boolean inside = Files.isDirectory(project) && table.startsWith(project.toRealPath());
    return Location.of(
        (inside ? project.toRealPath().relativize(table) : table)
            .toString()
            .replace(File.separatorChar, '/'));
  }

  private void readSchema(String name, Path project, SpecImporter importer) throws IOException {
    LakeAddress address =
        addressOf(withVariables(Workspace.inMemory(specsIn(folder))).compile(this::chosenAmong));
    List<String> skipped = new ArrayList<>();
    List<Table> found;
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        SqlSession session = new SqlSession(folder, address, opening(progress))) {
      found = session.tablesIn(ObjectName.parse(Name.key(name)), skipped::add);
    }
    skipped.forEach(this::note);
    for (Table table : found) {
      String location = table.location();
      boolean isRelativeToOtherProject =
          location != null && location.startsWith(Quote.PROJECT_FOLDER) && !project.equals(folder);
      importer.addTable(
          address.naming().entityNameOf(table.name()),
          isRelativeToOtherProject
              ? table.at(
                  table.name(),
                  locationFrom(
                      project,
                      folder.toRealPath().resolve(Location.written(requireNonNull(location)))))
              : table);
    }
  }

  private void note(String text) {
    terminal().err().println("note: " + Display.printable(text));
  }
}
