package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

/** Holds quoting and unquoting to Spark's own parser. */
class QuoteTest {
  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "'", "\"", "`", "\\", "$", "{", "${a}", "\n", "\r", "\0", "%", "_", "u0041", "101",
            "--", ";", "日本", "😀", "a", " ")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Provide
  Arbitrary<String> literals() {
    return Arbitraries.of(
            "''",
            "\"",
            "\\'",
            "\\\\",
            "\\n",
            "\\t",
            "\\Z",
            "\\0",
            "\\b",
            "\\%",
            "\\_",
            "\\u0041",
            "\\U0001F600",
            "\\101",
            "\\u00",
            "\\q",
            "7",
            "日",
            "\n")
        .list()
        .ofMaxSize(6)
        .map(parts -> "'" + String.join("", parts) + "'");
  }

  @Property(seed = "1", tries = 500)
  void sparkReadsAQuotedStringBack(@ForAll("awkward") String text) {
    assertThat(Quote.string(text)).doesNotContain("${", "\n");
    assertThat(valueToSpark(Quote.string(text))).isEqualTo(text);
  }

  @Property(seed = "2", tries = 500)
  void literalsMeanWhatTheyMeanToSpark(@ForAll("literals") String literal) {
    assertThat(SqlScanner.tokens(literal).size()).isEqualTo(1);
    assertThat(Quote.stringValue(literal)).isEqualTo(valueToSpark(literal));
  }

  @Property(seed = "3", tries = 300)
  void sparkReadsAQuotedNameBack(@ForAll("awkward") String text) {
    assertSelectable("a" + text);
  }

  @Property(seed = "4", tries = 300)
  void aCommentSwallowsNothingAndSubstitutesNothing(@ForAll("awkward") String text) {
    assertThat(Quote.comment(text)).doesNotContain("${");
    assertThat(valueToSpark(Quote.comment(text) + "\n'kept'")).isEqualTo("kept");
  }

  @Test
  void everyKeywordOfSparkCanNameAColumn() {
    IntStream.rangeClosed(1, SqlBaseLexer.VOCABULARY.getMaxTokenType())
        .mapToObj(SqlBaseLexer.VOCABULARY::getLiteralName)
        .filter(word -> word != null && word.matches("'\\w+'"))
        .forEach(word -> assertSelectable(word.replace("'", "")));
  }

  @Test
  void ordinaryNamesStayBare() {
    assertThat(Quote.names(List.of("source", "format", "version", "day", "Total_2")))
        .doesNotContain("`");
  }

  private static void assertSelectable(String name) {
    Project select =
        (Project)
            CatalystSqlParser$.MODULE$.parseQuery(
                "SELECT " + Quote.name(name) + ", " + Quote.name(name) + " FROM t");
    assertThat(CollectionConverters.asJava(select.projectList()))
        .as(name)
        .hasSize(2)
        .allSatisfy(
            item ->
                assertThat(CollectionConverters.asJava(((UnresolvedAttribute) item).nameParts()))
                    .containsExactly(name));
  }

  private static String valueToSpark(String literal) {
    return CatalystSqlParser$.MODULE$.parseExpression(literal).eval(null).toString();
  }
}
