package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The generated records compile without a warning, and real rows come back from them unchanged. */
class BindingsIT {
  private static final String ODD =
      """
      LAYER odd TBLPROPERTIES (delta.columnMapping.mode = 'name');
      ENTITY odd.names (
        class INT NOT NULL COMMENT '*/ \\\\u000a @x <b> $L', toString STRING, `1st` BINARY, `a b` DATE, a_b TIMESTAMP, `件` TIMESTAMP_NTZ, `"$S` DECIMAL(9, 2),
        `row` STRUCT<string: STRUCT<`row`: BIGINT>, columns: ARRAY<STRUCT<java: BOOLEAN>>>, list MAP<STRUCT<k: TINYINT>, ARRAY<ARRAY<DATE>>>, `_` VARIANT,
        schema VARCHAR(3), name FLOAT
      );
      """
          + IntStream.range(0, 300)
              .mapToObj(at -> at + " AS c" + at)
              .collect(joining(", ", "VIEW odd.wide AS SELECT INTERVAL 1 DAY AS span, ", ";"));

  @Test
  void rowsOfTheShopAndOfOddColumnsRoundTrip(@TempDir Path folder) throws Exception {
    TestProject project = SharedSpark.project(folder).copy("shop").write("odd.lake", ODD);
    project
        .run("bindings", "--package", "com.example.lake", "--out", folder.resolve("src").toString())
        .ok();
    Path classes = Files.createDirectories(folder.resolve("classes"));
    try (Stream<Path> sources = Files.list(folder.resolve("src/com/example/lake"))) {
      assertThat(
              javax.tools.ToolProvider.getSystemJavaCompiler()
                  .run(
                      null,
                      null,
                      null,
                      Stream.concat(
                              Stream.of(
                                  "-proc:none",
                                  "-encoding",
                                  "UTF-8",
                                  "-Werror",
                                  "-Xlint:unchecked,rawtypes,deprecation",
                                  "-Xdoclint:syntax,html,reference",
                                  "-cp",
                                  System.getProperty("java.class.path"),
                                  "-d",
                                  classes.toString()),
                              sources.map(Path::toString))
                          .toArray(String[]::new)))
          .isZero();
    }
    project.run("apply").ok();
    project.run("run", "raw.customers").ok();
    project.sql(
        "INSERT INTO odd.names SELECT 1, 's', X'00FF', DATE '2025-01-02', TIMESTAMP '2025-01-02 03:04:05.678901', TIMESTAMP_NTZ '2025-01-02 03:04:05', 1.25,"
            + " (struct(7L), array(struct(true), NULL)), map(struct(1Y), array(array(DATE '2025-01-02', NULL), NULL)), parse_json('[1]'), 'abc', 1.5F"
            + " UNION ALL SELECT 2"
            + ", NULL".repeat(11));

    try (var loader =
        new java.net.URLClassLoader(
            new java.net.URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      assertThat(roundTrip(loader.loadClass("com.example.lake.RawCustomers")).toString())
          .containsPattern("address=Address\\[city=\\w+, country=[A-Z]{2}]");
      assertThat(roundTrip(loader.loadClass("com.example.lake.OddNames")).toString())
          .contains(
              "class_=1, toString_=s",
              "aB=2025-01-02, aB_=2025-01-02T03:04:05.678901Z, 件=2025-01-02T03:04:05",
              "[[2025-01-02, null], null]",
              "class_=2, toString_=null");
      assertThat(roundTrip(loader.loadClass("com.example.lake.OddWide")).toString())
          .contains("span=PT24H", "c299=299");
    }
  }

  /** Returns the records. */
  private static List<Object> roundTrip(Class<?> type) throws Exception {
    Dataset<Row> stored = SharedSpark.session().table((String) type.getField("NAME").get(null));
    List<Object> records = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    for (Row row : stored.collectAsList()) {
      Object read = type.getMethod("fromRow", Row.class).invoke(null, row);
      records.add(read);
      rows.add((Row) type.getMethod("toRow").invoke(read));
    }
    StructType schema = (StructType) type.getField("SCHEMA").get(null);
    assertThat(schema.catalogString()).isEqualTo(stored.schema().catalogString());
    assertThat(SharedSpark.session().createDataFrame(rows, schema).toJSON().collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(stored.toJSON().collectAsList());
    return records;
  }
}
