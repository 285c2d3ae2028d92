package dev.lakespec.bench;

import org.apache.spark.sql.SparkSession;

/**
 * The baseline for the load benchmark: a Spark job that casts and writes the same rows, with no
 * checks, no checkpoint and no metastore.
 */
public final class PlainJob {
  private PlainJob() {}

  /** The arguments are the folder of the CSV files and that of the new table. */
  public static void main(String[] arguments) {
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
    spark
        .read()
        .option("header", true)
        .schema(
            "id STRING, customer STRING, country STRING, quantity STRING, amount STRING, at STRING")
        .csv(arguments[0])
        .selectExpr(
            "CAST(id AS BIGINT)",
            "customer",
            "country",
            "CAST(quantity AS INT)",
            "CAST(amount AS DECIMAL(9, 2))",
            "CAST(at AS TIMESTAMP)")
        .write()
        .format("delta")
        .save(arguments[1]);
    spark.stop();
  }
}
