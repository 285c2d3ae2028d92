package dev.lakespec.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.compiler.internal.sql.Volatility;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.SqlScanner;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Which inputs {@code REFRESH BY} follows, and what it refuses. {@code RecomputeIT} looks at the
 * rows.
 */
class RefreshByTest {
  private static final String HEAD =
      """
      LAKE l; ENVIRONMENT local; ENVIRONMENT prod (target = 'dlt', catalog = 'main'); LAYER f FILES; LAYER r;
      ENTITY f.lines (day DATE) FORMAT csv LOCATION 's3://b/lines';
      ENTITY r.o (id INT, c INT, at TIMESTAMP, day DATE, n INT, tags ARRAY<STRING>); ENTITY r.c (c INT, country STRING); ENTITY r.back (day DATE, n INT);
      VIEW r.v (d, m) AS SELECT to_date(at) AS day, n FROM o;
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      day | SELECT to_date(o.at) AS day, country, sum(n) AS n FROM o LEFT JOIN c USING (c) GROUP BY ALL | r.o [[to_date(at)]]
      day | SELECT o.day, back.n FROM o JOIN back ON o.day = back.day | r.o [[day]], r.back [[day]]
      day | SELECT o.day, back.n FROM o LEFT JOIN back ON o.day = back.day | r.o [[day]]
      day | SELECT day FROM o UNION SELECT day + 1 FROM o UNION ALL SELECT day FROM f.lines | r.o [[day], [date_add(day, 1)]]
      day | WITH x AS (SELECT day, n FROM back) SELECT a.day, b.n FROM x a JOIN x b USING (day) | r.back [[day]]
      day | SELECT day FROM o WHERE c IN (SELECT c FROM c) | r.o [[day]]
      day | SELECT to_date(at) AS day, id FROM o QUALIFY row_number() OVER (PARTITION BY to_date(at), c ORDER BY n) = 1 | r.o [[to_date(at)]]
      day, c | SELECT DISTINCT day, c, explode(tags) AS tag FROM o ORDER BY 1 | r.o [[day, c]]
      day | SELECT day, c, sum(n) AS n FROM o GROUP BY day, ROLLUP (c) HAVING sum(n) > 0 | r.o [[day]]
      k | SELECT nullif(n, 0) AS k, count(*) AS m FROM o GROUP BY ALL | r.o [[nullif(n, 0)]]
      k | SELECT o.n BETWEEN 1 AND 5 AS k FROM o | r.o [[between(n, 1, 5)]]
      k | SELECT to_date(at - INTERVAL 4 HOURS) AS k FROM o | r.o [[to_date(at - INTERVAL '04' HOUR)]]
      k | SELECT extract(YEAR FROM t) AS k FROM (SELECT at AS t FROM o) | r.o [[year(CAST(at AS DATE))]]
      day | SELECT IF(tags[0] = 'now', date(at), NULL) AS day FROM o | r.o [[(IF((tags[0] = 'now'), CAST(at AS DATE), CAST(NULL AS DATE)))]]
      y | SELECT year(d) AS y, sum(m) AS m FROM v GROUP BY 1 | r.o [[year(to_date(at))]]
      """)
  void followsTheInputsThatAFilterReaches(String columns, String query, String followed) {
    Entity entity =
        Specs.valid(HEAD + "ENTITY r.x REFRESH BY (" + columns + ") AS " + query)
            .model()
            .entities()
            .get(new EntityName("r", "x"));
    assertThat(
            entity.followed().stream()
                .map(input -> input.table() + " " + input.values())
                .collect(joining(", "))
                .replace("`", ""))
        .isEqualTo(followed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      AS SELECT day, sum(n) OVER (ORDER BY day) AS n FROM o | by a window whose PARTITION BY lacks the columns | sum(n) OVER (ORDER BY day)
      AS SELECT max(day) AS day FROM o GROUP BY c | computes one of the columns from many rows | day
      AS SELECT day FROM o ORDER BY n LIMIT 3 | below a LIMIT | LIMIT 3
      AS SELECT day, sum(n) AS n FROM o GROUP BY ROLLUP (day) | one row gives the columns several values | ROLLUP
      AS SELECT day FROM o FULL JOIN back USING (day) | where a missing row changes the result | JOIN
      AS SELECT day FROM o WHERE n > (SELECT avg(n) FROM o) | in a subquery | SELECT avg(n)
      AS SELECT a.day FROM o a JOIN o b ON a.id = b.c | does not give the columns | JOIN
      AS SELECT day FROM f.lines | is a file set | REFRESH BY
      AS SELECT day FROM o WHERE day < current_date | may give another result in each run | current_date
      AS SELECT day FROM o WHERE day < DATE 'today' | may give another result in each run | today
      (CONSTRAINT x EXPECT (day < now()) ON VIOLATION DROP ROW) | `now` may give | x
      (day DATE, seen TIMESTAMP DEFAULT current_timestamp()) | `current_timestamp` may give | seen
      AS SELECT day FROM o WHERE at > date_sub('today', 7) | may give another result in each run | today
      AS SELECT window(at, '1 day').start AS day FROM o | such as `window` | ""
      (day TIMESTAMP) | CAST it in the query | day
      AS SELECT day FROM STREAM o | a streamed entity takes no `REFRESH BY` | REFRESH BY
      """)
  void aRefusalPointsAtItsCause(String text, String message, String place) throws IOException {
    String entity =
        text.startsWith("AS")
            ? "REFRESH BY (day) " + text
            : text + " REFRESH BY (day) AS SELECT day FROM o";
    Diagnostic found =
        Workspace.inMemory()
            .put("a.lake", HEAD + "ENTITY r.x " + entity)
            .compile()
            .diagnostics()
            .get(0);
    assertThat(found.message() + found.hint()).contains(message);
    assertThat(found.span().file().text().substring(found.span().start(), found.span().end()))
        .contains(place);
  }

  @Test
  void theSourcesGetThePropertiesThatEachTargetNeeds() {
    Map<String, String> files =
        Specs.valid(
                HEAD + "ENTITY r.x REFRESH BY (day) AS SELECT day, country FROM o JOIN c USING (c)")
            .files();
    assertThat(files.get("local/ddl/r/o.sql"))
        .contains("enableChangeDataFeed")
        .doesNotContain("enableRowTracking");
    assertThat(files.get("local/ddl/r/c.sql")).doesNotContain("enableChangeDataFeed");
    assertThat(files.get("prod/ddl/r/c.sql")).contains("enableRowTracking");
    assertThat(files.get("prod/dlt/r/x.sql")).contains("MATERIALIZED VIEW main.r.x");
  }

  @Test
  void everyFunctionThatSparkCallsNondeterministicOrCurrentIsVolatile() {
    for (String name : TypeTable.functions()) {
      FunctionRegistry.builtin()
          .lookupFunction(FunctionIdentifier.apply(name))
          .foreach(
              function -> {
                try {
                  Class<?> type = Class.forName(function.getClassName());
                  if (Nondeterministic.class.isAssignableFrom(type)
                      || type.getSimpleName()
                          .matches(
                              "Current(Date|Time|Timestamp|User)|CurDate.*|Now|LocalTimestamp")) {
                    assertThat(Volatility.firstIn(SqlScanner.tokens(name + "()"), Set.of(), false))
                        .as(name)
                        .isPresent();
                  }
                } catch (ClassNotFoundException missing) {
                  throw new AssertionError(missing);
                }
                return name;
              });
    }
  }
}
