package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.names.EntityName;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The translations of Databricks' SQL give the values that its reference documents. {@code
 * NewerSparkIT} does the same for QUALIFY.
 */
class DialectIT {
  private static final String JSON =
      """
      {"Owner": "amy", "zip code": "94025", "a.b": 1, "none": null, "text": "{\\\\"b\\\\": 1}", "note": "\\\\"OWNER\\\\": x",
       "store": {"bicycle": {"price": 19.95, "color": "red"}, "one": [{"n": 1}], "mixed": [null, "null"],
                 "book": [{"title": "A"}, {"title": "B", "ISBN": "0-5"}], "basket": [[1, 2, {"b": "y"}], [3, 4]]}}
      """;

  private static final String EXPRESSIONS =
      """
      raw:owner → amy
      raw:OWNER → amy
      raw:['Owner'] → amy
      raw:['owner'] → null
      raw:`ZIP code` → 94025
      raw:`a.b` → 1
      raw:none → null
      raw:missing.b → null
      raw:note → "OWNER": x
      raw:text.b → null
      raw:text:B → 1
      raw:Store.Bicycle → {"price":19.95,"color":"red"}
      raw:store.bicycle.price::double * 2 → 39.9
      raw:store['bicycle'].COLOR?::int → null
      raw:store.book[1].isbn → 0-5
      raw:store.book[2] → null
      raw:store.mixed[0] IS NULL → true
      raw:store.mixed[1] IS NULL → false
      raw:store.book[*].isbn → [null,"0-5"]
      raw:store.one[*].n → [1]
      raw:store.basket[*][0] → [1,3]
      raw:store.basket[0][*] → [1,2,{"b":"y"}]
      raw:store.basket[*][*] → [1,2,{"b":"y"},3,4]
      raw:store.basket[0][2].b → y
      raw:owner[*] → null
      '{"a": 1,':a → null
      '[7]':[0] → 7
      '{"n": 1.123456789012345678}':N::decimal(38, 18) → 1.123456789012345678
      '{"n": 2.5, "z": 1, "z": 2}':n?::decimal(2, 1) → 2.5
      '{"a": [1':a[*] → null
      (SELECT v + 1 AS z FROM VALUES (1, 5), (2, 6) t (id, v) QUALIFY rank() OVER (ORDER BY z) < 3 AND id IN (SELECT id FROM VALUES (1, 0), (2, 6) u (id, v) WHERE u.v = t.v)) → 7
      iff(NULL, 1, 2) → 2
      (SELECT k FROM VALUES (1, 5), (2, 1), (2, 1), (3, 0) t (k, n) GROUP BY k QUALIFY rank() OVER (ORDER BY sum(n) DESC) < 3 ORDER BY count(*) DESC LIMIT 1) → 2
      (SELECT sum(n) AS n FROM VALUES (1, 5), (2, 3), (2, 3) t (k, n) GROUP BY k QUALIFY rank() OVER (ORDER BY n DESC) = 1) → 6
      (SELECT explode(a) AS x FROM VALUES (array(1, 9)), (array(4)) t (a) QUALIFY rank() OVER (ORDER BY x) = 2) → 4
      (SELECT n FROM VALUES (5), (3) t (n) QUALIFY rank() OVER w = 1 WINDOW w AS (ORDER BY n)) → 3
      charindex('bar', 'abcbarbar') + 10 * charindex('bar', 'abcbarbar', 5) → 74
      getdate() = now() → true
      vector_inner_product(array(1F, 2F, 3F), array(4F, 5F, 6F)) → 32.0
      vector_l2_distance(array(1F, 2F, 3F), array(4F, 5F, 6F)) → 5.196152
      round(vector_cosine_similarity(array(1F, 2F, 3F), array(4F, 5F, 6F)), 5) → 0.97463
      vector_cosine_similarity(array(0F), array(1F)) → null
      array(vector_norm(array(3F, -4F)), vector_norm(array(3F, -4F), 1F), vector_norm(array(3F, -4F), float('inf'))) → [5.0, 7.0, 4.0]
      vector_norm(array(NULL, 1F), float('inf')) → null
      array(vector_normalize(array(3F, 4F)), vector_normalize(array(1F, 3F), 1F), vector_normalize(array(0F))) → [[0.6, 0.8], [0.25, 0.75], null]
      """;

  @Test
  void expressionsHaveTheirDocumentedValues() throws IOException {
    for (String line : EXPRESSIONS.lines().toList()) {
      String[] sides = line.split(" → ", -1);
      String sql = sqlOf(sides[0]);
      assertThat(String.valueOf(SharedSpark.session().sql(sql).first().get(0)))
          .as(sql)
          .isEqualTo(sides[1]);
    }
  }

  @Test
  void aKeyThatIsThereTwiceNeverPassesForInvalidJson() throws IOException {
    String sql = sqlOf("'{\"a\": [1], \"z\": 1, \"z\": 2}':a[*]");
    assertThatThrownBy(() -> SharedSpark.session().sql(sql).first())
        .hasStackTraceContaining("VARIANT_DUPLICATE_KEY");
  }

  private static String sqlOf(String expression) throws IOException {
    Compilation project =
        Workspace.inMemory()
            .put(
                "a.lake",
                "LAYER r; VIEW r.v AS SELECT string("
                    + expression
                    + ") AS a FROM VALUES ('"
                    + JSON
                    + "') t (raw)")
            .compile();
    assertThat(project.diagnostics()).as(expression).isEmpty();
    return project.model().entities().get(new EntityName("r", "v")).query().text();
  }

  @Test
  void aLakeInTheDialectLoads(@TempDir Path folder) throws IOException {
    String spec =
        """
        LAKE l; ENVIRONMENT local (schema_prefix = 'dev_'); LAYER f FILES; LAYER r; LAYER m;
        ENTITY f.lines (raw STRING) FORMAT text LOCATION 'data';
        ENTITY r.events (
          id INT SUBJECT person, raw STRING, file STRING,
          kind STRING GENERATED ALWAYS AS (raw:kind),
          CONSTRAINT known CHECK (iff(raw:kind IS NULL, false, true)),
          CONSTRAINT numbered EXPECT (raw:n?::int > 0) ON VIOLATION QUARANTINE)
          AS SELECT raw:id::int, raw, _metadata.file_name AS file FROM STREAM f.lines;
        ENTITY m.newest AS SELECT * FROM LIVE.events QUALIFY row_number() OVER (PARTITION BY id ORDER BY raw:n::int DESC) = 1;
        ENTITY m.changes AS SELECT count(*) AS n FROM table_changes('LIVE.events', 0) c WHERE c._change_type = 'insert';
        """;
    TestProject project =
        SharedSpark.project(folder)
            .spec(spec)
            .write(
                "data/1.txt",
                """
        {"ID": 1, "n": 1, "kind": "a"}
        {"id": 1, "N": 2, "Kind": "b"}
        {"id": 2, "n": "many", "kind": "c"}
        """);
    project.run("up").ok();
    assertThat(project.rows("SELECT id, kind, file FROM dev_m.newest"))
        .containsExactly("1,b,1.txt");
    assertThat(project.rows("SELECT id FROM dev_r.events_error")).containsExactly("2");
    assertThat(project.rows("SELECT * FROM dev_m.changes")).containsExactly("2");
    project.assertNothingToPlan();
    assertThat(project.run("erase", "person", "1", "--dry-run").out()).contains("table_changes");
  }
}
