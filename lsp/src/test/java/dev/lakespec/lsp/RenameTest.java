package dev.lakespec.lsp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenameTest {
  private static final String FILES =
      "LAYER files FILES; LAYER a; LAYER b;\nENTITY files.in (id INT, total INT) FORMAT csv LOCATION 'in';\nEXTERNAL other.t (id INT);\n";
  private static final String ORDERS = "ENTITY a.orders (id INT, §total INT COMMENT 'Sum');\n";

  @Test
  void aColumnsNameGoesDownstreamUntilAnAliasStopsIt() throws IOException {
    assertThat(
            Edited.of(
                    FILES,
                    """
        ENTITY a.orders AS SELECT * FROM STREAM files.in;
        ENTITY b.big (
          id INT,
          total INT NOT NULL,
          CONSTRAINT big EXPECT (total > 9) ON VIOLATION QUARANTINE,
        ) AS SELECT o.id, o.§total FROM a.orders o;
        VIEW b.all AS SELECT * FROM big;
        ENTITY b.copy (id COMMENT 'Key') AS WITH c AS (SELECT * FROM b.all) SELECT id, total FROM c;
        ENTITY b.sums AS SELECT sum(total) AS total, to_json(struct(total)) AS j FROM b.big_error GROUP BY total;
        """)
                .rename("gross_amount"))
        .isEqualTo(
            FILES
                + """
        ENTITY a.orders (gross_amount RENAMED FROM total) AS SELECT * EXCEPT (total), total AS gross_amount FROM STREAM files.in;
        ENTITY b.big (
          id INT,
          gross_amount INT NOT NULL RENAMED FROM total,
          CONSTRAINT big EXPECT (gross_amount > 9) ON VIOLATION QUARANTINE,
        ) AS SELECT o.id, o.gross_amount FROM a.orders o;
        VIEW b.all AS SELECT * FROM big;
        ENTITY b.copy (gross_amount RENAMED FROM total, id COMMENT 'Key') AS WITH c AS (SELECT * FROM b.all) SELECT id, gross_amount FROM c;
        ENTITY b.sums AS SELECT sum(gross_amount) AS total, to_json(struct(gross_amount AS total)) AS j FROM b.big_error GROUP BY gross_amount;
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      VIEW b.v (x, y) AS SELECT id, total FROM a.orders                              | VIEW b.v (x, y) AS SELECT id, gross FROM a.orders
      VIEW b.v AS SELECT p.id FROM a.orders o JOIN a.paid p USING (total)            | VIEW b.v AS SELECT p.id FROM a.orders o JOIN a.paid p ON o.gross = p.total
      VIEW b.v AS SELECT p.id FROM a.orders o JOIN a.orders p USING (total)          | VIEW b.v AS SELECT p.id FROM a.orders o JOIN a.orders p USING (gross)
      VIEW b.v AS SELECT total FROM a.paid UNION SELECT total FROM a.orders          | VIEW b.v AS SELECT total FROM a.paid UNION SELECT gross FROM a.orders
      VIEW b.v AS SELECT * EXCEPT (total), 'total' AS t FROM a.orders -- total       | VIEW b.v AS SELECT * EXCEPT (gross), 'total' AS t FROM a.orders -- total
      VIEW b.v AS SELECT to_json((id, total)) AS j FROM a.orders | VIEW b.v AS SELECT to_json((id, gross AS total)) AS j FROM a.orders
      VIEW b.v AS SELECT * FROM a.orders PIVOT (sum(total) FOR id IN (1 AS a)) | VIEW b.v AS SELECT * FROM a.orders PIVOT (sum(gross) FOR id IN (1 AS a))
      ENTITY b.t (LIKE a.orders) | ENTITY b.t (LIKE a.orders)
      ENTITY b.t (id INT, CONSTRAINT c EXPECT (total > 0) ON VIOLATION QUARANTINE) AS SELECT * FROM a.orders | ENTITY b.t (id INT, CONSTRAINT c EXPECT (total > 0) ON VIOLATION QUARANTINE) AS SELECT * EXCEPT (gross), gross AS total FROM a.orders
      PRIVATE VIEW b.p AS SELECT total FROM a.orders; ENTITY b.t AS SELECT total FROM p | PRIVATE VIEW b.p AS SELECT gross FROM a.orders; ENTITY b.t (gross RENAMED FROM total) AS SELECT gross FROM p
      ENTITY b.t AS SELECT * FROM STREAM a.orders; FLOW f INTO b.t AS SELECT id, total FROM STREAM a.paid | ENTITY b.t (gross RENAMED FROM total) AS SELECT * FROM STREAM a.orders; FLOW f INTO b.t AS SELECT id, total AS gross FROM STREAM a.paid
      """)
  void editsAReader(String before, String after) throws IOException {
    String paid = "ENTITY a.paid (id INT, total INT);\n";

    assertThat(Edited.of(FILES, ORDERS + paid, before + "\n;").rename("gross"))
        .endsWith(
            "ENTITY a.orders (id INT, gross INT COMMENT 'Sum' RENAMED FROM total);\n"
                + paid
                + after
                + "\n;");
  }

  @Test
  void aFileSetsColumnInASelectListStandsForTheEntitys() throws IOException {
    assertThat(
            Edited.of(FILES, "ENTITY a.t AS SELECT §total FROM STREAM files.in WHERE total > 0;")
                .rename("合計"))
        .endsWith(
            "ENTITY a.t (`合計` RENAMED FROM total) AS SELECT total AS `合計` FROM STREAM files.in WHERE total > 0;");
  }

  @Test
  void aTemplatesInstancesAreRenamedTogether() throws IOException {
    assertThat(
            Edited.of(
                    FILES,
                    """
        TEMPLATE t(name) AS (ENTITY a.{name} AS SELECT total + 1 AS more FROM STREAM files.in;);
        USE t(one); USE t(two);
        VIEW b.v AS SELECT x.§more + y.more AS both FROM a.one x, a.two y;
        """)
                .rename("next"))
        .contains(
            "ENTITY a.{name} (next RENAMED FROM more) AS SELECT total + 1 AS next FROM",
            "x.next + y.next");
  }

  @Test
  void anEntityIsRenamedWhereverItIsNamed() throws IOException {
    String spec =
        """
        ENTITY a.source (id INT);
        ENTITY a.§orders (id INT, PRIMARY KEY (id), CONSTRAINT c EXPECT (id > 0) ON VIOLATION QUARANTINE)
        AS SELECT * FROM STREAM source;
        ENTITY a.lines (id INT REFERENCES orders);
        VIEW a.v AS SELECT orders.id FROM orders UNION SELECT a.orders_error.id FROM a.orders_error;
        ENTITY b.changes AS SELECT id FROM table_changes('a.orders', 1);
        """;

    assertThat(Edited.of(FILES, spec).rename("sales"))
        .endsWith(
            """
        ENTITY a.sales (id INT, PRIMARY KEY (id), CONSTRAINT c EXPECT (id > 0) ON VIOLATION QUARANTINE)
          RENAMED FROM a.orders
        AS SELECT * FROM STREAM source;
        ENTITY a.lines (id INT REFERENCES sales);
        VIEW a.v AS SELECT sales.id FROM sales UNION SELECT a.sales_error.id FROM a.sales_error;
        ENTITY b.changes AS SELECT id FROM table_changes('a.sales', 1);
        """);
    assertThat(Edited.of(FILES, spec).rename("b.sales"))
        .contains(
            "ENTITY b.sales (",
            "FROM STREAM a.source",
            "SELECT sales.id FROM b.sales UNION",
            "REFERENCES b.sales");
  }

  @Test
  void aHintKeepsItsOldNameAndGoesWhenThatNameReturns() throws IOException {
    String spec = "ENTITY a.orders (id INT, total INT);\nENTITY b.t AS SELECT * FROM a.orders;\n";
    Edited project = Edited.of(FILES, spec);

    project.at("total INT);\nENTITY b").rename("second");
    assertThat(project.at("second INT").renaming("third", null).warnings())
        .singleElement()
        .asString()
        .contains("The rename from `total` is not committed");
    assertThat(project.rename("third"))
        .contains("third INT RENAMED FROM total)", "(third RENAMED FROM total)");
    assertThat(project.at("third INT").rename("total")).endsWith(spec);

    project.at("a.orders (").rename("second");
    assertThat(project.at("a.second (").rename("third"))
        .contains("a.third (id INT, total INT)\n  RENAMED FROM a.orders;");
    assertThat(project.at("a.third (").rename("orders")).endsWith(spec);
  }

  @Test
  void aCommittedHintMayBeAppliedOrNotSoItIsRefused() {
    Edited project = Edited.of(FILES, "ENTITY a.orders (§total INT RENAMED FROM sum);");

    assertThatThrownBy(() -> project.renaming("gross", project.names.project()))
        .hasMessageContaining("is committed with `RENAMED FROM sum`");
  }

  @Test
  void localNamesMacrosAndTemplatesAreRenamedToo() throws IOException {
    Edited project =
        Edited.of(
            FILES,
            """
        MACRO twice(x) AS (2 * x);
        TEMPLATE make(n) AS (VIEW a.{n} AS WITH cte AS (SELECT 1 AS k) SELECT twice(cte.k) AS m FROM cte;);
        USE make(v);
        """);

    project.at("cte AS").rename("c");
    project.at("twice(x").rename("doubled");
    assertThat(project.at("make(v").rename("build"))
        .endsWith(
            """
        MACRO doubled(x) AS (2 * x);
        TEMPLATE build(n) AS (VIEW a.{n} AS WITH c AS (SELECT 1 AS k) SELECT doubled(c.k) AS m FROM c;);
        USE build(v);
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      VIEW b.v AS SELECT id FROM §other.t                                             | is EXTERNAL
      ENTITY b.t AS SELECT 1 + §id AS n FROM files.in                                 | is written by others
      ENTITY b.t AS SELECT id FROM §files.in                                          | is written by others
      ENTITY b.t (LIKE files.in); VIEW b.v AS SELECT §total FROM b.t                  | is written by others
      ENTITY b.t (§x INT, gross INT)                                                  | would leave an error
      ENTITY b.t (§x INT); VIEW b.v AS SELECT nope                                    | the project has errors
      ENTITY b.t (§x INT); VIEW b.v AS SELECT to_json(struct(*)) AS j FROM b.t        | a field of a struct
      ENTITY b.t (§id INT, x INT); VIEW b.v AS SELECT x FROM b.t NATURAL JOIN other.t | would change what `b.v` computes
      VIEW b.v AS SELECT 1 AS n FROM other.t §a WHERE EXISTS (SELECT 1 FROM other.t gross WHERE gross.id > a.id) | stand for something else
      ENTITY b.t (§x INT); VIEW b.v AS SELECT x + size(filter(array(1), gross -> gross > x)) AS n FROM b.t | stand for something else
      ENTITY b.t (id INT, §x INT); VIEW b.v AS SELECT id + 1 AS gross, gross + x + id AS n FROM b.t | stand for something else
      VIEW b.v AS WITH §a AS (SELECT 1 AS id) SELECT id FROM (WITH gross AS (SELECT 2 AS id) SELECT id FROM a) | stand for something else
      ENTITY b.§t (id INT); VIEW b.v AS WITH gross AS (SELECT id FROM b.t WHERE id > 1) SELECT id FROM t | would
      ENTITY b.t (§x ARRAY<INT>); VIEW b.v AS SELECT to_json(arrays_zip(x)) AS j FROM b.t | names a field after the column
      ENTITY b.t (s STRUCT<§x: INT>)                                                  | fields of a struct
      VIEW b.v AS SELECT §abs(1) AS n                                                 | not defined by this project
      TEMPLATE t(n) AS (ENTITY b.{n} (x INT);); USE t(one); VIEW b.v AS TABLE §b.one  | comes from a template
      """)
  void refuses(String spec, String reason) {
    assertThatThrownBy(() -> Edited.of(FILES, spec + ";").rename("gross"))
        .isInstanceOf(LakeFailure.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aColumnUnderAStarKeepsItsPlace() throws IOException {
    assertThat(
            Edited.of(
                    FILES,
                    "ENTITY a.t AS SELECT * FROM STREAM files.in; VIEW b.v AS SELECT §id FROM a.t;")
                .rename("key"))
        .contains("SELECT * EXCEPT (id, total), id AS key, total FROM STREAM");
  }

  @Test
  void warnsOfARulesOldNameInAString() throws IOException {
    assertThat(
            Edited.of(
                    FILES,
                    """
        ENTITY a.t (§n INT) CONFORM ON VIOLATION QUARANTINE AS SELECT 'x' AS n FROM files.in;
        VIEW b.v AS SELECT 1 AS one FROM a.t_error WHERE array_contains(_violations, 'n_converts');
        """)
                .renaming("m", null)
                .warnings())
        .anyMatch(warning -> warning.contains("`n_converts`"));
  }
}
