package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code SNAPSHOT BY}, against a plain model and at each of its guards. */
class SnapshotIT {
  private static final String FILES =
      """
      LAYER f FILES; LAYER r;
      ENTITY f.stock (day INT, id STRING SUBJECT item, n STRING, note STRING) FORMAT csv PARTITIONED BY (day) LOCATION 'in';
      """;

  @TempDir Path folder;

  private static void deliver(TestProject project, int day, String rows) throws IOException {
    project.write("in/day=" + day + "/1.csv", "id,n,note\n" + rows.replace(' ', '\n') + "\n");
  }

  @Test
  @Slow("plays a long scenario")
  void aSnapshotThatMayBeWrongIsNotTaken() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                FILES
                    + """
        ENTITY r.now (id INT, n INT) CONFORM ON VIOLATION QUARANTINE MERGE BY (id) SNAPSHOT BY (day) AS SELECT id, n, day FROM f.stock;
        """);
    deliver(project, 2, "1,5, 2,6, 3,7,");
    deliver(project, 3, "1,5, x,6, 3,7,");
    project.run("up").failed(1, "`id_converts` is violated");
    deliver(project, 3, "1,5, 01,6, 3,7,");
    project.run("run").failed(1, "has a key more than once");
    deliver(project, 3, "1,8,");
    project.run("run").failed(1, "more than half of the keys", "--allow data-loss");
    assertThat(project.rows("SELECT * FROM r.now")).containsExactlyInAnyOrder("1,5", "2,6", "3,7");

    // A file that was taken is not opened again.
    Path taken = project.folder.resolve("in/day=2/1.csv");
    project.write(
        "in/day=2/1.csv",
        "\"".repeat(Files.readString(taken).length()),
        Files.getLastModifiedTime(taken).toInstant().toString());
    deliver(project, 1, "9,9,");
    assertThat(project.run("run", "--allow=data-loss:r.now").ok().err())
        .contains("in/day=1/1.csv has the snapshot 1, which is older than the last one taken, 2");
    project
        .write("in/day=3/2.csv", "id,n,note\n2,6,\n")
        .run("run")
        .failed(1, "in/day=3/2.csv has new rows", "already taken", "--full-refresh");
    assertThat(project.rows("SELECT * FROM r.now")).containsExactly("1,8");

    project.delete("in/day=1");
    project.delete("in/day=2");
    project.run("run", "--full-refresh", "--allow=data-loss").ok();
    assertThat(project.rows("SELECT * FROM r.now")).containsExactlyInAnyOrder("1,8", "2,6");
  }

  @Test
  void oneFileMayBeOverwrittenAndTheClockMayNameASnapshot() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
      LAYER f FILES; LAYER r;
      ENTITY f.stock (day INT, id INT, n INT) FORMAT csv LOCATION 'in';
      ENTITY r.dated MERGE BY (id) SNAPSHOT BY (day) AS SELECT * FROM f.stock WHERE id < 9;
      ENTITY r.timed (id INT) MERGE BY (id) SNAPSHOT BY (at) AS SELECT DISTINCT id, current_timestamp() AS at FROM f.stock;
      """)
            .write("in/a.csv", "day,id,n\n1,1,5\n1,2,6\n1,3,7\n")
            .write("in/b.csv", "day,id,n\n1,9,0\n");
    project.run("up").ok();
    project.write("in/a.csv", "day,id,n\n1,1,5\n2,1,8\n2,2,6\n").run("run").ok();
    assertThat(project.rows("SELECT * FROM r.dated")).containsExactlyInAnyOrder("2,1,8", "1,2,6");
    assertThat(project.rows("SELECT * FROM r.timed")).containsExactlyInAnyOrder("1", "2", "9");
  }

  private record Version(int id, String n, String note, int start, Integer end) {}

  @Test
  @Slow("plays random snapshots")
  void randomSnapshotsGiveTheRowsOfAPlainModelAcrossCrashesARenameAndAnErasure()
      throws IOException {
    String spec =
        FILES
            + """
        ENTITY r.now (id INT, n INT, note STRING) CONFORM ON VIOLATION QUARANTINE MERGE BY (id) SNAPSHOT BY (day) AS SELECT * FROM f.stock;
        ENTITY r.raw AS SELECT * FROM STREAM f.stock;
        ENTITY r.versions (id INT, n INT, note STRING) CONFORM ON VIOLATION DROP ROW MERGE BY (id) SNAPSHOT BY (day) HISTORY ON (n) AS SELECT * FROM raw;
        """;
    TestProject project = SharedSpark.project(folder).spec(spec);
    project.run("apply").ok();
    Random random = new Random(Long.getLong("snapshot.seed", 16));
    Map<Integer, Version> open = new TreeMap<>();
    List<Version> closed = new ArrayList<>();
    int rejected = 0;
    for (int day = 1; day <= Integer.getInteger("snapshot.days", 4); day++) {
      List<String> rows = new ArrayList<>();
      for (int id = 1; id <= 16; id++) {
        String n =
            random.nextInt(5) == 0
                ? null
                : List.of("1", "1", "2", "", "bad").get(random.nextInt(5));
        String note = "x" + random.nextInt(2);
        Version last = open.get(id);
        if (n != null) {
          rows.add(id + "," + n + "," + note);
        }
        if ("bad".equals(n)) {
          rejected += id == 16 ? 0 : 1;
          continue;
        }
        boolean goesOn = last != null && last.n().equals(n);
        if (last != null && !goesOn) {
          closed.add(new Version(id, last.n(), last.note(), last.start(), day));
        }
        open.remove(id);
        if (n != null) {
          open.put(id, new Version(id, n, note, goesOn ? last.start() : day, null));
        }
      }
      deliver(project, day, String.join(" ", rows));
      if (day % 2 == 0) {
        assertThat(
                project.with(Crash.afterWrites(1 + day / 2 % 2 * 2)).run("run", "r.now").status())
            .isEqualTo(70);
        project.run("run", "--allow=data-loss").ok();
      }
    }
    project
        .spec(
            spec.replace(
                "r.versions (id INT, n INT, note STRING)",
                "r.history (id INT, n INT, note STRING) RENAMED FROM versions"))
        .run("apply")
        .ok();
    project.run("erase", "item", "16", "--allow=data-loss");
    open.remove(16);
    closed.removeIf(version -> version.id() == 16);

    assertThat(project.run("run", "--format=json").ok().json().findValuesAsText("rows"))
        .containsOnly("0");
    assertThat(project.rows("SELECT * FROM r.now"))
        .containsExactlyInAnyOrderElementsOf(
            open.values().stream()
                .map(each -> each.id() + "," + each.n() + "," + each.note())
                .toList());
    assertThat(project.rows("SELECT * FROM r.history"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(open.values().stream(), closed.stream())
                .map(
                    each ->
                        each.id()
                            + ","
                            + each.n()
                            + ","
                            + each.note()
                            + ","
                            + each.start()
                            + ","
                            + Objects.toString(each.end(), ""))
                .toList());
    assertThat(project.rows("SELECT * FROM r.now_error")).hasSize(rejected);
  }
}
