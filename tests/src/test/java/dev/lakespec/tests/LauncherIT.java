package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The README's first command, as real processes: the one test with a metastore of its own. */
@DisabledOnOs(OS.WINDOWS)
@Slow("builds the project")
class LauncherIT {
  @TempDir Path temporary;

  @Test
  void upLoadsTheShopAndASecondUpChangesNothing() throws Exception {
    Path shop = TestProject.offline(temporary).copy("shop").folder;
    Set<String> before = Set.of(shop.toFile().list());
    TestProject.Result first = launch(shop, System.getenv("PATH"), "up").ok();
    assertThat(first.out())
        .startsWith("generated is up to date")
        .containsPattern("enriched.orders +ok +11 +4 +1\n")
        .contains("Quarantined in enriched.orders_error", "c58(at)example.com")
        .doesNotContain("\u001B");
    assertThat(first.err().lines()).allMatch(line -> line.matches("Building .*|\\d+/\\d+ .*"));

    Path trap =
        Files.writeString(
            Files.createDirectories(temporary.resolve("bin")).resolve("mvn"),
            "#!/bin/sh\nexit 9\n");
    assertThat(trap.toFile().setExecutable(true)).isTrue();
    String withoutMaven = trap.getParent() + ":" + System.getenv("PATH");
    TestProject.Result second = launch(shop, withoutMaven, "up").ok();
    assertThat(second.err()).doesNotContain("loading");
    assertThat(second.out())
        .contains("The lake is as the spec says.")
        .containsPattern("raw.orders +ok +0\n")
        .containsPattern("enriched.orders +ok +0\n")
        .containsPattern("curated.daily_sales +ok +0\n");
    assertThat(
            launch(
                    shop,
                    withoutMaven,
                    "sql",
                    "--format=csv",
                    "SELECT count(*) AS `件`, sum(orders) AS n, sum(revenue) AS sum FROM curated.daily_sales")
                .ok()
                .out())
        .isEqualTo("件,n,sum\n8,10,434.60\n");
    assertThat(Arrays.stream(shop.toFile().list()).filter(name -> !before.contains(name)))
        .containsExactly(".lakespec");
    assertThat(shop.resolve(".lakespec/local/spark.log")).exists();
  }

  private TestProject.Result launch(Path folder, String path, String... arguments)
      throws Exception {

    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(Path.of("../lakespec").toRealPath().toString()),
                        Stream.of(arguments))
                    .toList())
            .directory(folder.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH",
                path,
                "LC_ALL",
                "C",
                "TZ",
                "Asia/Tokyo",
                "LAKESPEC_CACHE",
                "off",
                "LAKESPEC_OPTS",
                Processes.SHORT_LIVED));
    return Tools.run(builder, temporary);
  }
}
