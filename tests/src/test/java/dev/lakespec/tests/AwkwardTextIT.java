package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.sql.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Text stays text, from the spec through generated SQL into Delta. */
@Slow("plays many random cases on Spark")
class AwkwardTextIT {
  private static final List<String> PIECES =
      List.of(
          "'",
          "''",
          "\"",
          "`",
          "\\",
          "\\n",
          ";",
          "--",
          "/*",
          "*/",
          "${env:HOME}",
          "${lakespec.project}",
          "\n",
          "\t",
          "日本語",
          "😀",
          "%",
          ",",
          " ",
          "-- lakespec: count",
          "=",
          ".");

  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.shuffle(PIECES)
        .map(pieces -> "a" + String.join("", pieces.subList(0, 8)) + "z")
        .list()
        .ofSize(8)
        .withoutEdgeCases();
  }

  /** Spelled unlike the compiler does it, so that the two cannot share a mistake. */
  private static String literal(String text) {
    return "\"" + text.replace("\\", "\\\\").replace("\"", "\"\"") + "\"";
  }

  private static String name(String text) {
    return "`" + text.replace("`", "``") + "`";
  }

  @Property(seed = "7", tries = 5, shrinking = ShrinkingMode.OFF)
  void textReadsBackFromDelta(@ForAll("texts") List<String> texts) throws IOException {
    TestProject project =
        SharedSpark.project(Files.createTempDirectory(Path.of("target"), "awkward"));
    String column = texts.get(0).replace("${", "$");
    String added = "b" + column;
    String spec =
        """
        LAYER r PATH '{entity}' COMMENT @1;
        -- @note
        ENTITY r.t (
          @column STRING COMMENT @2,
          @added
          filled STRING DEFAULT @5,
          computed STRING GENERATED ALWAYS AS (concat(@column, @6)),
          CONSTRAINT same CHECK (@column = @7),
          CONSTRAINT @column EXPECT (@column = @7) ON VIOLATION QUARANTINE
        )
          COMMENT @1
          TBLPROPERTIES (delta.columnMapping.mode = 'name', @3 = @4)
        AS SELECT v AS @column @selected FROM VALUES (@7), (@6 || '!') AS given (v); -- @note
        VIEW r.v (text COMMENT @2) COMMENT @1 AS SELECT @4 AS text;
        """
            .replace("@note", texts.get(1).replace("\n", ""));
    Function<List<String>, String> filled =
        values ->
            Pattern.compile("@(\\d)")
                .matcher(spec.replace("@column", name(column)))
                .replaceAll(
                    at ->
                        Matcher.quoteReplacement(
                            literal(values.get(Integer.parseInt(at.group(1))))));

    // First the script, through a client that substitutes variables, as spark-sql does.
    List<String> earlier =
        IntStream.range(0, 8)
            .mapToObj(at -> (at == 5 || at == 6 ? "" : "old") + texts.get(at))
            .toList();
    project.spec(filled.apply(earlier).replace("@added", "").replace("@selected", ""));
    SparkSession client = SharedSpark.session().newSession();
    client.conf().set("spark.sql.variable.substitute", true);
    client.conf().set("lakespec.project", project.folder.toString().replace("'", "\\'"));
    Scripts.split(project.run("plan", "--format", "sql").ok().out()).forEach(client::sql);
    project.assertNothingToPlan();

    // Then the runtime alters every text that can be altered, and loads.
    project
        .spec(
            filled
                .apply(texts)
                .replace("@added", name(added) + " INT,")
                .replace("@selected", ", 1 AS " + name(added)))
        .run("up")
        .ok();
    project.assertNothingToPlan();

    SparkSession spark = SharedSpark.session();
    Row detail = spark.sql("DESCRIBE DETAIL r.t").first();
    assertThat(detail.<String>getAs("description")).isEqualTo(texts.get(1));
    assertThat(detail.<String, String>getJavaMap(detail.fieldIndex("properties")))
        .containsEntry(texts.get(3), texts.get(4))
        .doesNotContainKey(earlier.get(3));
    assertThat(spark.table("r.t").columns()).startsWith(column, added);
    assertThat(spark.table("r.t").schema().fields()[0].getComment().get()).isEqualTo(texts.get(2));
    assertThat(spark.table("r.t").collectAsList())
        .singleElement()
        .satisfies(
            row ->
                assertThat(List.of(row.get(0), row.get(2), row.get(3)))
                    .containsExactly(texts.get(7), texts.get(5), texts.get(7) + texts.get(6)));
    assertThat(spark.table("r.t_error").collectAsList())
        .singleElement()
        .satisfies(
            row ->
                assertThat(List.of(row.get(0), row.getList(2)))
                    .containsExactly(texts.get(6) + "!", List.of(column)));
    assertThat(spark.table("r.v").first().getString(0)).isEqualTo(texts.get(4));
  }
}
