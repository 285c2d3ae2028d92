package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A person leaves the lake, down to its bytes, and nobody else does. */
class EraseIT {
  private static final String SPEC =
      """
      LAYER files FILES;
      LAYER r PATH '{entity}' TBLPROPERTIES (delta.enableDeletionVectors = true);
      ENTITY files.people (id STRING, email STRING, plan STRING, n STRING) FORMAT csv LOCATION 'data';
      ENTITY r.raw TBLPROPERTIES (delta.appendOnly = true) AS SELECT * FROM STREAM files.people;
      ENTITY r.history (id BIGINT SUBJECT person, email STRING SENSITIVE, plan STRING, n INT)
        CONFORM ON VIOLATION QUARANTINE MERGE BY (id) SEQUENCE BY (n) HISTORY
        TBLPROPERTIES (delta.columnMapping.mode = 'name')
        AS SELECT * FROM STREAM raw;
      ENTITY r.changes AS SELECT id, email, n, _change_type AS change FROM STREAM history WITH (readChangeFeed = true);
      ENTITY r.plans AS SELECT plan, max(email) AS last_email, count(*) AS people FROM history WHERE __END_AT IS NULL GROUP BY plan;
      """;
  private static final String HEADER = "id,email,plan,n\n";
  private static final String PERSON = "7700990077";
  private static final String COMPRESSION = "spark.sql.parquet.compression.codec";

  @BeforeEach
  void storeUncompressed() {
    SharedSpark.session().conf().set(COMPRESSION, "uncompressed");
  }

  @AfterEach
  void compressAgain() {
    SharedSpark.session().conf().unset(COMPRESSION);
  }

  @Test
  @Slow("plays a long scenario")
  void noByteOfThePersonStaysAlthoughTheErasureCrashesTwice(@TempDir Path folder)
      throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(SPEC)
            .write(
                "data/1.csv",
                HEADER
                    + "1,a@example.com,free,1\n"
                    + PERSON
                    + ",zz.gone@example.com,free,1\n 00"
                    + PERSON
                    + ",zz.gone@example.net,pro,never\n");
    assertThat(project.run("up").ok().out()).contains("(sensitive)").doesNotContain("zz.gone");
    // The erasure must load this file first, or the next run would bring the person back.
    project.write(
        "data/2.csv", HEADER + PERSON + ",zz.gone@example.org,pro,2\n1,a@example.com,pro,2\n");
    assertThat(filesHolding(project))
        .anyMatch(file -> file.contains("history_error"))
        .anyMatch(file -> file.contains("plans"));

    project.run("erase", "person", PERSON).failed(1, "--allow data-loss", "nothing was changed");
    assertThat(project.run("erase", "person", PERSON, "--dry-run").ok().out())
        .containsPattern("r.raw +2 +delete")
        .containsPattern("r.history_error +1 +delete")
        .containsPattern("r.plans +recompute")
        .contains("the person is in 2 files: data/1.csv, data/2.csv")
        .doesNotContain(PERSON);

    for (String statement : List.of("MERGE INTO r.raw ", "VACUUM r.`history` ")) {
      TestProject.Result crashed =
          project
              .with(Crash.after(statement))
              .run("erase", "person", PERSON, "--allow", "data-loss");
      assertThat(crashed.err()).contains(Crash.class.getName());
    }
    project.delete("data");
    project.runWithInput(PERSON + "\n", "erase", "person", "-", "--allow", "data-loss").ok();

