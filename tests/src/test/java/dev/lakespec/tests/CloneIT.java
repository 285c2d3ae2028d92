package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code clone} and {@code diff}. */
class CloneIT {
  private static final String ALLOW = "--allow=data-loss,rewrite";
  private static final String LAKE =
      """
      LAKE shop;
      ENVIRONMENT prod (root = 'prod', var.inbox = 'in');
      ENVIRONMENT dev (root = 'dev', schema_prefix = '{user}_', var.user = 'ann', var.inbox = 'test');
      LAYER f FILES; LAYER b PATH '{entity}'; LAYER s;
      ENTITY f.in (id INT SUBJECT person, mail STRING SENSITIVE, price STRING, seq INT) FORMAT csv LOCATION '{inbox}';
      ENTITY b.events AS SELECT * FROM STREAM f.in;
      ENTITY s.latest MERGE BY (id) SEQUENCE BY (seq) AS SELECT * FROM STREAM b.events;
      ENTITY s.guarded (mail MASK ('x')) AS SELECT id, mail FROM STREAM b.events;
      """;

  private static Map<String, String> contentOf(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (java.io.File file :
        org.apache.commons.io.FileUtils.listFiles(folder.toFile(), null, true)) {
      files.put(file.getPath(), file.length() + " " + file.lastModified());
    }
    files.keySet().removeIf(path -> path.contains("_lakespec/clones/"));
    return files;
  }

  @Test
  @Slow("plays a long scenario")
  void aMigrationIsRehearsedOnClonesThatLoadOnlyWhatIsNew(@TempDir Path folder) throws IOException {
    TestProject project = SharedSpark.project(folder).spec(LAKE);
    for (String inbox : List.of("in", "test")) {
      project.write(inbox + "/1.csv", "id,mail,price,seq\n1,a@x,1.50,1\n2,b@x,2,1\n");
    }
    project.run("up", "-e=prod").ok();
    project
        .write("in/2.csv", "id,mail,price,seq\n3,c@x,3,2\n")
        .run("run", "-e=prod", "b.events")
        .ok();
    Map<String, String> production = contentOf(project.folder.resolve("prod"));

    project
        .write("test/3.csv", "id,mail,price,seq\n1,new@x,1.75,3\n")
        .spec(
            LAKE.replace(
                "s.latest MERGE BY (id) SEQUENCE BY (seq) AS SELECT *",
                "s.current (id INT, email STRING RENAMED FROM mail, price DECIMAL(5, 2), seq INT) RENAMED FROM s.latest CONFORM MERGE BY (id) SEQUENCE BY (seq) AS SELECT id, mail AS email, price, seq"));
    String[] clone = {"-e=dev", "--from=prod", "--var=user=bob"};
    assertThat(project.with(Crash.afterChanges(4)).run("clone", clone).status()).isEqualTo(70);
    assertThat(project.run("clone", clone).ok().err())
        .contains("s.guarded is not cloned, since it has a mask");
    assertThat(project.run("up", "-e=dev", "--var=user=bob", ALLOW).ok().out())
        .containsPattern("b.events +ok +1")
        .containsPattern("s.current +ok +2");
    assertThat(project.run("plan", "-e=dev").ok().out())
        .as("a colleague's plan")
        .doesNotContain("bob");

    JsonNode diff =
        project.run("diff", "-e=dev", "--from=prod", "--var=user=bob", "--format=json").ok().json();
    assertThat(
            diff.path("entities")
                .valueStream()
                .map(
                    each ->
                        Stream.of("name", "added", "removed", "changed", "columns")
                            .map(key -> each.get(key).toString())
                            .collect(joining(" "))
                            .replace("\"", "")))
        .containsExactly(
            "b.events 1 0 0 []",
            "s.current 1 0 1 [{name:email,changed:1},{name:price,changed:1},{name:seq,changed:1}]",
            "s.guarded 2 0 0 []");
    assertThat(diff.toString())
        .contains("\"before\":\"1.50\",\"after\":\"1.75\"", "(sensitive)")
        .doesNotContain("@x");
    assertThat(contentOf(project.folder.resolve("prod"))).isEqualTo(production);

    project.spec(LAKE);
    assertThat(project.run("maintain", "-e=prod", "--dry-run").ok().err())
        .contains("warning: b.events: the clone that", "VACUUM");
    assertThat(project.run("erase", "-e=prod", "person", "1", "--dry-run").ok().out())
        .contains(
            "in the environment `dev`: they are of b.events, s.current", "clone -e dev --drop");
    project.run("clone", "-e=dev", "--drop", "--var=user=bob").ok();
    assertThat(project.folder.resolve("prod/_lakespec/clones")).isEmptyDirectory();
    assertThat(project.folder.resolve("dev/bob_/events")).doesNotExist();
    assertThat(project.run("sql", "-e=prod", "SELECT sum(id) FROM b.events").ok().out())
        .contains("6");
    project
        .spec(LAKE.replace("b.events AS", "b.events LOCATION 'same' AS"))
        .run("clone", clone)
        .failed(1, "same, the location of bob_b.events, is written in the environment `prod` too");
  }

