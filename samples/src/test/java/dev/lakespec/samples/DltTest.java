package dev.lakespec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.internal.sql.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No pipeline can run here, so the queries of the generated datasets run on Spark as batches. */
class DltTest {
  private static final Pattern DATASET =
      Pattern.compile(
          "(?s).*?CREATE (?:OR REFRESH )?(?:PRIVATE )?(?:STREAMING TABLE|MATERIALIZED VIEW|TEMPORARY VIEW) (\\S+) (?:.*?\n)?AS\n(.*)");
  private static final Pattern READ_FILES =
      Pattern.compile("(?s)read_files\\(\n  '\\S+/(\\w+)',\n(.*?)\n\\)");

  @Test
  void theShopsDatasetsSortRowsAsTheRuntimeDoes(@TempDir Path folder) throws IOException {
    TestProject project = TestProject.offline(folder).copy("shop");
    SparkSession spark = SharedSpark.session().newSession();
    for (String entity :
        List.of("raw/orders", "raw/customers", "enriched/orders", "enriched/customers")) {
      for (String statement :
          Scripts.split(
              Files.readString(project.folder.resolve("generated/prod/dlt/" + entity + ".sql")))) {
        if (!statement.contains("AS\n")) {
          continue; // AUTO CDC and its target have no query.
        }
        Matcher dataset =
            DATASET.matcher(
                statement.replaceAll("main\\.(\\w+)\\.", "$1_").replace("FROM STREAM ", "FROM "));
        assertThat(dataset.matches()).as(statement).isTrue();
        String query =
            READ_FILES
                .matcher(dataset.group(2))
                .replaceAll(call -> readFiles(spark, call.group(1), call.group(2)));
        spark
            .sql(query.replace("_metadata.file_modification_time", "now()"))
            .createOrReplaceTempView(dataset.group(1));
      }
    }
    assertThat(spark.table("enriched__orders__events").count()).isEqualTo(11);
    assertThat(spark.table("enriched_customers").count()).isEqualTo(6);
    assertThat(
            spark
                .sql("SELECT concat(order_id, ' ', _violations[0]) FROM enriched_orders_error")
                .collectAsList())
        .extracting(row -> row.getString(0))
        .containsExactlyInAnyOrder(
            "1004 positive_amount",
            "1008 amount_converts",
            "1010 ordered_at_converts",
            "1014 positive_amount");
  }

  private static String readFiles(SparkSession spark, String name, String arguments) {
    Map<String, String> options = new HashMap<>();
    Pattern.compile("(\\w+) => '?(.*?)'?,?(\n|$)")
        .matcher(arguments)
        .results()
        .forEach(each -> options.put(each.group(1), each.group(2)));
    spark
        .read()
        .format(options.get("format"))
        .schema(options.get("schema"))
        .options(options)
        .load("shop/data/" + name)
        .createOrReplaceTempView(name);
    return name;
  }
}
