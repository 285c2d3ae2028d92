package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Personal values that are stored stay personal, whatever a later spec says of their columns. */
@Slow("plays long scenarios on Spark")
class StoredValuesIT {
  private static final String FILES =
      """
      LAYER f FILES; LAYER s PATH '{confidentiality}/{entity}';
      ENTITY f.p (id BIGINT SUBJECT person, email STRING SENSITIVE, c STRING) FORMAT csv LOCATION 'data';
      """;
  private static final String PEOPLE =
      "id,email,c\n1001,m1001@example.com,DE\n1003,m1003@example.com,FR\n";

  @TempDir Path folder;

  /** The files below a folder that have this text in them. */
  private static List<File> holding(String text, Path below) throws IOException {
    List<File> found = new ArrayList<>();
    for (File file : FileUtils.listFiles(below.toFile(), null, true)) {
      if (FileUtils.readFileToString(file, java.nio.charset.StandardCharsets.ISO_8859_1)
          .contains(text)) {
        found.add(file);
      }
    }
    return found;
  }

  @Test
  void eraseCleansOrListsWhatTheSpecHasForgotten() throws IOException {
    String spec =
        FILES.replace("{confidentiality}/", "")
            + """
        ENTITY s.dropped TBLPROPERTIES (delta.columnMapping.mode = 'name') AS SELECT %s FROM STREAM f.p;
        ENTITY s.edited AS SELECT c, %s AS contact FROM STREAM f.p;
        ENTITY s.late AS SELECT %s FROM STREAM f.p;
        """;
    TestProject project =
        SharedSpark.project(folder)
            .spec(spec.formatted("id, email, c", "email", "email"))
            .write("data/1.csv", PEOPLE);
    project.run("up").ok();
    project
        .spec(spec.formatted("c", "'hidden'", "email, id"))
        .run("apply", "--allow", "rewrite,data-loss")
        .ok();
    project.write("data/1.csv", PEOPLE.replaceFirst("1003.*\n", ""));

    assertThat(
            project
                .run("erase", "person", "1003", "--allow", "data-loss")
                .failed(1, "in 2 places")
                .out())
        .contains(
            "s.edited: rows that an earlier spec loaded have personal values in contact",
            "s.late: id was added after");
    Path data = project.folder.resolve(".lakespec/local/data");
    assertThat(holding("m1003", data.resolve("dropped"))).isEmpty();
    assertThat(holding("m1003", data.resolve("edited"))).isNotEmpty();

    project.run("run", "s.edited", "s.late", "--full-refresh", "--allow", "data-loss").ok();
    project.run("erase", "person", "1003", "--allow", "data-loss").ok();
    assertThat(holding("m1003", data)).isEmpty();
    assertThat(project.rows("SELECT c FROM s.dropped")).containsExactlyInAnyOrder("DE", "FR");
  }

  @Test
  void noSensitiveValueMovesIntoAGeneralPath() throws IOException {
    String mapped = "TBLPROPERTIES (delta.columnMapping.mode = 'name')";
    String before =
        FILES
            + """
        ENTITY s.edited CONFIDENTIALITY sensitive AS SELECT id, %%s AS contact FROM STREAM f.p;
        ENTITY s.dropped CONFIDENTIALITY sensitive CLUSTER BY (email) %s AS SELECT id, email FROM STREAM f.p;
        """
                .formatted(mapped);
    TestProject project =
        SharedSpark.project(folder).spec(before.formatted("email")).write("data/1.csv", PEOPLE);
    project.run("up").ok();
    // From here on, no spec says that the column is sensitive.
    project.spec(before.formatted("'hidden'")).run("apply").ok();

    String after =
        FILES
            + "ENTITY s.dropped "
            + mapped
            + " AS SELECT id FROM STREAM f.p;"
            + "ENTITY s.edited (id BIGINT, note STRING RENAMED FROM contact %s) AS SELECT id, 'hidden' AS note FROM STREAM f.p;";
    String allowed = "--allow=rewrite,relocate,data-loss";
    project
        .spec(after.formatted(""))
        .run("apply", allowed)
        .failed(
            1,
            "s.edited: it is general, and its stored rows would keep sensitive values in `note`");
    project
        .spec(
            before.formatted("'hidden'") + "VIEW s.v AS SELECT upper(contact) AS x FROM s.edited;")
        .run("plan")
        .failed(
            1,
            "s.v: it is general, and `x` would get the sensitive values that are still stored in s.edited.contact");
    project.spec(after.formatted("DECLASSIFIED")).run("plan").ok();

    project
        .spec(after.formatted("BACKFILL ('gone')"))
        .write("data/2.csv", "id,email,c\n1005,m1005@example.com,FR\n");
    assertThat(project.run("up", allowed).ok().out())
        .contains("replace its sensitive values with 'gone'", "copy only its current files");
    project.assertNothingToPlan();
    assertThat(holding("@example.com", project.folder.resolve(".lakespec/local/data/general")))
        .isEmpty();
    assertThat(project.rows("SELECT * FROM s.edited JOIN s.dropped USING (id)"))
        .containsExactlyInAnyOrder("1001,gone", "1003,gone", "1005,hidden");
  }

