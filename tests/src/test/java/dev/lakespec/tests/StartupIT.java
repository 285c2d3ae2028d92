package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.Main;
import dev.lakespec.cli.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartupIT {
  @TempDir Path temporary;

  @Test
  void withNothingChangedNoClassOfSparkIsLoaded() throws Exception {
    TestProject project = TestProject.offline(temporary).copy("shop");
    project.run("compile").ok();
    try (Processes processes = new Processes(temporary)) {
      for (String command : List.of("compile", "check")) {
        List<String> arguments = new ArrayList<>(List.of("-verbose:class", Main.class.getName()));
        arguments.addAll(List.of(command, "-p", project.folder.toString()));
        processes.assertSucceeds(
            command,
            processes.start(command, System.getProperty("java.class.path"), Map.of(), arguments));
        assertThat(Files.readAllLines(temporary.resolve(command + ".log")))
            .anyMatch(line -> line.contains(" dev.lakespec.compiler.internal.cache.Summary "))
            .noneMatch(line -> line.matches(".*\\] (org\\.apache\\.spark|scala)\\..*"));
      }
    }
  }
}