  @Test
  @Slow("plays a long scenario")
  void aCloneKnowsWhatWasCopiedAndTrustsNoVersionNumber(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .write("in/d.csv", "id,n\n1,1\n")
            .spec(
                """
    LAKE shop;
    ENVIRONMENT prod (root = 'prod');
    ENVIRONMENT dev (root = 'dev', schema_prefix = 'dev_');
    LAYER f FILES PATH '{entity}'; LAYER b PATH '{entity}';
    ENTITY f.in (id INT, n INT) FORMAT csv LOCATION 'in';
    ENTITY f.kept COPY FROM f.in;
    ENTITY b.rows AS SELECT id, n FROM STREAM f.kept;
    ENTITY b.mirror (id INT, n INT) MERGE BY (id) SEQUENCE BY (_commit_version) AS SELECT id, n, _commit_version FROM STREAM b.rows WITH (readChangeFeed = true);
    """);
    project.run("up", "-e=prod").ok();
    assertThat(project.run("clone", "-e=dev", "--from=prod").ok().err())
        .contains("b.mirror needs a full refresh");
    project.write("in/d.csv", "id,n\n1,777\n");
    assertThat(
            project.run("up", "-e=dev").failed(1, "--full-refresh --allow data-loss -e dev`").out())
        .containsPattern("b.rows +ok +1");
  }

  @Test
  void overJdbcTablesAreClonedAndStreamsStartAnew(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .write("in/1.csv", "id\n1\n1\n")
            .spec(
                """
        LAKE shop;
        ENVIRONMENT prod (root = 'prod');
        ENVIRONMENT dev (root = 'dev', schema_prefix = 'dev_', connection = 'URL');
        LAYER f FILES; LAYER b PATH '{entity}';
        ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
        ENTITY b.events (PRIMARY KEY (id)) AS SELECT id, map(id, 'x') AS m FROM STREAM f.in;
        """);
    project.run("up", "-e=prod").ok();
    TestProject bySql =
        project.with(
            (path, address) ->
                Crash.intercepted(
                    SharedSpark.engine(path, address),
                    (method, arguments, call) ->
                        method.matches("rewinder|replayer|cloner|migrator|sources")
                            ? Optional.empty()
                            : call.call()));
    bySql.run("clone", "-e=dev", "--from=prod").ok();
    assertThat(bySql.run("clone", "-e=dev", "--from=prod").ok().err())
        .contains("the stream into dev_b.events starts anew");
    assertThat(bySql.run("plan", "-e=dev", "--exit-code").ok().out())
        .contains("cloned from the environment `prod` without its checkpoint");
    project.run("sql", "-e=prod", "INSERT INTO b.events VALUES (1, map(1, 'x'))").ok();
    TestProject.Result diff =
        bySql
            .run("diff", "-e=dev", "--from=prod", "--format=markdown", "--exit-code")
            .failed(3, "some rows share a key");
    assertThat(diff.out())
        .contains(
            "| `b.events` | 0 | 1 | 0 | as multisets |",
            "| removed | `id = 1, m = {\"1\":\"x\"}` |");
    for (String command : List.of("history", "replay")) {
      bySql
          .run(command, "-e=dev")
          .failed(1, "`" + command + "` needs a Spark session of Lakespec's own");
    }
  }
}
