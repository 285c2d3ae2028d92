package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Resources;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow("loads the TPC-H tables")
class TpchIT {
  /** With this many rows, generated code is faster than interpreted expressions. */
  private static final String CODE_GENERATION = "spark.sql.codegen.factoryMode";

  @BeforeEach
  void generateCode() {
    SharedSpark.session().conf().set(CODE_GENERATION, "FALLBACK");
  }

  @AfterEach
  void interpretAgain() {
    SharedSpark.session()
        .conf()
        .set(CODE_GENERATION, SharedSpark.FOR_FEW_ROWS.get(CODE_GENERATION));
  }

  @Test
  void theCuratedEntitiesGiveThePublishedAnswers(@TempDir Path folder) throws IOException {
    TestProject project = SharedSpark.project(folder).copy("tpch");
    TpchData.write(project.folder.resolve("data"));
    assertThat(project.run("up").ok().out()).containsPattern("enriched.lineitem +ok +60,175\n");
    for (String query : List.of("q1", "q3", "q4", "q5", "q6", "q12", "q13")) {
      List<String> published =
          Resources.text(TpchTable.class, "queries/" + query + ".result")
              .orElseThrow()
              .lines()
              .skip(1)
              .filter(line -> !line.isBlank())
              .toList();
      assertThat(
              project.rows("SELECT * FROM curated." + query).stream()
                  .map(row -> values(row, ","))
                  .toList())
          .as(query)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              published.stream().map(row -> values(row, "\\|")).toList());
    }
    project.assertNothingToPlan();
  }

  /** The published numbers have trailing zeros now and then. */
  private static List<String> values(String row, String separator) {
    return Pattern.compile(separator)
        .splitAsStream(row)
        .map(
            value ->
                value.matches("[\\d.]+")
                    ? new BigDecimal(value).stripTrailingZeros().toPlainString()
                    : value)
        .toList();
  }
}
