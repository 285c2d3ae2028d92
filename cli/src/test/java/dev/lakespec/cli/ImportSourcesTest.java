package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code import} of folders of text files, and of pipelines, as far as it needs no lake. */
class ImportSourcesTest {
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    project = TestProject.offline(folder);
  }

  private TestProject.Result imported(String path, String... more) {
    return project.run(
        "import",
        Lists.concat(List.of(project.folder.resolve(path).toString()), List.of(more))
            .toArray(String[]::new));
  }

  private String spec(String name) throws IOException {
    return Files.readString(project.folder.resolve(name + ".lake")).replaceAll("\\s+", " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      1/-20            | v BIGINT
      007/12           | lose the leading zeros
      1.5/20.25        | v DECIMAL(18, 2)
      1e3/2.5          | v DOUBLE
      TRUE/false       | v BOOLEAN
      1,5/1.200,25     | translate(v, ',.', '.')
      1,200.25/3       | replace(v, ',', '')
      1,200/3,400      | whether `,` separates thousands or decimals
      1/NA             | --option nullValue=NA
      2025-02-28/2025-03-01T10:00:00Z | v TIMESTAMP
      2025-02-28/2025-02-30 | v STRING
      13-02-2025/01-03-2025 | v DATE FORMAT 'dd-MM-yyyy'
      02-13-2025 10:00/03-01-2025 11:30 | v TIMESTAMP FORMAT 'MM-dd-yyyy HH:mm'
      01-02-2025/03-04-2025 | whether the day or the month comes first
      """)
  void aColumnGetsTheTypeThatAllItsValuesHave(String values, String expected) throws IOException {
    project.write("t/1.tsv", "id\tv\n1\t" + values.replace("/", "\n2\t") + "\n");
    imported("t").ok();
    assertThat(spec("silver/t")).contains(expected, "PRIMARY KEY (id)");
  }

  @Test
  void theLayoutOfCsvFilesIsWorkedOut() throws IOException {
    project
        .write(
            "a/day=2025-01-01/1.csv",
            "\uFEFFExport of shops\r\n\r\nShop No;mail\r\n1;a@b.de\r\n2;c@d.de\r\n")
        .write("a/README.md", "x")
        .write("b/1.csv", "1,x\n2,y\n")
        .write("c/1.csv", "id,a\n1,x\n")
        .write("c/2.csv", "id,b\n2,y\n");
    assertThat(imported("a", project.folder + "/b", project.folder + "/c").ok().err())
        .contains("such as README.md", "looks like a row");
    assertThat(spec("landing/a"))
        .contains(
            "`Shop No` STRING",
            "add SENSITIVE",
            "sep = ';'",
            "skipRows = 2",
            "pathGlobFilter = '*.csv*'",
            "PARTITIONED BY (day)",
            "LOCATION 'a'");
    assertThat(spec("silver/a")).contains("shop_no BIGINT", "day DATE");
    assertThat(spec("landing/b")).contains("_c0 STRING", "header = false");
    assertThat(spec("landing/c")).contains("a STRING, b STRING", "allowMissingColumns = true");
    project.run("check", "--strict").ok();
    project.run("fmt", "--check").ok();
    imported("a").failed(1, "has landing.a already");
  }

  @Test
  void filesThatWouldNotLoadAreRefusedWithTheFlagThatHelps() throws IOException {
    project
        .write("broken/1.json", "{\"a\": 1}\n{\"a\": \n")
        .write("latin/x.csv", "")
        .write("none/x.bin", "x");
    Files.write(project.folder.resolve("latin/x.csv"), "id,city\n1,Köln\n".getBytes(ISO_8859_1));
    imported("latin").failed(1, "x.csv", "--option encoding=windows-1252");
    imported("latin", "--option=encodin=x").failed(1, "not an option of csv");
    imported("broken").failed(1, "1.json", "it is not JSON");
    imported("none").failed(1, "--option format=csv");
    imported("latin", "--option=encoding=windows-1252").ok();
    assertThat(spec("landing/latin")).contains("encoding = 'windows-1252'");
  }

  @Test
  void aTableThatOnlyFlowsFeedTakesItsColumnsFromThem() throws IOException {
    project.write(
        "p.sql",
        """
    CREATE TABLE main.s.a (id INT);
    CREATE OR REFRESH STREAMING TABLE s.all;
    CREATE FLOW old AS INSERT INTO ONCE s.all BY NAME SELECT 0 AS id;
    CREATE FLOW one AS
    INSERT INTO s.all BY NAME SELECT * FROM STREAM main.s.a;
    CREATE FLOW two AS INSERT INTO s.all BY NAME SELECT -id AS id FROM STREAM(s.a);
    """);
    imported("p.sql").ok();
    assertThat(spec("s/all"))
        .contains(
            "ENTITY s.all AS SELECT * FROM STREAM s.a;",
            "FLOW two INTO s.all AS",
            "FLOW old INTO s.all ONCE");
    project.run("check").ok();
  }

  @Test
  void whatAPipelineLacksIsAskedForAndItsSpecsStillParse() throws IOException {
    project.write(
        "p.sql",
        """
        SET inbox = s3://b/in;
        CREATE STREAMING LIVE TABLE raw AS SELECT * FROM cloud_files("${inbox}/a/*.csv", "csv", map("delimiter", ";", "cloudFiles.useNotifications", "true"));
        CREATE OR REFRESH MATERIALIZED VIEW joined (day COMMENT 'Its day', n) SCHEDULE EVERY 1 HOUR
        AS SELECT extract(day FROM r.at), count(*) FROM LIVE.raw r, ${cat}.ref.shops WHERE LIVE.raw.x = 'a${inbox}' GROUP BY 1;
        CREATE OR REFRESH STREAMING TABLE now;
        APPLY CHANGES INTO LIVE.now FROM STREAM(LIVE.raw) KEYS (id) APPLY AS TRUNCATE WHEN op = 'T' SEQUENCE BY seq COLUMNS * EXCEPT (op);
        CREATE FLOW lost AS INSERT INTO nowhere BY NAME SELECT 1;
        """);
    assertThat(imported("p.sql").ok().err())
        .contains(
            "--files '${inbox}/a/*.csv=FOLDER'",
            "usenotifications",
            "SCHEDULE EVERY 1 HOUR",
            "EXTERNAL `{cat}`.ref.shops",
            "APPLY AS TRUNCATE",
            "no script defines its table",
            "var.inbox = 's3://b/in'");
    assertThat(spec("landing/a"))
        .contains(
            "-- The columns of", "sep = ';'", "pathGlobFilter = '*.csv'", "LOCATION '{inbox}/a'");
    assertThat(spec("imported/joined"))
        .contains(
            "extract(day FROM r.at)",
            "FROM imported.raw r, `{cat}`.ref.shops WHERE raw.x = concat('a', var('inbox'))");
    project.run("fmt", "--check").ok();
    imported("p.sql", "--files=/other=x", "--out=" + project.folder.resolveSibling("again"))
        .failed(2, "no source of the scripts matches");
  }
}
