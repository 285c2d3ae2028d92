package dev.lakespec.compiler.internal.semantics.typing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.lineage.Tracer;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** The one pass may give up, but what it accepts, the analyzer must accept and type the same. */
class PlainQueryTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 3000);

  private static final Map<List<String>, Input> TABLES =
      Map.of(
          List.of("s", "t"),
          table(
              "t",
              "id INT, big BIGINT, x DOUBLE, f FLOAT, d DECIMAL(9, 2), wide DECIMAL(38, 10), name STRING,"
                  + " code VARCHAR(3), ok BOOLEAN, day DATE, at TIMESTAMP, plain TIMESTAMP_NTZ, bytes BINARY,"
                  + " tags ARRAY<STRING>, counts MAP<STRING, INT>, home STRUCT<zip: INT, city: STRING>, doc VARIANT"),
          List.of("s", "u"),
          table("u", "id SMALLINT, label STRING, t STRUCT<name: INT>"));

  /** Each {@code #} is an expression. */
  private static final List<String> QUERY_FORMS =
      List.of(
          "SELECT # AS a, # AS b FROM s.t",
          "SELECT DISTINCT # AS a, NAME, home.ZIP FROM s.t WHERE #",
          "SELECT # AS id, # AS b FROM s.t",
          "SELECT # AS a, a AS b FROM s.t",
          "SELECT u.*, # AS a FROM s.t LEFT JOIN s.u ON t.id = u.id",
          "SELECT *, # AS a FROM s.t FULL JOIN s.u ON #",
          "SELECT one.name, two.big AS b FROM s.t one JOIN s.t two ON one.id = two.big",
          "SELECT # AS a FROM s.t ANTI JOIN s.u ON t.id = u.id",
          "SELECT name, sum(#) AS a, count(DISTINCT #) AS n FROM s.t GROUP BY name",
          "SELECT name, max(#) AS a, avg(#) FILTER (WHERE ok) AS n FROM s.t GROUP BY name",
          "SELECT # AS a, count(*) AS n FROM s.t GROUP BY #",
          "SELECT id + 1 AS big, count(1) AS n FROM s.t GROUP BY big",
          "SELECT min(#) AS a FROM s.t",
          "SELECT lag(#) OVER (PARTITION BY name ORDER BY #) AS a, id FROM s.t",
          "SELECT sum(#) OVER (ORDER BY # RANGE 1 PRECEDING) + 1 AS a FROM s.t",
          "SELECT rank() OVER (PARTITION BY # ORDER BY # DESC) AS a FROM s.t",
          "WITH c AS (SELECT # AS a, big FROM s.t) SELECT c.*, coalesce(a, big) AS b FROM c",
          "SELECT q.a FROM (SELECT # AS a FROM s.t WHERE ok) q WHERE a IS NOT NULL");

  private static final List<String> LEAVES =
      words(
          "t.id; big; x; f; d; wide; name; t.name; code; ok; day; at; plain; bytes; tags; counts; home;"
              + " home.city; doc; label; 1; 2L; 1.50; 3e0; '7'; NULL; true; DATE '2024-01-01';"
              + " INTERVAL 1 DAY; current_date; big; d; name");

  private static final List<String> EXPRESSIONS =
      words(
          "(# + #); (# - #); (# * #); (# / #); (# % #); (# DIV #); (- #); (# = #); (# < #); (# <=> #);"
              + " (# AND #); (NOT #); (# & #); (# || #); (# IS NULL); (# IN (#, #)); (# LIKE #);"
              + " (# BETWEEN # AND #); CASE WHEN # THEN # ELSE # END; CASE # WHEN # THEN # END;"
              + " CAST(# AS BIGINT); CAST(# AS STRING); CAST(# AS VARCHAR(2)); TRY_CAST(# AS DECIMAL(5, 1));"
              + " CAST(# AS TIMESTAMP); coalesce(#, #); if(#, #, #); nvl(#, #); nullif(#, #); greatest(#, #);"
              + " abs(#); round(#, 1); ceil(#); upper(#); concat(#, #); concat_ws(',', #); substring(#, #, 2);"
              + " length(#); year(#); to_date(#); date_add(#, #); datediff(#, #); date_trunc('day', #);"
              + " to_timestamp(#); array(#, #); map(#, #); struct(#, #); named_struct('k', #); size(#);"
              + " element_at(#, #); array_contains(#, #); to_json(#); sha2(#, 256); hash(#); try_add(#, #);"
              + " try_divide(#, #); regexp_replace(#, 'a', #); split(#, ','); typeof(#); sum(#); explode(#)");

  private final Random random = new Random(SEED);

  private static List<String> words(String list) {
    return List.of(list.split("; ", -1));
  }

  private static Input table(String name, String columns) {
    return new Input(
        List.of("s", name),
        Arrays.stream(StructType.fromDDL(columns).fields()).map(SparkTypes::fromSpark).toList());
  }

  @Test
  void randomQueriesGetTheAnalyzersColumnsLineageAndPlaces() {
    OfflineAnalyzer analyzer = Catalyst.run(OfflineAnalyzer::new);
    int accepted = 0;
    for (int count = 0; count < QUERIES; count++) {
      Tokens sql = SqlScanner.tokens(filled(pick(QUERY_FORMS), 2));
      Optional<LogicalPlan> parsed = Catalyst.parseQuery(sql, new Report());
      Optional<LogicalPlan> plain = parsed.flatMap(analyzer.on(sql, TABLES, Map.of())::inOnePass);
      if (plain.isPresent()) {
        accepted++;
        assertThat(describe(plain.get(), sql))
            .as(sql.text())
            .isEqualTo(byAnalyzer(analyzer, parsed.get(), sql));
      }
    }
    assertThat(accepted).isGreaterThan(QUERIES / 10);
  }

  private static String byAnalyzer(OfflineAnalyzer analyzer, LogicalPlan parsed, Tokens sql) {
    try {
      return describe(analyzer.withAllRules(parsed), sql);
    } catch (Exception refused) {
      return refused.toString();
    }
  }

  /** Places are compared for aliases in one SELECT with no window: the analyzer moves others. */
  private static String describe(LogicalPlan plan, Tokens sql) {
    boolean moved = sql.text().matches(".+( OVER |SELECT ).*");
    return Typer.outputs(plan, sql, Tracer.trace(plan)).stream()
        .map(
            item ->
                item.column().sql()
                    + " from "
                    + item.origins()
                    + (moved || !item.column().name().matches("[abn]")
                        ? ""
                        : " at " + item.place()))
        .toList()
        .toString();
  }

  private String filled(String form, int depth) {
    return Pattern.compile("#")
        .matcher(form)
        .replaceAll(
            any ->
                Matcher.quoteReplacement(
                    depth == 0 || random.nextInt(3) >= depth
                        ? pick(LEAVES)
                        : filled(pick(EXPRESSIONS), depth - 1)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
