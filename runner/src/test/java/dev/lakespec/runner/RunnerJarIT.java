package dev.lakespec.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class RunnerJarIT {
  @Test
  void itHoldsNoClassOfTheCompilerAndNeedsNone() throws IOException {
    try (java.util.zip.ZipFile jar = new java.util.zip.ZipFile("target/lakespec-runner.jar")) {
      assertThat(jar.stream().map(java.util.zip.ZipEntry::getName))
          .contains("dev/lakespec/runner/Main.class", "dev/lakespec/program/stored/JobReader.class")
          .noneMatch(name -> name.matches("dev/lakespec/(compiler|grammar|stdlib)/.*"));
      for (java.util.zip.ZipEntry entry : Collections.list(jar.entries())) {
        assertThat(new String(jar.getInputStream(entry).readAllBytes(), UTF_8))
            .as(entry.getName())
            .doesNotContain("dev/lakespec/compiler");
      }
    }
  }
}
