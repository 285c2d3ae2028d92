package dev.lakespec.lsp;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.lsp.names.Draft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  private static final String TABLES =
      """
      LAYER files FILES; LAYER a; LAYER b;
      ENTITY files.people (id INT, email STRING SENSITIVE COMMENT 'As *typed*', home STRUCT<city: STRING COMMENT 'Town'>) FORMAT json LOCATION 'in';
      ENTITY a.people AS SELECT * FROM STREAM files.people;
      ENTITY a.orders (id INT, person INT, amount DECIMAL(9, 2) NOT NULL COMMENT 'In euros');
      MACRO net(gross) AS (gross / 1.19);
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT §amount FROM a.orders                                                          | amount DECIMAL(9, 2)
      SELECT o.§id FROM a.people p JOIN a.orders o ON p.id = person                         | id INT, person
      SELECT §o.id FROM a.orders AS o                                                       | o;
      SELECT id FROM a.§orders                                                              | a.orders (id
      SELECT a.§orders.id FROM a.orders                                                     | a.orders (id
      WITH c AS (SELECT * EXCEPT (id) FROM a.orders) SELECT §person FROM c                  | person INT
      WITH c AS (SELECT 1 AS one) SELECT one + 1 AS two FROM §c                             | c AS (SELECT
      WITH c (n) AS (SELECT 1) SELECT §n + 1 AS two FROM c                                  | n) AS (SELECT
      SELECT §net(amount) AS n FROM a.orders                                                | net(gross)
      SELECT §email FROM a.people                                                           | * FROM STREAM
      SELECT home.§city FROM files.people                                                   | city: STRING
      SELECT id FROM a.people WHERE EXISTS (SELECT 1 FROM a.orders WHERE §id = 1)           | id INT, person
      SELECT id FROM a.orders WHERE EXISTS (SELECT 1 FROM a.people WHERE id = §person)      | person INT
      SELECT -id AS id FROM a.orders ORDER BY §id                                           | id FROM a.orders ORDER
      SELECT -id AS id FROM a.orders WHERE §id > 0                                          | id INT, person
      SELECT transform(array(1), id -> §id + 1) AS n FROM a.orders                          | id -> id
      SELECT §n FROM a.orders LATERAL VIEW explode(array(id)) t AS n                        | n;
      SELECT §amount + 1 AS n FROM (SELECT id amount FROM a.orders) t                       | amount FROM a.orders) t
      SELECT sum(id) OVER w AS n FROM a.orders WINDOW w AS (PARTITION BY §person)           | person INT
      SELECT id FROM a.people UNION ALL SELECT §id FROM a.orders                            | id INT, person
      SELECT id FROM a.orders o LEFT ANTI JOIN a.people p ON p.id = §person                 | person INT
      """)
  void findsADefinition(String query, String definition) {
    Edited project = Edited.of(TABLES, "ENTITY b.t AS " + query + ";");

    assertThat(project.names.project().diagnostics()).isEmpty();
    assertThat(project.definition()).startsWith(definition);
  }

  @Test
  void findsEveryKindOfReferenceToAColumn() {
    Edited project =
        Edited.of(
            TABLES,
            """
        ENTITY b.t (
          §n INT,
          twice INT GENERATED ALWAYS AS (n * 2),
          other INT,
          PRIMARY KEY (n),
          CONSTRAINT positive EXPECT (n > 0),
        ) CLUSTER BY (n)
        AS SELECT id AS n, 1 AS other FROM a.orders;
        ENTITY b.u (x INT REFERENCES b.t (n));
        ASSERTION some CHECK ((SELECT max(n) FROM b.t) > 0);
        TEST it GIVEN a.orders (id) VALUES (1) EXPECT b.t (n) VALUES (1);
        """);

    assertThat(project.references())
        .containsExactly(
            "n INT,",
            "n * 2),",
            "n),",
            "n > 0),",
            "n)",
            "n, 1 AS other FROM a.orders;",
            "n));",
            "n) FROM b.t) > 0);",
            "n) VALUES (1);");
  }

  @Test
  void seesThroughTemplatesAndGroups() {
    Edited project =
        Edited.of(
            TABLES,
            """
        COLUMNS money (amount DECIMAL(9, 2));
        TEMPLATE copy(name, source) AS (
          ENTITY b.{name} (LIKE money) AS SELECT amount FROM {source};
        );
        """,
            "USE copy(first, a.orders);\nENTITY b.reader AS SELECT amount + 1 AS more FROM b.first;");

    assertThat(project.at("copy(first").definition()).startsWith("copy(name, source)");
    assertThat(project.at("a.orders);").definition()).startsWith("a.orders (id");
    assertThat(project.at("amount FROM {").definition())
        .startsWith("amount DECIMAL(9, 2) NOT NULL");
    assertThat(project.at("source};").definition()).startsWith("source) AS");
    assertThat(project.at("money) AS").definition()).startsWith("money (amount");
    assertThat(project.at("amount + 1").definition()).startsWith("amount DECIMAL(9, 2));");
  }

  @Test
  void aHoverTellsTypeCommentSensitivityAndOrigin() {
    Edited project =
        Edited.of(
            TABLES,
            "ENTITY b.t AS SELECT lower(email) AS mail, home.city, count(*) AS n FROM a.people GROUP BY ALL;");

    assertThat(project.at("mail, home.city").hover())
        .contains(
            "b.t.mail STRING",
            "**Sensitive**, through `files.people.email` → `a.people.email`.",
            "Derived from `a.people.email`.");
    assertThat(project.at("email STRING").hover()).contains("As \\*typed\\*", "**Sensitive**.");
    assertThat(project.at("city: ").hover()).contains("files.people.home.city STRING", "Town");
    assertThat(project.at("n FROM a.people").hover()).contains("Counts the rows of `a.people`.");
    assertThat(project.at("a.people GROUP").hover())
        .contains("(streamed)", "email STRING SENSITIVE");
    assertThat(project.at("lower(").hover()).contains("lowercase");
    assertThat(project.at("net(gross").hover()).contains("gross / 1.19");
  }

  @Test
  void aBrokenStatementSpoilsNeitherItsReadersNorItself() {
    Edited project =
        Edited.of(
            TABLES,
            "ENTITY b.t AS SELECT amount FROM a.orders;",
            "ENTITY b.u AS SELECT amount AS total FROM b.t;");

    project.put("1.lake", "ENTITY b.t PARTITIONED AS SELECT person, amount FROM a.orders;").check();

    assertThat(project.at("amount AS total").hover()).contains("b.t.amount DECIMAL(9,2)");
    assertThat(project.at("b.t;").definition()).startsWith("b.t PARTITIONED");
    assertThat(project.at("person, amount FROM").definition()).startsWith("person INT");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      §                                                                 | ENTITY; TEMPLATE        | SELECT
      ENTITY §                                                          | a; b                    | ENTITY
      ENTITY b.t §                                                      | PARTITIONED BY; AS      | SELECT
      ENTITY b.t (id §                                                  | BIGINT; NOT NULL        | PARTITIONED BY
      ENTITY b.t (x INT, CONSTRAINT c EXPECT (§                         | x; net; abs             | amount
      ENTITY b.t CLUSTER BY (§) AS SELECT id, 1 AS n FROM a.orders      | id; n                   | amount; abs
      ENTITY b.t (x INT REFERENCES a.§                                  | orders                  | a.orders
      ENTITY b.t (x INT REFERENCES a.orders (§                          | amount                  | x
      ENTITY b.t AS SELECT § FROM a.orders                              | amount; net; upper; CASE | email
      ENTITY b.t AS SELECT o.§ FROM a.orders o JOIN a.people p          | amount                  | email; upper
      ENTITY b.t AS SELECT sum(am§ FROM a.orders WHERE                  | amount                  | email
      ENTITY b.t AS SELECT id,, § FROM a.orders WHERE AND               | amount                  | email
      ENTITY b.t AS SELECT home.§ FROM a.people                         | city                    | id
      ENTITY b.t AS SELECT _metadata.§ FROM STREAM files.people         | file_name               | id
      ENTITY b.t AS WITH c AS (SELECT 1 AS one) SELECT * FROM §         | c; a.orders; STREAM     | one; upper
      ENTITY b.t AS WITH c AS (SELECT 1 AS one) SELECT § FROM c         | one                     | amount
      ENTITY b.t AS SELECT * FROM a.orders o JOIN a.people p ON p.§     | email                   | amount
      ENTITY b.t AS SELECT * FROM a.orders WHERE id IN (SELECT § FROM a.people | email; amount    | city
      ENTITY a.t AS SELECT § FROM orders                                | amount                  | email
      TEST t GIVEN §                                                    | a.orders                | VALUES
      TEST t GIVEN a.orders (§                                          | amount                  | email
      ASSERTION s CHECK ((SELECT max(§) FROM a.orders) > 0)             | amount                  | email
      TEMPLATE t(n) AS (ENTITY b.{n} AS SELECT § FROM a.orders; );      | amount                  | email
      """)
  void completes(String text, String offered, String notOffered) {
    assertThat(Edited.of(TABLES).complete(text + "\nENTITY b.next AS SELECT email FROM a.people;"))
        .contains(offered.split("; "))
        .doesNotContain(notOffered.split("; "));
  }

  @Test
  void completesNothingInAStringOrAComment() {
    Edited project = Edited.of(TABLES);

    assertThat(project.complete("ENTITY b.t AS SELECT 'a§' FROM a.orders")).isEmpty();
    assertThat(project.complete("ENTITY b.t AS SELECT -- a§\n id FROM a.orders")).isEmpty();
  }

  @Test
  void everyKeywordOfTheGrammarIsOfferedSomewhere() throws IOException {
    Edited project = Edited.of(TABLES);
    Set<String> offered =
        Stream.concat(
                Stream.of(
                    "§",
                    "ENTITY b.t (§",
                    "ENTITY b.t (x §",
                    "ENTITY b.t (CONSTRAINT c §",
                    "ENTITY b.t AS SELECT §"),
                Draft.KEYWORDS.stream().map(word -> word + " n §"))
            .flatMap(text -> project.complete(text).stream())
            .flatMap(phrase -> Stream.of(phrase.split(" ")))
            .collect(toSet());
    String lexer =
        Files.readString(Path.of("../grammar/src/main/antlr4/dev/lakespec/grammar/LakeLexer.g4"));

    assertThat(
            Pattern.compile("(?m)^([A-Z]+): '\\1';")
                .matcher(lexer)
                .results()
                .map(found -> found.group(1)))
        .isNotEmpty()
        .isSubsetOf(offered);
  }
}
