package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} says about unit tests. */
class TestCheckTest {
  private static final String LAKE =
      """
      LAYER r;
      ENTITY r.a (id INT, price DECIMAL(9, 2), day DATE, at STRUCT<x: INT, y: INT>);
      ENTITY r.other (id INT);
      ENTITY r.b (CONSTRAINT cheap EXPECT (cost < 9) ON VIOLATION QUARANTINE) AS SELECT id, price AS cost FROM STREAM r.a;
      VIEW r.c AS SELECT id FROM r.b WHERE cost > 0 AND EXISTS (SELECT * FROM r.a WHERE a.id = b.id);
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      GIVEN r.z NO ROWS EXPECT r.b NO ROWS                           | no entity `r.z`
      GIVEN r.a (idd) VALUES (1) EXPECT r.b NO ROWS                  | no column `idd`
      GIVEN r.a VALUES (1) EXPECT r.b NO ROWS                        | has 1 value, and must have 4
      GIVEN r.a (id) VALUES ('x') EXPECT r.b NO ROWS                 | spells no such value
      GIVEN r.a (id) VALUES (3000000000) EXPECT r.b NO ROWS          | out of that type's range
      GIVEN r.a (id) VALUES (array(1)) EXPECT r.b NO ROWS            | it is ARRAY<INT>
      GIVEN r.a (day) VALUES ('2025-02-30') EXPECT r.b NO ROWS       | spells no such value
      GIVEN r.a (at) VALUES (struct(1 AS y, 2 AS x)) EXPECT r.b NO ROWS | in another order
      EXPECT r.b (cost) VALUES (1.005)                               | it would become 1.01
      GIVEN r.a (day) VALUES ('2025-01-01 12:00') EXPECT r.b NO ROWS | it would become 2025-01-01
      GIVEN r.a (at) VALUES (struct(1.5, 2)) EXPECT r.b NO ROWS      | it would become {1, 2}
      GIVEN r.b NO ROWS EXPECT r.b NO ROWS                           | checks only the test's own rows
      EXPECT r.b AS (SELECT 1)                                       | has 1 column, and must have 2
      EXPECT r.b FILE 's3://bucket/a.csv'                            | only files on this machine
      EXPECT r.b FILE 'rows'                                         | does not show its format
      EXPECT r.b FAILS cheap                                         | does not fail the load
      EXPECT r.b FAILS dear                                          | has no rule `dear`
      EXPECT r.b NO ROWS GIVEN r.a NO ROWS                           | ends with a GIVEN
      AT 'noon' EXPECT r.b NO ROWS                                   | is not a time
      GIVEN r.other VALUES (1) EXPECT r.b NO ROWS                    | nothing that this test expects reads `r.other`
      GIVEN r.a (id) VALUES (1) EXPECT r.c NO ROWS                   | `r.c` filters or joins on `price`
      """)
  void eachMistakeGivesOneDiagnostic(String steps, String message) {
    assertThat(Specs.check(LAKE + "TEST t " + steps).problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.message()).contains(message));
  }

  @Test
  void onlyTheEntitiesBetweenAreLoaded() {
    assertThat(
            Specs.valid(
                    LAKE
                        + "TEST far GIVEN r.a (id, price) VALUES (1, 2) EXPECT r.c NO ROWS; TEST near GIVEN r.b VALUES (1, 2) EXPECT r.c NO ROWS; TEST none EXPECT r.c NO ROWS")
                .model()
                .tests())
        .extracting(test -> test.loaded().toString())
        .containsExactly("[r.b, r.c]", "[r.c]", "[r.c]");
  }
}
