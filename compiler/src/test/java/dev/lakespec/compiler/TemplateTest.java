package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code TEMPLATE}, {@code USE} and {@code LIKE}. */
class TemplateTest {
  private static final String FEED =
      """
      IMPORT std.medallion;
      TEMPLATE feed(name, key, columns, note) AS (
        ENTITY landing.{name} (LIKE bronze.erp_{name} AS STRING) FORMAT csv LOCATION 'inbox/{name}';
        -- The latest {name}.
        ENTITY bronze.erp_{name} ({columns}, seq INT) COMMENT {note} CONFORM ON VIOLATION QUARANTINE
          MERGE BY ({key}) SEQUENCE BY (seq)
        AS
        SELECT *
        FROM STREAM landing.{name};
      );
      """;

  private static String expanded(String spec) {
    Report report = new Report();
    String text =
        SpecExpander.expand(new TreeMap<>(Map.of("a.lake", spec.getBytes(UTF_8))), report)
            .get("a.lake");
    assertThat(report.sorted()).isEmpty();
    return text;
  }

  @Test
  void aTemplateCompilesToWhatTheWrittenEntitiesDo() {
    String used = FEED + "USE feed(vendors, (id), (id BIGINT, name STRING,), 'Who we buy from');";
    Compilation written =
        Specs.valid(
            """
        IMPORT std.medallion;
        ENTITY landing.vendors (id STRING, name STRING, seq STRING) FORMAT csv LOCATION 'inbox/vendors';
        -- The latest vendors.
        ENTITY bronze.erp_vendors (id BIGINT, name STRING, seq INT) COMMENT 'Who we buy from'
          CONFORM ON VIOLATION QUARANTINE MERGE BY (id) SEQUENCE BY (seq)
        AS
        SELECT *
        FROM STREAM landing.vendors;
        """);
    assertThat(Specs.valid(used).files()).isEqualTo(written.files());
    assertThat(Specs.valid(expanded(used)).files()).isEqualTo(written.files());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      'a {p} b'     | 'it''s'       | 'a it\\'s b'
      "{p}"         | 'say "x"'     | "say \\"x\\""
      r'\\d{p}'      | 'o''k'        | '\\\\do\\'k'
      '{p}{other}'  | '{p}'         | '{p}{other}'
      '\\{p}'        | x             | '\\{p}'
      '{p}'         | (a, b)        | 'a, b'
      c_{p}         | 'x; DROP'     | `c_x; DROP`
      `a {p}`       | 'b`c'         | `a b``c`
      {p}_error     | s.t           | s.t_error
      1-{p}         | -1            | 1- -1
      'a'{p}        | 'b'           | 'a' 'b'
      {p}           | DATE '2025-01-01' | DATE '2025-01-01'
      """)
  void textStaysText(String body, String argument, String result) {
    assertThat(expanded("TEMPLATE t(p) AS (MACRO m() AS (" + body + ")); USE t(" + argument + ");"))
        .isEqualTo("MACRO m() AS (" + result + ");\n");
  }

  @Test
  void aMistakeIsReportedOnceWithTheTemplateAndTheUse() {
    List<Compilation.Problem> inTemplate =
        Specs.check(
                FEED.replace("(seq)", "(sek)")
                    + "USE feed(a, id, (id INT), '');\nUSE feed(b, id, (id INT), '');")
            .problems();
    assertThat(inTemplate)
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.line()).isEqualTo(6);
              assertThat(problem.message())
                  .contains("`sek`", "template `feed`, from the USE at a.lake:11:1 and 1 more");
            });
    assertThat(Specs.check(FEED + "USE feed(a, id, (id INTT), '');").problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(List.of(problem.line(), problem.column())).containsExactly(11, 21);
              assertThat(problem.message()).contains("at a.lake:5:29");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      USE missing(a); VIEW r.v AS SELECT * FROM r.a               | there is no template `missing`
      TEMPLATE t(a) AS (LAYER {a};); USE t(a, b)                  | takes 1 argument, not 2
      TEMPLATE t(a) AS (LAYER {b};); USE t(a)                     | has no parameter `b`
      TEMPLATE t(a, A) AS (LAYER {a};); USE t(a, b)               | the parameter `A` is declared twice
      TEMPLATE t(a) AS (LAYER x_{a};); USE t((a, b))              | cannot be part of `x_{a}`
      TEMPLATE t() AS (USE u()); TEMPLATE u() AS (USE t()); USE t() | uses itself: t → u → t
      TEMPLATE t(a) AS (LAYER {a}; USE t(a);                      | never closed
      TEMPLATE t(a) AS (LAYER {a};); USE t(x) USE t(y)            | does not end with `;`
      ENTITY r.a (LIKE missing); VIEW r.v AS SELECT * FROM r.a    | no group of columns and no entity `missing`
      ENTITY r.a (LIKE b); ENTITY r.b (LIKE a)                    | is like itself
      COLUMNS g (a INT); ENTITY r.a (LIKE g AS INT)               | no other type than STRING
      COLUMNS g (a INT); ENTITY r.a (LIKE g, a INT)               | declared twice
      COLUMNS date (a INT)                                        | may not be named `date`
      """)
  void eachMistakeGivesOneError(String spec, String message) {
    assertThat(Specs.check("LAYER r; " + spec).problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.message()).contains(message));
  }

  @Test
  void templatesThatMultiplyStopAtTheLimit() {
    String spec =
        IntStream.range(0, 30)
            .mapToObj(at -> "TEMPLATE t" + at + "(a) AS (USE t" + (at + 1) + "(({a} {a})));")
            .collect(joining());
    assertThat(Specs.check(spec + "USE t0(x);").problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.message()).contains("limit of 1 MiB"));
  }

  @Test
  void likeGivesColumnsAndLeavesAColumnOfThatNameAlone() {
    Compilation project =
        Specs.valid(
            """
        LAYER f FILES; LAYER r;
        COLUMNS g (n BIGINT GENERATED ALWAYS AS IDENTITY, id INT NOT NULL PRIMARY KEY SUBJECT person, mail STRING SENSITIVE RENAMED FROM email,
          CONSTRAINT positive CHECK (id > 0));
        ENTITY r.a (like STRING, LIKE g, template INT, use INT, test INT, columns INT, values INT, file INT, at INT, rows INT);
        ENTITY r.b (LIKE a);
        ENTITY f.c (LIKE g AS STRING) FORMAT csv LOCATION 'c';
        """);
    Entity own = Specs.entity(project, "r", "a");
    Entity copy = Specs.entity(project, "r", "b");
    assertThat(Column.names(own.columns())).startsWith("like", "n", "id", "mail", "template");
    assertThat(
            List.of(
                own.keys().size(), own.checks().size(), copy.keys().size(), copy.checks().size()))
        .containsExactly(1, 1, 0, 0);
    assertThat(copy.columns()).isEqualTo(own.columns());
    Entity files = Specs.entity(project, "f", "c");
    assertThat(files.columns()).extracting(Column::sql).containsExactly("id STRING", "mail STRING");
    assertThat(project.model().personalColumns(files)).containsExactlyInAnyOrder("id", "mail");
  }

  @Test
  void anAllowanceAboveAUseCoversItsStatements() {
    Specs.valid(
        """
        LAYER r; ENTITY r.a (id INT, x INT); VIEW r.v AS SELECT id FROM r.a WHERE x > 0;
        TEMPLATE t() AS (TEST t GIVEN r.a (id) VALUES (1) EXPECT r.v NO ROWS);
        -- lakespec: allow LS0211
        USE t();
        """);
  }
}
