package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a release stored opens whole. Its lake was written in another folder, so it has also moved.
 */
@Slow("starts another Spark process")
class ReleasedLakeIT {
  private static final Path RELEASE =
      Path.of("src/test/resources/releases/b686e06").toAbsolutePath();
  private static final String HEADER = "id,email,amount,at\n";

  @Test
  void itGoesOnWhereverItIsPut(@TempDir Path folder) throws Exception {
    Processes.runAlone(ReleasedLakeIT.class, folder, RELEASE.toString());
  }

  public static void main(String[] arguments) {
    OwnSpark.playAndExit(
        () -> {
          Path scratch = Path.of(arguments[0]);
          Path release = Path.of(arguments[1]);
          TestProject project = OwnSpark.project(scratch.resolve("first"));
          Tools.run(
                  new ProcessBuilder(
                      "tar",
                      "-xzf",
                      release.resolve("lake.tar.gz").toString(),
                      "-C",
                      project.folder.toString()),
                  scratch)
              .ok();
          goesOn(project.spec(Files.readString(release.resolve("lake.lake"))), release);
          TestProject copy = copyLeavesTheOriginalAlone(project, scratch);
          adoptsWithoutAMetastore(copy, scratch);
        });
  }

  private static void goesOn(TestProject project, Path release) throws IOException {
    project.assertNothingToPlan();
    assertThat(
            project
                .write("inbox/3.csv", HEADER + "3,c@example.com,5,2025-01-01 11:45:00\n")
                .run("run")
                .ok()
                .err())
        .doesNotContain("warning");
    assertThat(project.rows("SHOW TBLPROPERTIES raw.orders ('lakespec.personal')").get(0))
        .contains("email", "SENSITIVE");

    FileUtils.copyDirectory(
        release.resolve("generated").toFile(), project.folder.resolve("generated").toFile());
    project.write(
        "inbox/4.csv",
        HEADER + "3,c@example.com,7,2025-01-01 13:00:00\n4,d@example.com,0,2025-01-01 13:00:00\n");
    dev.lakespec.runner.Main.main(
        new String[] {"ddl,load,assertions", project.folder.resolve("generated/local").toString()});

    project.spec(Files.readString(release.resolve("changed.txt")));
    project
        .run(
            "apply",
            "--script",
            release.resolve("change.sql").toString(),
            "--allow",
            "rewrite,relocate")
        .ok();
    assertThat(project.run("plan", "--exit-code", "--format=json").ok().json().path("refresh"))
        .isEmpty();
    project
        .write("inbox/5.csv", HEADER + "1,a@example.com,30,2025-01-01 13:10:00\n")
        .run("run")
        .ok();
    project.assertNothingToPlan();

    assertThat(project.rows("SELECT id, amount FROM raw.orders"))
        .containsExactlyInAnyOrder("1,10", "1,20", "3,5", "3,7", "1,30");
    assertThat(project.rows("SELECT id FROM raw.orders_error")).containsExactlyInAnyOrder("2", "4");
    // The second hour began in the state that the release left.
    assertThat(project.rows("SELECT hour(hour), amount FROM raw.hourly"))
        .containsExactlyInAnyOrder("10,10", "11,25");
    assertThat(project.rows("SELECT id, amount, __END_AT IS NULL FROM raw.history"))
        .containsExactlyInAnyOrder(
            "1,10,false", "1,20,false", "1,30,true", "3,5,false", "3,7,true");
    assertThat(project.rows("SELECT total FROM managed.amounts"))
        .containsExactlyInAnyOrder("10", "-1", "20", "5", "7", "0", "30");
  }

  /** The copy has new file times, and a view that names a table by its folder. */
  private static TestProject copyLeavesTheOriginalAlone(TestProject original, Path scratch)
      throws Exception {
    original
        .write(
            "view.lake",
            "EXTERNAL delta.`./history` (id INT); VIEW managed.ids AS SELECT id FROM delta.`./history`;")
        .run("apply")
        .ok();
    OwnSpark.stop();
    Tools.run(
            new ProcessBuilder("cp", "-R", "first", "second").directory(scratch.toFile()), scratch)
        .ok();
    Map<File, Long> before = checksums(original.folder);

    TestProject copy = OwnSpark.project(scratch.resolve("second"));
    copy.assertNothingToPlan();
    copy.write("more.lake", "ENTITY managed.more (id INT);")
        .write("inbox/6.csv", HEADER + "6,f@example.com,1,2025-01-01 13:20:00\n");
    assertThat(copy.run("up").ok().err()).doesNotContain("warning");
    assertThat(
            copy.rows(
                "SELECT count(*) FROM managed.amounts UNION ALL SELECT count(*) FROM managed.ids"))
        .containsExactly("8", "6");
    assertThat(checksums(original.folder)).containsExactlyInAnyOrderEntriesOf(before);
    return copy;
  }

  private static void adoptsWithoutAMetastore(TestProject earlier, Path scratch)
      throws IOException {
    OwnSpark.stop();
    earlier.delete(".lakespec/local/metastore");
    // Hive keeps its connections to a metastore of the same path for the life of the process.
    TestProject project =
        OwnSpark.project(Files.move(scratch.resolve("second"), scratch.resolve("third")));
    TestProject.Result up =
        project
            .write("inbox/7.csv", HEADER + "7,g@example.com,1,2025-01-01 13:30:00\n")
            .run("up")
            .ok();
    assertThat(up.out())
        .containsPattern("managed.amounts +adopt")
        .containsPattern("raw.orders +adopt")
        .doesNotContain("create table");
    assertThat(up.err()).doesNotContain("warning");
    project.assertNothingToPlan();
    assertThat(
            project.rows(
                "SELECT count(*) FROM managed.amounts UNION ALL SELECT count(*) FROM raw.orders"))
        .containsExactly("9", "7");
    assertThat(project.rows("DESCRIBE EXTENDED managed.amounts"))
        .anyMatch(line -> line.startsWith("Type,MANAGED"));
  }

  private static Map<File, Long> checksums(Path folder) throws IOException {
    Map<File, Long> checksums = new TreeMap<>();
    for (File file : FileUtils.listFiles(folder.toFile(), null, true)) {
      // Derby opens its log once in a process, and here one process opens both projects.
      if (!file.getName().equals("derby.log")) {
        checksums.put(file, FileUtils.checksumCRC32(file));
      }
    }
    return checksums;
  }
}
