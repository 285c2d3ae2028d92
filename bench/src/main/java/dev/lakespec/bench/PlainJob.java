package dev.lakespec.bench;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/**
 * The baseline for the load benchmarks: a Spark job that casts and writes the same rows, with no
 * checks and no metastore.
 */
public final class PlainJob {
  static final String CLICKS = "id BIGINT, visitor STRING, url STRING, millis INT";

  private PlainJob() {}

  /**
   * The arguments are {@code csv} and a folder, or {@code kafka} and a broker, and then the folder
   * of the new table.
   */
  public static void main(String[] arguments) throws Exception {
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.databricks.delta.snapshotPartitions", 1)
            .getOrCreate();
    if (arguments[0].equals("csv")) {
      fromFiles(spark, arguments[1], arguments[2]);
    } else {
      fromTopic(spark, arguments[1], arguments[2]);
    }
    spark.stop();
  }

  private static void fromTopic(SparkSession spark, String broker, String table) throws Exception {
    spark
        .readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", broker)
        .option("subscribe", "clicks")
        .option("startingOffsets", "earliest")
        .load()
        .selectExpr("from_json(CAST(value AS STRING), '" + CLICKS + "') AS click")
        .select("click.*")
        .writeStream()
        .format("delta")
        .option("checkpointLocation", table + "-checkpoint")
        .trigger(Trigger.AvailableNow())
        .start(table)
        .awaitTermination();
  }

  private static void fromFiles(SparkSession spark, String folder, String table) {
    spark
        .read()
        .option("header", true)
        .schema(
            "id STRING, customer STRING, country STRING, quantity STRING, amount STRING, at STRING")
        .csv(folder)
        .selectExpr(
            "CAST(id AS BIGINT)",
            "customer",
            "country",
            "CAST(quantity AS INT)",
            "CAST(amount AS DECIMAL(9, 2))",
            "CAST(at AS TIMESTAMP)")
        .write()
        .format("delta")
        .save(table);
  }
}