  @Test
  void noTableKeepsWhatADeclassifiedColumnWasMadeFrom() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        LAYER f FILES;
        LAYER s;
        ENTITY f.p (id INT, zip STRING SENSITIVE, born STRING SENSITIVE) FORMAT csv LOCATION 'data';
        ENTITY s.p (id INT, zip INT DECLASSIFIED, born DATE FORMAT 'yyyy-MM-dd HH' DECLASSIFIED,
          CONSTRAINT known EXPECT (id > 0) ON VIOLATION QUARANTINE)
          CONFIDENTIALITY general CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM STREAM f.p;
        """)
            .write(
                "data/1.csv", "id,zip,born\n1,12 Elm Street,\n0,10115,1990-02-03 00\n2,10117,\n");

    assertThat(project.run("up").ok().out()).doesNotContain("Elm");
    assertThat(project.rows("SELECT id, zip, born, _violations[0] FROM s.p_error"))
        .containsExactlyInAnyOrder("1,,,zip_converts", "0,10115,1990-02-03,known");
    assertThat(holding("Elm", project.folder.resolve(".lakespec/local/data"))).isEmpty();
  }

  @Test
  void eraseListsOlderRowsThatTheLabelledColumnDidNotIdentify() throws IOException {
    String spec =
        FILES.replace("{confidentiality}/", "")
            + """
  ENTITY s.hashed AS SELECT %s AS id, email FROM STREAM f.p;
  ENTITY s.reader AS SELECT * FROM STREAM s.hashed;
  ENTITY s.filled (email STRING %s) AS SELECT email %s FROM STREAM f.p;
  ENTITY s.hidden AS SELECT %s FROM STREAM f.p;
  ENTITY s.same AS SELECT id, email FROM STREAM f.p;
  """;
    TestProject project =
        SharedSpark.project(folder)
            .spec(spec.formatted("xxhash64(id)", "", "", "id, email"))
            .write("data/1.csv", PEOPLE);
    project.run("up").ok();
    project
        .spec(
            spec.formatted("id", ", id BIGINT BACKFILL (-1)", ", id", "0L AS id, 'hidden' AS email")
                .replace("SUBJECT person", "SUBJECT member"))
        .run("apply", "--allow", "rewrite,data-loss")
        .ok();
    project.write("data/1.csv", PEOPLE.replaceFirst("1003.*\n", ""));

    assertThat(project.run("erase", "member", "1003", "--allow", "data-loss").failed(1, "").out())
        .contains(
            "s.hashed: rows that an earlier",
            "s.reader: rows that an earlier",
            "s.filled: rows that an earlier",
            "s.hidden: rows that an earlier")
        .doesNotContain("s.same:");

    project.run("run", "--full-refresh", "--allow", "data-loss").ok();
    project.run("erase", "member", "1003", "--allow", "data-loss").ok();
    assertThat(holding("m1003", project.folder.resolve(".lakespec/local/data"))).isEmpty();
  }

  @Test
  void unreadCommitsCarryNoSensitiveValueIntoAGeneralTable() throws IOException {
    String spec =
        FILES.replace(" SUBJECT person", "")
            + """
  ENTITY s.t CONFIDENTIALITY sensitive AS SELECT id, %s AS v FROM f.p;
  ENTITY s.r AS SELECT id, _change_type AS op %s FROM STREAM s.t WITH (readChangeFeed = true);
  """;
    TestProject project =
        SharedSpark.project(folder).spec(spec.formatted("email", "")).write("data/1.csv", PEOPLE);
    project.run("up").ok();
    project.spec(spec.formatted("c", "")).run("apply").ok();
    project.run("run", "s.t").ok();
    project
        .spec(spec.formatted("c", ", v"))
        .run("up")
        .failed(1, "s.r: it is general, and v would get sensitive values from commits of s.t");

    project.spec(spec.formatted("c", "")).run("run", "s.r").ok();
    project.spec(spec.formatted("c", ", v")).run("up").ok();
    assertThat(holding("@example.com", project.folder.resolve(".lakespec/local/data/general")))
        .isEmpty();
  }
}
