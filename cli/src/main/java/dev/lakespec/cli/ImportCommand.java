package dev.lakespec.cli;

import static java.util.Objects.requireNonNull;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.SpecImporter;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.Survey;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec import}. */
@Command(
    name = "import",
    description = "Write specs for data files, Delta tables, SQL scripts or a DLT pipeline.",
    footer = {
      "  lakespec import warehouse/orders tables.sql",
      "  lakespec import data/orders --option encoding=windows-1252",
      "  lakespec import pipeline/ --files s3://inbox/orders=samples/orders",
      "  lakespec import --schema sales -e prod"
    })
final class ImportCommand extends ProjectCommand {
  private static final Pattern DATA_FILE =
      Pattern.compile("(?i).*\\.(csv|tsv|jsonl?|parquet|avro|orc)(\\.gz)?");

  @Parameters(
      paramLabel = "PATH",
      description =
          "A SQL script or a notebook, or a folder of those, of data files or of a Delta table.")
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

  @Option(
      names = "--option",
      paramLabel = "NAME=VALUE",
      description =
          "An option of the data files, such as encoding or sep, or their format. May be repeated.")
  Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--files",
      paramLabel = "PATH=FOLDER",
      description = "Sample files for the source that a pipeline reads at PATH. May be repeated.")
  List<String> samples = new ArrayList<>();

  private final Set<String> usedSamples = new HashSet<>();
  private boolean hasReadData;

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
        importer.specs(specsIn(project), below.isEmpty() ? "" : below + "/", this::sampleOf);
    for (String sample : samples) {
      if (!usedSamples.contains(sample)) {
        throw wrongUsage(
            "no source of the scripts matches `--files "
                + sample
                + "`; write PATH=FOLDER, with the path as the SQL has it");
      }
    }
    if (!options.isEmpty() && !hasReadData) {
      throw wrongUsage("--option is for a folder of data files, and none was given");
    }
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
    return Files.isDirectory(project) ? Workspace.of(project).inputs() : Map.of();
  }

  private void readPaths(Path project, SpecImporter importer) throws IOException {
    for (String path : paths) {
      if (path.contains("://")) {
        importer.addTable(Engines.readDeltaFolder(path, Location.of(path)));
      } else if (Files.isDirectory(Path.of(path))) {
        readFolder(Path.of(path), project, importer);
      } else if (DATA_FILE.matcher(path).matches() && Files.exists(Path.of(path))) {
        throw new LakeFailure(
            path + " is a data file, and a file set is a folder",
            "put it into a folder of its own, and import that");
      } else {
        readScript(Path.of(path), importer);
      }
    }
    requireNoErrors(importer.diagnostics());
  }

  private static void readScript(Path path, SpecImporter importer) throws IOException {
    try (InputStream script = Files.newInputStream(path)) {
      importer.addScript(path.toString(), script);
    }
  }

  private void readFolder(Path path, Path project, SpecImporter importer) throws IOException {
    Path real = path.toRealPath();
    if (Files.exists(real.resolve("_delta_log"))) {
      importer.addTable(Engines.readDeltaFolder(real.toString(), locationFrom(project, real)));
      return;
    }
    List<Path> code =
        FileUtils.listFiles(path.toFile(), new String[] {"sql", "ipynb", "py"}, true).stream()
            .map(File::toPath)
            .sorted()
            .toList();
    if (code.isEmpty() || options.containsKey("format")) {
      hasReadData = true;
      importer.addFolder(
          String.valueOf(real.getFileName()),
          Location.written(locationFrom(project, real)),
          Engines.survey(real, path.toString(), options));
      return;
    }
    for (Path script : code) {
      readScript(script, importer);
    }
  }

  /** A path may hold {@code =} itself, as a folder of a partition does. */
  private Optional<Survey> sampleOf(List<String> spellings, Map<String, String> asked) {
    for (String sample : samples) {
      for (String path : spellings) {
        Matcher given =
            Pattern.compile(Pattern.quote(path.replaceFirst("/+$", "")) + "/*=(.+)")
                .matcher(sample);
        if (given.matches()) {
          usedSamples.add(sample);
          hasReadData = true;
          Map<String, String> all = new LinkedHashMap<>(asked);
          all.putAll(options);
          try {
            return Optional.of(Engines.survey(Path.of(given.group(1)), given.group(1), all));
          } catch (IOException failure) {
            throw LakeFailure.of(failure);
          }
        }
      }
    }
    return Optional.empty();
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
