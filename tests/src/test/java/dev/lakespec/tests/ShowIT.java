package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code show}, and what {@code sql} knows of the project. */
class ShowIT {
  @TempDir Path folder;

  private static List<String> shown(TestProject project, String... arguments) {
    return project
        .run(
            "show",
            Stream.concat(Stream.of("--format=json"), Stream.of(arguments)).toArray(String[]::new))
        .ok()
        .out()
        .replace('"', '\'')
        .lines()
        .sorted()
        .toList();
  }

  @Test
  void tellsEachRowsFateAndWritesNothing() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        LAYER files FILES; LAYER r;
        MACRO twice(x) AS (2 * x);
        ENTITY files.a (id STRING, amount STRING, mail STRING SENSITIVE) FORMAT csv LOCATION 'in';
        ENTITY r.raw AS SELECT *, _metadata.file_name AS file FROM STREAM files.a WITH (maxFilesPerTrigger = 1);
        ENTITY r.good (
          id INT NOT NULL,
          amount INT,
          mail STRING,
          double INT GENERATED ALWAYS AS (amount * 2),
          REPAIR none WHEN (amount = 'none') SET amount = ('1'),
          CONSTRAINT positive EXPECT (amount > 0) ON VIOLATION DROP ROW,
          CONSTRAINT usual EXPECT (amount < 50),
          CONSTRAINT small CHECK (double < 1000),
        ) CONFORM ON VIOLATION QUARANTINE
        AS WITH lowered AS (SELECT id, amount, lower(mail) AS address, length(id) AS n FROM STREAM raw)
        SELECT id, amount, address AS mail FROM lowered;
        ENTITY r.cards (id STRING, card STRING MASK (IF(is_member('staff'), card, '***'))) AS SELECT id, amount AS card FROM r.raw;
        VIEW r.masked AS SELECT upper(card) AS c FROM r.cards WHERE id = '1';
        VIEW r.v (n, total) AS SELECT count(*) AS a, sum(r.good.double) AS b FROM r.good WHERE amount < 100;
        ENTITY r.both AS SELECT n, total, (SELECT count(*) FROM r.good_error) AS errors FROM v;
        """)
            .write("in/1.csv", "id,amount,mail\n1,5,Ann@x\n2,x,\n3,-1,\n4,60,\n5,none,\n6,900,\n");

    assertThat(shown(project, "r.good"))
        .containsExactlyInAnyOrder(
            "{'_fate':'good','_violations':[],'_repairs':[],'id':'1','amount':'5','mail':'(sensitive)'}",
            "{'_fate':'quarantined','_violations':['amount_converts','positive','usual','small'],'_repairs':[],'id':'2','amount':'x','mail':null}",
            "{'_fate':'dropped','_violations':['positive'],'_repairs':[],'id':'3','amount':'-1','mail':null}",
            "{'_fate':'good','_violations':['usual'],'_repairs':[],'id':'4','amount':'60','mail':null}",
            "{'_fate':'good','_violations':[],'_repairs':['none'],'id':'5','amount':'none','mail':null}",
            "{'_fate':'fails','_violations':['usual','small'],'_repairs':[],'id':'6','amount':'900','mail':null}");
    assertThat(shown(project, "r.good", "--cte", "lowered", "--limit", "1"))
        .containsExactly("{'id':'1','amount':'5','address':'(sensitive)','n':1}");
    assertThat(shown(project, "files.a", "--sensitive", "--limit=1"))
        .containsExactly("{'id':'1','amount':'5','mail':'Ann@x'}");
    assertThat(shown(project, "r.masked"))
        .containsExactly("{'_fate':'good','_violations':[],'c':'(sensitive)'}");
    TestProject.Result both = project.run("show", "r.both", "--format=csv").ok();
    assertThat(both.out()).endsWith("good,[],3,132,1\n");
    assertThat(both.err()).contains("computed for this result", "r.good, r.raw");
    project.run("show", "r.good", "--cte", "nope").failed(1, "has no CTE `nope`", "use `lowered`");
    project.run("show", "good").failed(2, "did you mean `r.good`?");
    assertThat(project.rows("SHOW SCHEMAS")).containsExactly("default");

    assertThat(
            project.rows(
                "SELECT twice(int(a.id)), files.a.amount, _metadata.file_name FROM files.a WHERE id = '1'"))
        .containsExactly("2,5,1.csv");
    assertThat(
            project
                .run(
                    "sql",
                    "--format=csv",
                    "CREATE OR REPLACE TEMP VIEW kept AS SELECT x.id FROM files.a x",
                    "SELECT count(*) AS n FROM kept",
                    "DESCRIBE files.a",
                    "DROP VIEW kept")
                .ok()
                .out())
        .contains("n\n6\n", "amount,string");
    project.run("sql", "SELECT twice(1, 2)").failed(1, "`twice` takes 1 argument");

    // A loaded input is read, and not computed, until the spec gives it other columns.
    project.write("in/1.csv", "id,amount,mail\n1,5,Ann@x\n").run("up").ok();
    project.write("in/2.csv", "id,amount,mail\n7,7,\n");
    assertThat(shown(project, "r.good")).hasSize(1);
    project.spec(
        Files.readString(project.folder.resolve("lake.lake")).replace("AS file", "AS name"));
    assertThat(shown(project, "r.good")).hasSize(2);
    project.write("in/3.csv", "id,amount,mail\n8,8,Bob@x,too many\n");
    assertThat(project.run("show", "r.good").failed(1, "3.csv").err()).doesNotContain("Bob");
  }

  @Test
  void aComputedInputHasTheRowsThatItsLoadGives() throws IOException {
    List<String> inputs =
        List.of(
            "latest", "history", "first", "flagged", "flagged_error", "fed", "snapshot", "copied");
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        LAYER files FILES; LAYER r;
        ENTITY files.e (id INT, at INT, v STRING, op STRING) FORMAT csv LOCATION 'in';
        ENTITY files.copy LOCATION 'copies' COPY FROM files.e;
        ENTITY r.latest (id INT, v STRING, d INT DEFAULT 7) MERGE BY (id) SEQUENCE BY (at) DELETE WHEN (op = 'D') AS SELECT * FROM STREAM files.e;
        ENTITY r.history MERGE BY (id) SEQUENCE BY (at) HISTORY ON (v) AS SELECT * FROM STREAM files.e;
        ENTITY r.first MERGE BY (id) AS SELECT * FROM STREAM files.e;
        ENTITY r.flagged (CONSTRAINT c EXPECT (op <> 'D') ON VIOLATION QUARANTINE) QUARANTINE TO FLAG AS SELECT * FROM STREAM files.e;
        ENTITY r.fed AS SELECT id, v FROM STREAM r.flagged;
        FLOW more INTO r.fed AS SELECT _change_type AS v, id FROM STREAM r.first WITH (readChangeFeed = true);
        ENTITY r.snapshot (id INT, v STRING) MERGE BY (id) SNAPSHOT BY (at) AS SELECT id, v, at FROM files.e;
        ENTITY r.copied AS SELECT * FROM STREAM files.copy WATERMARK timestamp_seconds(at) AS time DELAY OF INTERVAL 1 HOUR;
        """
                    + inputs.stream()
                        .map(
                            name ->
                                "SELECT '"
                                    + name
                                    + "' AS t, to_json(struct(*"
                                    + (name.endsWith("error") ? " EXCEPT (_rejected_at)" : "")
                                    + ")) AS j FROM r."
                                    + name)
                        .collect(joining(" UNION ALL ", "VIEW r.every AS ", ";")))
            .write("in/1.csv", "id,at,v,op\n1,1,a,I\n2,1,b,I\n1,2,c,U\n2,2,b,D\n3,2,e,I\n");

    List<String> computed = shown(project, "r.every", "--limit=99");
    project.run("up").ok();

    TestProject.Result stored = project.run("show", "r.every", "--limit=99", "--format=json").ok();

    assertThat(stored.err()).doesNotContain("computed");
    assertThat(stored.out().replace('"', '\'').lines())
        .hasSize(29)
        .containsExactlyInAnyOrderElementsOf(computed);
  }
}
