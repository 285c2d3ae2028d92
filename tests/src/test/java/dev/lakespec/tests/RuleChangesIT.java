package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits that take no step, and yet change what a load gives, are in the plan. */
class RuleChangesIT {
  private static final String SPEC =
      """
      LAYER f FILES; LAYER s;
      MACRO taxed(x) AS (x * 1.19);
      ENTITY f.e (id STRING, day STRING, op STRING, seq INT) FORMAT csv OPTIONS (nullValue = 'NA') LOCATION 'data';
      ENTITY s.t (id INT, day DATE FORMAT 'dd/MM/yyyy', CONSTRAINT ok EXPECT (id > 0) ON VIOLATION DROP ROW)
        CONFORM MERGE BY (id) SEQUENCE BY (seq) DELETE WHEN (op = 'D') AS SELECT * FROM STREAM f.e;
      ENTITY s.sums AS SELECT CAST(taxed(sum(id)) AS DOUBLE) AS gross FROM s.t WHERE 'token' <> '${url}';
      ASSERTION few CHECK ((SELECT count(*) FROM s.t) < 10);
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id > 0      | id < 0      | s.t        | expectation ok
          DROP ROW    | FAIL UPDATE | s.t        | expectation ok
          dd/MM/yyyy  | MM/dd/yyyy  | s.t        | FORMAT of day
          CONFORM     | CONFORM ON VIOLATION DROP ROW | s.t | CONFORM
          op = 'D'    | op = 'X'    | s.t        | DELETE WHEN
          'NA'        | 'null'      | f.e        | option nullValue
          1.19        | 1.07        | s.sums     | query
          < 10        | < 20        | assertions | assertion few
          """)
  void eachIsNamedFromWhatToWhat(String from, String to, String object, String rule)
      throws IOException {
    TestProject project = TestProject.offline(folder).spec(SPEC.replace(from, to));
    String before = TestProject.offline(folder.resolve("before")).spec(SPEC).folder.toString();
    String oldText = from.replace("CONFORM", "FAIL UPDATE");
    String newText = to.replace("CONFORM ", "");
    for (String format : List.of("text", "markdown", "sql")) {
      assertThat(
              project.run("plan", "--from", before, "--exit-code", "--format", format).ok().out())
          .contains(object, rule, oldText, newText)
          .doesNotContain("No changes.");
    }
    JsonNode changes =
        project.run("plan", "--from", before, "--format=json").ok().json().path("changes");
    assertThat(changes).hasSize(1);
    assertThat(changes.at("/0/rule").asText()).isEqualTo(rule);
    assertThat(changes.at("/0/from").asText()).contains(oldText);
    assertThat(changes.at("/0/to").asText()).contains(newText);
  }

  @Test
  void aLivePlanComparesWithTheLastRunOfEachEntity() throws IOException {
    String edited = SPEC.replace("id > 0", "id > 2").replace("1.19", "1.07");
    TestProject project =
        SharedSpark.project(folder)
            .spec(SPEC)
            .write("data/1.csv", "id,day,op,seq\n1,,U,1\n2,,U,1\n3,,U,1\n");
    project.run("apply").ok();
    project.spec(edited).assertNothingToPlan();
    project.spec(SPEC).run("run").ok();
    project.spec(SPEC.replace("id > 0", "ID>0 /* as before */")).assertNothingToPlan();

    assertThat(project.spec(edited).run("plan", "--exit-code").ok().out())
        .isEqualTo(
            """
            No table or view changes.

            These edits change what the next run loads:
              ~ s.sums  query
                          from SELECT CAST(sum(id) * 1.19 AS DOUBLE) AS gross FROM s.t WHERE 'token' <> '$\\{url}'
                          to   SELECT CAST(sum(id) * 1.07 AS DOUBLE) AS gross FROM s.t WHERE 'token' <> '$\\{url}'
              ~ s.t     expectation ok
                          from EXPECT (id > 0) ON VIOLATION DROP ROW
                          to   EXPECT (id > 2) ON VIOLATION DROP ROW
                          2 stored rows violate it
            """);
    project.run("run", "s.sums").ok();
    JsonNode changes = project.run("plan", "--format=json").ok().json().path("changes");
    assertThat(changes).hasSize(1);
    assertThat(changes.at("/0/violations").asInt()).isEqualTo(2);
    project.run("run").ok();
    project.assertNothingToPlan();
  }
}
