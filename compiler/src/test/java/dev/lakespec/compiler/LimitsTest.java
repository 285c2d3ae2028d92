package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.lakespec.compiler.diagnostic.Code;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
  private static final String START = "LAYER r; ENTITY r.t (a INT);\n";

  private static String select(String expression) {
    return "ENTITY r.q AS SELECT " + expression + " AS x FROM t;";
  }

  private static String many(int count, IntFunction<String> each) {
    return IntStream.range(0, count).mapToObj(each).collect(joining());
  }

  private static Arguments past(String limit, String what, Supplier<String> spec) {
    return Arguments.of(named(what, spec), limit);
  }

  static Stream<Arguments> pastALimit() {
    return Stream.of(
        past("16 MiB", "file", () -> " ".repeat(16 << 20)),
        past(
            "100,000 entities",
            "entities",
            () -> many(100_000, at -> "ENTITY r.e" + at + " (a INT);")),
        past(
            "10,000 columns",
            "listed columns",
            () -> "ENTITY r.wide (" + many(10_001, at -> "c" + at + " INT,") + ")"),
        past(
            "10,000 columns",
            "selected columns",
            () -> select(many(10_000, at -> "a AS c" + at + ",") + "a")),
        past(
            "10,000 columns",
            "stars",
            () ->
                "ENTITY r.w ("
                    + many(101, at -> "c" + at + " INT,")
                    + "); ENTITY r.q AS SELECT "
                    + "*,".repeat(100)
                    + "1 AS x FROM w"),
        past("200", "parentheses", () -> select("(".repeat(201) + "a" + ")".repeat(201))),
        past(
            "200",
            "CASE",
            () -> select("CASE WHEN true THEN ".repeat(201) + "a" + " END".repeat(201))),
        past("200", "NOT", () -> select("NOT ".repeat(100_000) + "true")),
        past(
            "200",
            "types",
            () -> "ENTITY r.deep (a " + "ARRAY<".repeat(201) + "INT" + ">".repeat(201) + ")"),
        past(
            "200",
            "macros",
            () ->
                "MACRO m0() AS (1);"
                    + many(300, at -> "MACRO m" + (at + 1) + "() AS (m" + at + "());")),
        past("1,000 operators", "short chain", () -> select("a + ".repeat(1_100) + "a")),
        past("1,000 operators", "long chain", () -> select("a + ".repeat(100_000) + "a")),
        past(
            "1 MiB",
            "doubled argument",
            () -> "MACRO d(x) AS (x + x);" + select("d(".repeat(60) + "a" + ")".repeat(60))),
        past(
            "1 MiB",
            "doubled work",
            () ->
                "MACRO one(x, y) AS (x); MACRO m0() AS (1);"
                    + many(
                        60,
                        at -> "MACRO m" + (at + 1) + "() AS (one(m" + at + "(), m" + at + "()));")
                    + select("m60()")));
  }

  @ParameterizedTest
  @MethodSource("pastALimit")
  void theLimitIsNamed(Supplier<String> spec, String limit) {
    assertThat(Specs.check(START + spec.get()).diagnostics())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo(Code.LIMIT);
              assertThat(problem.message()).contains(limit);
            });
  }

  @Test
  void inputAtTheLimitsCompiles() {
    Compilation project =
        Specs.valid(
            START
                + select("abs(".repeat(200) + "a" + ")".repeat(200))
                + "ENTITY r.wide ("
                + many(10_000, at -> "c" + at + " INT,")
                + ");");
    assertThat(project.files().get("local/ddl/r/wide.sql")).contains("c9999");
  }

  @Test
  void aPipelineHasAThousandDatasets() {
    String spec =
        "LAKE l; ENVIRONMENT p (target = 'dlt'); LAYER r; ENTITY r.t (a INT);\n"
            + IntStream.range(0, 333)
                .mapToObj(
                    at ->
                        "ENTITY r.t"
                            + at
                            + " (CONSTRAINT c EXPECT (a > 0) ON VIOLATION QUARANTINE) AS SELECT a FROM t;\n")
                .collect(joining())
            + "VIEW r.v AS SELECT a FROM t;";
    assertThat(Specs.check(Map.of("a.lake", spec.getBytes(UTF_8))).diagnostics()).isEmpty();
    assertThat(
            Specs.check(Map.of("a.lake", (spec + "VIEW r.w AS SELECT a FROM t;").getBytes(UTF_8)))
                .diagnostics())
        .singleElement()
        .asString()
        .contains("more than 1,000 datasets");
  }
}
