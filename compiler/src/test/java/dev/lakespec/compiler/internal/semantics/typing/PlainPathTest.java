package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.plain.PlainParser;
import dev.lakespec.compiler.internal.semantics.plain.PlainTyper;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.references.ReferenceFinder;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Types;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The plain path may give up, but what it accepts, Catalyst must accept with the same tables, types
 * and lineage.
 */
class PlainPathTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 12_000);

  private final List<String> differences = new ArrayList<>();
  private final Typer typer = new Typer(List.of(), new Report());

  @Test
  void randomQueriesGetCatalystsTablesColumnsAndLineage() {
    RandomQueries random = new RandomQueries(SEED);
    long typed =
        IntStream.range(0, QUERIES)
            .filter(any -> compare(random.query(), RandomQueries.TABLES))
            .count();
    System.out.println(typed + " of " + QUERIES + " queries took the plain path");
    assertThat(differences).isEmpty();
    assertThat(typed).isGreaterThan(QUERIES / 10);
  }

  @Test
  void randomExpressionsGetCatalystsTypesAndColumns() {
    RandomQueries random = new RandomQueries(SEED);
    List<Column> columns = RandomQueries.TABLES.get(List.of("s", "t")).columns();
    int typed = 0;
    for (int count = 0; count < QUERIES / 4; count++) {
      Tokens sql = SqlScanner.tokens(random.expression());
      Optional<PlainTyper.OverOneRow> plain =
          PlainParser.expression(sql)
              .flatMap(parsed -> PlainTyper.expression(parsed, columns, Set.of()));
      if (plain.isPresent()) {
        typed++;
        expect(
            sql,
            plain,
            new SparkTyper(List.of(), Map.of(), new Report())
                .expression(sql, columns, "it")
                .filter(SparkExpression::isDeterministic)
                .map(each -> new PlainTyper.OverOneRow(each.type(), each.columns())));
      }
    }
    assertThat(differences).isEmpty();
    assertThat(typed).isGreaterThan(QUERIES / 100);
  }

  @Test
  void everyKeywordIsANameOnlyWhereSparkTakesItForOne() {
    int typed = 0;
    for (String word :
        Catalyst.list(org.apache.spark.sql.catalyst.util.SQLKeywordUtils.keywords())) {
      Input table =
          new Input(
              List.of(word, word), List.of(Column.of(word, Types.INT), Column.of("n", Types.INT)));
      for (String form :
          List.of(
              "SELECT #, # - 1 AS a, abs(#) AS b, CASE # WHEN # THEN # END AS c FROM #.# WHERE # IN (#) OR NOT # = # GROUP BY # ORDER BY #",
              "WITH # AS (SELECT #.* FROM STREAM #.# AS #) SELECT #.# AS #, 1 AS a FROM # JOIN #.# y ON #.n = y.# WHERE y.n > 0")) {
        typed += compare(form.replace("#", word), Map.of(table.name(), table)) ? 1 : 0;
      }
    }
    assertThat(differences).isEmpty();
    assertThat(typed).isGreaterThan(500);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM s.t WHERE (ok)",
        "SELECT min_by(NULL, x) AS a FROM s.t UNION ALL SELECT 1 AS a FROM s.t",
        "SELECT name AS `user`, count(*) AS n FROM s.t GROUP BY `user`",
        "SELECT id AS grouping__id, count(*) AS n FROM s.t GROUP BY grouping__id",
        "SELECT id AS _metadata, count(*) AS n FROM s.t GROUP BY _metadata",
        "SELECT name AS `all`, id, count(*) AS n FROM s.t GROUP BY ALL",
        "SELECT id, count(*) AS n FROM (SELECT id, name AS `all` FROM s.t) GROUP BY ALL"
      })
  void aNameThatSparkMayReadOtherwiseIsLeftToIt(String query) {
    assertThat(compare(query, RandomQueries.TABLES)).isFalse();
  }

  @Test
  void aColumnIsPlacedAtItsItem() {
    ParsedQuery query =
        ParsedQuery.of(
                SqlScanner.tokens("SELECT t.big, big + 1 AS n, u.* FROM s.t, s.u"),
                Memo.empty(),
                new Report())
            .orElseThrow();
    assertThat(typer.plain(query, RandomQueries.TABLES).orElseThrow().in(query.sql()).outputs())
        .extracting(output -> output.span().text())
        .containsExactly("t.big", "big + 1 AS n", "u.*", "u.*", "u.*", "u.*");
  }

  /** Returns whether the query was typed without Catalyst. */
  private boolean compare(String text, Map<List<String>, Input> tables) {
    Tokens sql = SqlScanner.tokens(text);
    if (PlainParser.query(sql).isEmpty()) {
      return false;
    }
    ParsedQuery plain = ParsedQuery.of(sql, Memo.empty(), new Report()).orElseThrow();
    Optional<TypedQuery> typed =
        plain.references().stream().allMatch(table -> tables.containsKey(table.name()))
            ? typer.plain(plain, tables)
            : Optional.empty();
    if (typed.isEmpty() && text.hashCode() % 8 != 0) {
      return false;
    }
    // Catalyst reports the syntax errors of a query that the plain path could not type.
    Optional<ParsedQuery> parsed = ReferenceFinder.parse(sql, new Report());
    parsed.ifPresent(query -> expect(sql, tablesOf(plain), tablesOf(query)));
    if (typed.isPresent()) {
      expect(
          sql,
          typed.map(PlainPathTest::describe),
          parsed
              .flatMap(
                  query ->
                      new SparkTyper(List.of(), Map.of(), new Report())
                          .type(query, tables, Typer.Streaming.USUAL))
              .map(PlainPathTest::describe));
    }
    return typed.isPresent();
  }

  private void expect(Tokens sql, Object plain, Object catalyst) {
    if (!plain.equals(catalyst) && differences.size() < 25) {
      differences.add("\n" + sql.text() + "\n  plain:    " + plain + "\n  Catalyst: " + catalyst);
    }
  }

  private static List<?> tablesOf(ParsedQuery query) {
    return List.of(
        query.references().stream()
            .map(
                table ->
                    Arrays.asList(
                        table.name(),
                        table.stream(),
                        table.first(),
                        table.last(),
                        table.alias() == null ? table.aliasAfter() : table.alias()))
            .toList(),
        query.wildcards().stream()
            .map(
                star ->
                    List.of(
                        star.at(),
                        star.alone(),
                        star.covers().stream().map(ParsedQuery.Reference::first).toList()))
            .toList());
  }

  private static List<?> describe(TypedQuery query) {
    return List.of(
        query.items().stream()
            .map(
                item ->
                    List.of(
                        item.column().sql(),
                        item.naming(),
                        item.origins().stream().map(PlainPathTest::describe).toList()))
            .toList(),
        query.uses().conditions().stream()
            .map(each -> each.role() + " " + describe(each.origin()))
            .collect(toCollection(TreeSet::new)),
        query.uses().countedRows(),
        List.of(query.keepsState(), query.castsRelativeTime(), query.rescued()));
  }

  private static String describe(Origin origin) {
    return origin + " " + origin.way() + origin.field() + origin.into();
  }

  @Test
  void theManualGivesTheShareOfTheSamplesQueriesThatArePlain() throws IOException {
    assertThat(Files.readString(Path.of("../docs/speed.md")))
        .contains(
            share("cdc", "clicks", "privacy", "shop", "warehouse")
                + " queries of the other samples",
            share("tpch") + " queries of `samples/tpch`");
  }

  private String share(String... samples) throws IOException {
    List<Boolean> plain = new ArrayList<>();
    for (String sample : samples) {
      Model model = Compilation.of(Path.of("../samples", sample)).model();
      model
          .entities()
          .values()
          .forEach(entity -> entity.queries().forEach(query -> plain.add(isPlain(query, model))));
    }
    return Collections.frequency(plain, true) + " of the " + plain.size();
  }

  private boolean isPlain(Query query, Model model) {
    ParsedQuery parsed =
        ParsedQuery.of(SqlScanner.tokens(query.text()), Memo.empty(), new Report()).orElseThrow();
    Map<List<String>, Input> inputs = new HashMap<>();
    for (int at = 0; at < query.reads().size(); at++) {
      if (!(query.reads().get(at).relation() instanceof Relation.Own own)) {
        return false;
      }
      Entity source = model.entities().get(own.entity());
      inputs.put(
          parsed.references().get(at).name(),
          new Input(
              List.of(own.table().layer(), own.table().name()),
              source.columnsOf(own.table()),
              source.hiddenColumns()));
    }
    return typer.plain(parsed, inputs).isPresent();
  }
}
