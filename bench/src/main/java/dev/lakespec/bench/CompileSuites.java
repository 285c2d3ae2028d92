package dev.lakespec.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Times {@code compile}. */
final class CompileSuites {
  private final Stopwatch watch;

  CompileSuites(Stopwatch watch) {
    this.watch = watch;
  }

  /**
   * Times Lakespec, dbt and Dataform on the same lake. Each of the other tools takes part only if
   * its environment variable is set. {@code DBT} names the dbt program, which must find a profile
   * named {@code lake}. {@code DATAFORM} names a {@code node_modules} folder with Dataform's CLI
   * and core.
   */
  void compareWithPeers(Path folder, boolean withSubqueries)
      throws IOException, InterruptedException {
    SyntheticLake lake = new SyntheticLake(1000, withSubqueries);
    Path own = folder.resolve("lakespec");
    lake.writeLakespec(own);
    ProcessBuilder compile = watch.lakespec(own, "compile");
    watch.time("Lakespec, cold", compile, " 0 unchanged");
    watch.time("Lakespec, nothing changed", compile, "up to date");
    SyntheticLake.editOneQuery(own, "lake");
    watch.time("Lakespec, one query edited", compile, " 1 file written");
    PathUtils.deleteDirectory(own.resolve("generated"));
    PathUtils.deleteDirectory(own.resolve(".lakespec"));
    compile.environment().put("LAKESPEC_CACHE", "off");
    watch.time("Lakespec, cold and with no class archive", compile, " 0 unchanged");

    String dbt = System.getenv("DBT");
    if (dbt != null) {
      Path project = folder.resolve("dbt");
      lake.writeDbt(project);
      ProcessBuilder command =
          new ProcessBuilder(
                  dbt,
                  "--quiet",
                  "--no-send-anonymous-usage-stats",
                  "compile",
                  "--no-introspect",
                  "--no-populate-cache")
              .directory(project.toFile());
      watch.time("dbt, cold", command, "");
      watch.time("dbt, nothing changed", command, "");
      SyntheticLake.editOneQuery(project, "sql");
      watch.time("dbt, one query edited", command, "");
    }

    String modules = System.getenv("DATAFORM");
    if (modules != null) {
      Path project = folder.resolve("dataform");
      lake.writeDataform(project);
      SyntheticLake.write(
          project.resolve("package.json"), "{\"dependencies\": {\"@dataform/core\": \"*\"}}");
      PathUtils.copyDirectory(
          Path.of(modules, "@dataform/core"),
          Files.createDirectories(project.resolve("node_modules/@dataform/core")));
      watch.time(
          "Dataform",
          new ProcessBuilder(modules + "/.bin/dataform", "compile", "--json", "--timeout", "10m")
              .directory(project.toFile()),
          "e4_199");
    }
  }

  /** Times large lakes with a heap of 1 GB, which keeps the process under 1.5 GB. */
  void scale(Path folder) throws IOException, InterruptedException {
    for (int size : List.of(1000, 10_000)) {
      Path project = folder.resolve("lake" + size);
      new SyntheticLake(size, false).writeLakespec(project);
      ProcessBuilder compile = watch.lakespec(project, "compile");
      compile.environment().put("LAKESPEC_OPTS", "-Xmx1g");
      watch.time(size + " entities, cold", compile, " 0 unchanged");
      SyntheticLake.editOneQuery(project, "lake");
      watch.time(size + " entities, one query edited", compile, " 1 file written");
    }
  }
}
