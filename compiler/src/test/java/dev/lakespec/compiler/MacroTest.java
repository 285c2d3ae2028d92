package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MacroTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      m(x) AS (x * 2)                          | m(a + 1)        | (a + 1) * 2
      m(x) AS (x + 2)                          | 3 * m(a)        | 3 * (a + 2)
      m(x) AS (1 -x)                           | m(-1)           | 1 -(-1)
      m(x) AS (abs(x))                         | 3 * m(a + 1)    | 3 * abs(a + 1)
      m(x, y) AS (x - y)                       | m(m(a, 1), 2)   | (a - 1) - 2
      m(x) AS (concat('x', x))                 | M('a,b)')       | concat('x', 'a,b)')
      m(a) AS (s.a + a)                        | m(1)            | s.a + 1
      m(day) AS (day + INTERVAL 1 DAY)         | m(now())        | now() + INTERVAL 1 DAY
      m(x) AS (exists(array(1), a -> a = x))   | m(a)            | exists(array(1), a_ -> a_ = a)
      m(a) AS (n() + a); MACRO n() AS (a)      | m(1)            | a + 1
      """)
  void aCallMeansWhatAFunctionWould(String macro, String call, String expanded) {
    Compilation project =
        Specs.valid(
            "LAYER r; ENTITY r.t (a INT, s STRUCT<a: INT>); MACRO "
                + macro
                + "; ENTITY r.q AS SELECT "
                + call
                + " AS v FROM t");
    assertThat(Specs.entity(project, "r", "q").query().text())
        .isEqualTo("SELECT " + expanded + " AS v FROM t");
  }

  @Test
  void anAliasWithColumnsIsNoCall() {
    String query = "WITH m (b) AS (SELECT 1) SELECT c FROM (SELECT b FROM m) m (c)";
    assertThat(
            Specs.entity(
                    Specs.valid("LAYER r; MACRO m(x) AS (x); ENTITY r.q AS " + query), "r", "q")
                .query()
                .text())
        .isEqualTo(query);
  }
}
