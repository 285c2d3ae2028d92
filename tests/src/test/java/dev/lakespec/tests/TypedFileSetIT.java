package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lakespec's own readers on real Spark. How one value is read is tested without it. */
class TypedFileSetIT {
  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  private void save(SparkSession spark, String format, String path, String query) {
    spark
        .sql(query)
        .coalesce(1)
        .write()
        .mode("append")
        .format(format)
        .save(project.folder.resolve(path).toString());
  }

  @Test
  void whatSparkWroteLoadsWithTheSameValuesInEitherCalendar() throws IOException {
    String values =
        """
        SELECT true AS yes, -1Y AS y, 2S AS s, 3 AS i, 4L AS l, 0.1F AS f, 0.1D AS d, 1.50BD AS small,
          -12345678901234567890.123BD AS large, 'é' AS text, '' AS empty, X'FF00' AS bytes, CAST(NULL AS INT) AS nothing,
          array(DATE'1000-03-01', DATE'1582-10-04', DATE'2024-02-29', NULL) AS days,
          array(TIMESTAMP'1000-01-01 10:00:00.5Z', TIMESTAMP'1880-01-01 00:00:00Z', TIMESTAMP'1969-12-31 23:59:58.999999Z') AS times,
          TIMESTAMP_NTZ'1500-01-01 01:02:03.000004' AS clock, INTERVAL '14' MONTH AS months, INTERVAL '5' SECOND AS seconds,
          named_struct('a', array(array(1), array()), 'm', map('k', named_struct('n', 1.5D))) AS nested
        """;
    SparkSession corrected = SharedSpark.session().newSession();
    corrected.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    SparkSession legacy = SharedSpark.session().newSession();
    legacy.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    legacy.conf().set("spark.sql.parquet.writeLegacyFormat", true);
    for (String kind : List.of("parquet.datetime", "parquet.int96", "avro.datetime")) {
      legacy.conf().set("spark.sql." + kind + "RebaseModeInWrite", "LEGACY");
    }
    String columns = corrected.sql(values).schema().toDDL().replace(" NOT NULL", "");
    StringBuilder spec = new StringBuilder("LAYER f FILES; LAYER r;\n");
    List<String> reads = new ArrayList<>();
    for (String format : List.of("parquet", "avro", "orc")) {
      save(corrected, format, format, values);
      save(legacy, format, format, values);
      spec.append(
          "ENTITY f.@ (%s) FORMAT @ LOCATION '@';\n".replace("@", format).formatted(columns));
      reads.add("SELECT to_json(struct(*)) AS row FROM f." + format);
    }
    String variants =
        """
        SELECT parse_json(j) AS v FROM VALUES ('{"a":1,"b":[1.5,null],"c":{"d":"x"}}'), ('{"a":"one","c":{"e":true}}'), ('7') AS t(j)
        """;
    save(corrected, "parquet", "variant", variants);
    spec.append("ENTITY f.v (v VARIANT) FORMAT parquet LOCATION 'variant';\n");
    reads.add("SELECT to_json(v) FROM f.v");
    project.spec(spec + "ENTITY r.t AS " + String.join(" UNION ALL ", reads)).run("up").ok();

    List<String> expected =
        new ArrayList<>(project.rows("SELECT to_json(v) FROM (" + variants + ")"));
    expected.addAll(project.rows("SELECT to_json(struct(t.*)) FROM (" + values + ") t, range(6)"));
    assertThat(project.rows("SELECT * FROM r.t")).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  @Slow("loads large files")
  void aStreamGoesOnFromSparksReaderToItsOwnWhenTypesDrift() throws IOException {
    SparkSession spark = SharedSpark.session();
    // Only Spark's reader cuts a file into blocks, and only a large file set is given to it.
    save(
        spark,
        "parquet",
        "p/day=1",
        "SELECT id, 1.0D AS n, concat(uuid(), uuid(), uuid()) AS filler FROM range(60000)");
    project
        .write("c/a.csv", "at\n2024-10-27 02:50:00\n")
        .spec(
            """
            LAYER f FILES; LAYER r;
            ENTITY f.p (id BIGINT, n DOUBLE, day INT) FORMAT parquet OPTIONS (allowExtraColumns = true) PARTITIONED BY (day) LOCATION 'p';
            ENTITY r.p AS SELECT *, _metadata AS file FROM STREAM f.p;
            ENTITY f.c (at TIMESTAMP) FORMAT csv OPTIONS (timeZone = 'Europe/Berlin') LOCATION 'c';
            ENTITY r.c AS SELECT * FROM STREAM f.c;
            """);
    spark.conf().set("spark.sql.files.maxPartitionBytes", 1 << 20);
    try {
      assertThat(project.run("up").ok().err())
          .containsOnlyOnce("c/a.csv, line 2")
          .contains("occurs twice in Europe/Berlin");
    } finally {
      spark.conf().unset("spark.sql.files.maxPartitionBytes");
    }

    save(spark, "parquet", "p/day=2", "SELECT 1.0D AS id, 2L AS n");
    project.run("run", "r.p").ok();
    save(spark, "parquet", "p/day=3", "SELECT 1.5D AS id, 2L AS n");
    project
        .run("run", "r.p")
        .failed(
            1,
            "p/day=3/part-",
            "`1.5` in `id` is no BIGINT",
            "`id` is DOUBLE",
            "list `id` as DOUBLE");
    assertThat(
            project.rows(
                "SELECT day, count(*), max(n), every(file.file_block_length < file.file_size) FROM r.p GROUP BY day"))
        .containsExactlyInAnyOrder("1,60000,1.0,true", "2,1,2.0,false");
  }
}
