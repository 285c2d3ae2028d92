package dev.lakespec.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Flows, snapshots, private views and the options of a read, as far as they need no Spark. {@code
 * FlowIT} and {@code SnapshotIT} look at the rows.
 */
class LoadKindsTest {
  private static final String HEAD =
      """
      LAKE l; ENVIRONMENT local; ENVIRONMENT prod (target = 'dlt', catalog = 'main'); LAYER f FILES; LAYER r; LAYER g READS (r);
      ENTITY f.a (id INT, day DATE) FORMAT csv LOCATION 's3://b/a';
      ENTITY r.t (id INT, day DATE, email STRING SENSITIVE); ENTITY r.u (id BIGINT);
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      FLOW x INTO r.tt AS SELECT id FROM STREAM t | did you mean `r.t`?
      FLOW x INTO r.u AS SELECT id FROM t | each run would add all its rows again
      FLOW x INTO r.u ONCE AS SELECT id FROM STREAM t | remove STREAM, or ONCE
      ENTITY r.x AS SELECT id FROM t; FLOW y INTO r.x AS SELECT id FROM STREAM t | make the query a flow with ONCE
      FLOW x INTO r.u AS SELECT id FROM STREAM t; FLOW X INTO r.u AS SELECT id FROM STREAM t | the flow `x` of `r.u` is declared twice
      FLOW x INTO r.u AS SELECT id FROM STREAM t; FLOW y INTO r.u AS SELECT day AS id FROM STREAM t | does not widen
      FLOW x INTO r.u AS SELECT id FROM STREAM t; FLOW y INTO r.u RENAMED FROM x AS SELECT id FROM STREAM t | still in use
      FLOW x INTO r.u AS SELECT id FROM STREAM t FLOW y INTO r.u AS SELECT id FROM STREAM t | does not end with `;`
      FLOW x INTO r.u AS SELECT id FROM STREAM u | reads itself
      FLOW x INTO f.a AS SELECT id FROM STREAM t | a file set takes no flow
      ENTITY r.x MERGE BY (id) AS SELECT id FROM STREAM t; FLOW y INTO r.x AS SELECT id FROM STREAM u | `id` is BIGINT here, and INT in the query of `r.x`
      ENTITY r.x CONFIDENTIALITY general AS SELECT 'a' AS s FROM STREAM u; FLOW y INTO r.x AS SELECT email AS s FROM STREAM t | LS0701
      ENTITY r.x MERGE BY (id) SNAPSHOT BY (day) AS SELECT * FROM STREAM f.a | a stream may give only a part of one
      ENTITY r.x MERGE BY (id) SNAPSHOT BY (at) AS SELECT id, 1.5D AS at FROM f.a | a DOUBLE cannot name a snapshot
      ENTITY r.x (CONSTRAINT c EXPECT (id > 0) ON VIOLATION DROP ROW) MERGE BY (id) SNAPSHOT BY (day) AS SELECT * FROM f.a | in the environment `prod` a row that is left out
      ENTITY r.y AS SELECT * FROM f.a; ENTITY r.x MERGE BY (id) SNAPSHOT BY (day) AS SELECT * FROM y | which the same pipeline loads
      ENTITY r.x MERGE BY (id) SNAPSHOT BY (day) AS SELECT * FROM f.a; ENTITY r.y AS SELECT * FROM STREAM x | `r.x` is merged
      ENTITY r.x AS SELECT id FROM STREAM f.a WITH (includeExistingFiles = false) UNION ALL SELECT id FROM STREAM f.a | leaves out its existing files
      PRIVATE VIEW r.v AS SELECT idd FROM t | there is no column `idd`
      PRIVATE VIEW r.v AS SELECT * FROM w; PRIVATE VIEW r.w AS SELECT * FROM v | reads itself
      PRIVATE VIEW r.v AS SELECT id FROM STREAM t; ENTITY r.x AS SELECT * FROM v | write `STREAM r.v`
      PRIVATE VIEW r.v AS SELECT id FROM t; ENTITY r.x AS SELECT * FROM STREAM v | reads no stream
      PRIVATE VIEW g.v AS SELECT id FROM f.a | layer `g` may not read `f.a`
      PRIVATE VIEW r.t AS SELECT 1 AS n | declared twice
      PRIVATE VIEW r.v AS SELECT email FROM t; ENTITY r.x CONFIDENTIALITY general AS SELECT * FROM v | LS0701
      ENTITY r.x AS SELECT id FROM STREAM t WITH (startingVersion = 'latest') | the number of a version
      ENTITY r.x AS SELECT id FROM STREAM t WITH (startingTimestamp = '2025-02-30') | a time in UTC
      ENTITY r.x AS SELECT id FROM STREAM t WITH (includeExistingFiles = false) | an option of a read
      ENTITY r.x AS SELECT id FROM STREAM f.a WITH (startingVersion = 1) | a read of a file set takes no `startingVersion`
      ENTITY r.x AS SELECT id FROM STREAM f.a WITH (maxFilesPerTrigger = 1, maxBytesPerTrigger = '1g') | not both
      """)
  void aMistakeIsExplained(String spec, String message) throws IOException {
    assertThat(
            new DiagnosticPrinter(false)
                .print(Workspace.inMemory().put("a.lake", HEAD + spec).compile().diagnostics()))
        .contains(message);
  }

  @Test
  void aPrivateViewIsWrittenOutInItsReadersWithItsOwnNames() {
    Map<String, String> files =
        Specs.valid(
                HEAD
                    + """
        PRIVATE VIEW r.known AS SELECT id FROM t;
        PRIVATE VIEW r.new AS SELECT a.id FROM STREAM f.a WITH (maxBytesPerTrigger = '2k') JOIN known USING (id);
        ENTITY g.x AS WITH t AS (SELECT 1 AS one) SELECT new.id, one FROM STREAM(LIVE.new), t;
        """)
            .files();
    assertThat(files.keySet()).noneMatch(path -> path.contains("known") || path.contains("new"));
    assertThat(files.get("local/load/g/x.sql"))
        .contains("SELECT id FROM r.t", ") AS known USING (id)", "'maxBytesPerTrigger' = '2048'")
        .doesNotContain("WITH (max");
    assertThat(files.get("prod/dlt/g/x.sql"))
        .contains("SELECT id FROM main.r.t", "maxBytesPerTrigger => '2048'");
  }

  @Test
  void aProjectsOwnMacroWinsOverALibrarys() {
    String spec =
        "IMPORT std.caf; LAYER r; %s ENTITY r.x AS SELECT ingest_month_start() AS a FROM VALUES (named_struct('file_modification_time', now())) t (_metadata)";
    assertThat(Specs.valid(spec.formatted("")).files().get("local/ddl/r/x.sql")).contains("a DATE");
    assertThat(
            Specs.valid(spec.formatted("MACRO ingest_month_start() AS (1);"))
                .files()
                .get("local/ddl/r/x.sql"))
        .contains("a INT");
  }

  /**
   * The plan for the last of these specs, once the others have been applied. Of the earlier plans,
   * only the marks that they set are kept.
   */
  private static Plan planAfter(String... specs) {
    Catalog lake = Catalog.EMPTY;
    Plan plan = Plan.EMPTY;
    for (String spec : specs) {
      Deployment last =
          Specs.deployed(
              "LAYER r; ENTITY r.t (id INT); ENTITY r.u (id INT); VIEW r.v AS SELECT id FROM t; ENTITY r.x (id INT);"
                  + spec);
      plan = last.planFrom(lake, Plan.Facts.OFFLINE);
      List<Token> sql =
          SqlScanner.tokens(
                  plan.steps().stream().flatMap(step -> step.sql().stream()).collect(joining(" ")))
              .code();
      int key = sql.stream().map(Token::text).toList().indexOf(Quote.string(Marks.EARLIER_FLOWS));
      lake =
          last.catalog()
              .withTables(
                  table ->
                      key < 0 || !table.name().last().equals("x")
                          ? table
                          : table.with(
                              Map.of(
                                  Marks.EARLIER_FLOWS, Quote.stringValue(sql.get(key + 2).text())),
                              List.of()));
    }
    return plan;
  }

  @Test
  void aTableRemembersItsFlowsAfterTheLastOneIsRemoved() {
    String stream = "FLOW a INTO r.x AS SELECT id FROM STREAM t;";
    Plan other = planAfter(stream, "", "FLOW b INTO r.x AS SELECT id FROM STREAM u;");
    assertThat(other.refusals()).isEmpty();
    assertThat(other.refresh()).isEmpty();
    assertThat(planAfter(stream, "", stream.replace(" a ", " b ")).refusals())
        .singleElement()
        .asString()
        .contains("RENAMED FROM a");
    assertThat(planAfter("FLOW b INTO r.x ONCE AS SELECT id FROM v;", stream).refusals())
        .singleElement()
        .asString()
        .contains("every row of r.t again");
    assertThat(
            planAfter(
                    "FLOW a INTO r.x ONCE AS SELECT 1 AS id;",
                    "",
                    "FLOW a INTO r.x ONCE AS SELECT 2 AS id;")
                .refusals())
        .singleElement()
        .asString()
        .contains("another name");
  }
}