    assertThat(filesHolding(project)).isEmpty();
    project.assertNothingToPlan();
    project.write("data/3.csv", HEADER + "2,b@example.com,pro,3\n").run("run").ok();
    assertThat(project.rows("SELECT id, n FROM r.raw ORDER BY n"))
        .containsExactly("1,1", "1,2", "2,3");
    assertThat(project.rows("SELECT id, plan, __END_AT FROM r.history ORDER BY n"))
        .containsExactly("1,free,2", "1,pro,", "2,pro,");
    assertThat(project.rows("SELECT id, n, change FROM r.changes"))
        .containsExactlyInAnyOrder(
            "1,1,insert",
            "1,1,update_preimage",
            "1,1,update_postimage",
            "1,2,insert",
            "2,3,insert");
    assertThat(project.rows("SELECT * FROM r.plans")).containsExactly("pro,b@example.com,2");
  }

  @Test
  void whatCannotBeCleanedIsListedAndARunAfterACrashPassesOverTheErasure(@TempDir Path folder)
      throws IOException {
    String kept =
        """
        LAYER r;
        ENTITY r.people (id STRING SUBJECT person, email STRING SENSITIVE) CLUSTER BY (id)
          TBLPROPERTIES (delta.columnMapping.mode = 'name');
        ENTITY r.mailing AS SELECT email FROM STREAM people;
        """;
    TestProject project =
        SharedSpark.project(folder)
            .spec(kept + "ENTITY r.old (id STRING) LOCATION 'elsewhere/old'");
    project.run("apply").ok();
    project.sql(
        "INSERT INTO r.people VALUES ('007', 'a@example.com'), ('7', 'b@example.com')",
        "INSERT INTO r.people VALUES ('7', 'x@example.com')");
    project.run("run").ok();
    project.sql("ALTER TABLE r.people SET TBLPROPERTIES (team = 'crm')");
    project.spec(kept).run("apply", "--allow", "data-loss").ok();

    project
        .with(Crash.after("MERGE INTO r.people "))
        .run("erase", "person", "7", "--allow", "data-loss");
    project.run("run").ok();
    assertThat(
            project
                .run("erase", "person", "7", "--allow", "data-loss")
                .failed(1, "may still be in 3 places")
                .out())
        .contains(
            "r.mailing: it has personal values in email, and no column is labelled SUBJECT for this subject",
            "the Delta log of r.people: the statistics of id hold the value",
            "elsewhere/old: a relocation or a drop left this folder");

    project.sql("INSERT INTO r.people VALUES ('8', 'c@example.com')");
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM r.people")).containsExactlyInAnyOrder("007", "8");
    assertThat(project.rows("SELECT email FROM r.mailing"))
        .containsExactlyInAnyOrder(
            "a@example.com", "b@example.com", "x@example.com", "c@example.com");
  }

  @Test
  void rowsThatNoSubjectColumnFindsAreListed(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
                LAYER f FILES; LAYER r;
                ENTITY f.pay (payer STRING SUBJECT person, payee STRING) FORMAT json LOCATION 'in';
                ENTITY r.pay AS SELECT *, _rescued_data FROM STREAM f.pay;
                ENTITY r.payees (id STRING SUBJECT person) AS SELECT trim(payee) AS id FROM pay;""")
            .write("in/a+1.json", "{\"payer\": \"a+1\", \"payee\": \"a+1\"}")
            .write(
                "in/more.json",
                """
                {"payer": "b", "payee": " a+1 "}
                {"payer": "b", "payee": "a+12", "more": "a+1"}
                {"payer": "a+1", "payee": "cut
                {"payer": "aa1", "payee": "cut
                """);
    project.run("up").ok();
    assertThat(project.run("erase", "person", "a+1", "--dry-run").ok().out())
        .contains(
            "r.pay: payee holds the value in 1 row that",
            "r.pay: _rescued_data holds the value in 1 row that",
            "in/<value>.json")
        .doesNotContain("a+1");
  }

  /** The person's id as text or as a number, or one of the addresses. */
  private static List<String> filesHolding(TestProject project) throws IOException {
    String number =
        new String(
            ByteBuffer.allocate(8)
                .order(java.nio.ByteOrder.LITTLE_ENDIAN)
                .putLong(Long.parseLong(PERSON))
                .array(),
            java.nio.charset.StandardCharsets.ISO_8859_1);
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(project.folder.resolve(".lakespec"))) {
      for (Path file : Lists.plus(files.filter(Files::isRegularFile).toList(), SharedSpark.log())) {
        if (Stream.of(PERSON, number, "zz.gone")
            .anyMatch(
                Files.readString(file, java.nio.charset.StandardCharsets.ISO_8859_1)::contains)) {
          found.add(file.toString());
        }
      }
    }
    return found;
  }

  @Test
  void aRefusedErasureAppliesNoPartOfAPendingChange(@TempDir Path folder) throws IOException {
    String spec = "LAYER r; ENTITY r.t (id BIGINT SUBJECT person) TBLPROPERTIES (%s);";
    TestProject project =
        SharedSpark.project(folder).spec(spec.formatted("delta.appendOnly = false"));
    project.run("apply").ok();
    project
        .spec(spec.formatted("delta.appendOnly = true, team = 'a'"))
        .run("erase", "person", "1", "--allow", "data-loss")
        .failed(1, "behind the spec");
    assertThat(project.rows("SHOW TBLPROPERTIES r.t ('delta.appendOnly')"))
        .containsExactly("delta.appendOnly,false");
  }
}
