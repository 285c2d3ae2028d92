package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.files.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** File sets on real Spark. How one text file is read is tested without it. */
class FileSetIT {
  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  private void save(String format, String path, String query) {
    SharedSpark.session()
        .sql(query)
        .write()
        .mode("append")
        .format(format)
        .save(project.folder.resolve(path).toString());
  }

  @Test
  void everyFormatLoadsWithItsFoldersAndHiddenColumns() throws IOException {
    StringBuilder spec = new StringBuilder("LAYER f FILES; LAYER r;\n");
    List<String> reads = new ArrayList<>();
    for (String format : FileOptions.FORMATS) {
      if (format.equals("csv")) {
        project.write("csv/2024/m03/a.csv", "V\n00123\n");
      } else {
        save(format, format + "/2024/m03", "SELECT '00123' AS V");
      }
      spec.append(
          "ENTITY f.@ (year INT, v STRING, month STRING) FORMAT @ PARTITIONED BY PATTERN '{year}/m{month}' LOCATION '@';\n"
              .replace("@", format));
      reads.add("SELECT *, _metadata AS file, _rescued_data FROM STREAM f." + format);
    }
    project.spec(spec + "ENTITY r.t AS " + String.join(" UNION ALL ", reads)).run("up").ok();
    assertThat(project.rows("SELECT * EXCEPT (file), file.file_size > 0 FROM r.t"))
        .isEqualTo(Collections.nCopies(6, "2024,00123,03,,true"));
  }

  @Test
  void aFileWithASchemaIsHeldToTheColumnsToo() throws IOException {
    save("parquet", "p", "SELECT 1 AS id, 2 AS extra");
    save("avro", "a", "SELECT 1 AS other");
    save("orc", "o", "SELECT 'one' AS id");
    project
        .write(
            "j/1.json", "{\"id\": 1, \"tags\": [\"x\"], \"doc\": {\"n\": 1.5}, \"pet\": \"cat\"}")
        .spec(
            """
        LAYER f FILES; LAYER r;
        ENTITY f.p (id INT) FORMAT parquet LOCATION 'p';
        ENTITY f.a (id INT) FORMAT avro LOCATION 'a';
        ENTITY f.o (id INT) FORMAT orc LOCATION 'o';
        ENTITY f.j (id INT, tags ARRAY<STRING>, doc VARIANT) FORMAT json LOCATION 'j';
        ENTITY r.a AS SELECT count(*) AS n FROM f.a;
        ENTITY r.o AS SELECT * FROM STREAM f.o;
        ENTITY r.one_rescued AS SELECT j.id, j._rescued_data FROM f.j JOIN f.p ON p.id = j.id;
        ENTITY r.both_rescued AS SELECT j.*, j._rescued_data AS of_j, p._rescued_data AS of_p FROM f.j JOIN f.p ON p.id = j.id;
        """)
        .run("up")
        .failed(
            1,
            "r.a: cannot read a/part-",
            "lacks `id`",
            "r.o: cannot read o/part-",
            "`id` is STRING",
            "r.one_rescued: cannot read p/part-",
            "`extra`");
    assertThat(
            project.rows(
                "SELECT tags[0], doc:n::string, get_json_object(of_j, '$.pet'), of_p LIKE '%extra%' FROM r.both_rescued"))
        .containsExactly("x,1.5,cat,true");
  }

  @Test
  void eachNewFileIsCopiedOnceIntoTheFolderOfItsDay() throws IOException {
    project.spec(
        """
        IMPORT std.caf;
        SOURCE erp TYPE transactional;
        ENTITY ingest.t (id INT, shop STRING) SOURCE erp FORMAT csv OPTIONS (sep = ';', pathGlobFilter = '{day,old*}.csv') PARTITIONED BY PATTERN '{shop}' LOCATION 'inbox';
        ENTITY landing.t COPY FROM ingest.t;
        ENTITY raw.t AS SELECT *, ingest_date() AS day, ingest_year() * 100 + ingest_month() AS month, hour(ingest_timestamp()) AS hour FROM STREAM landing.t;
        """);
    assertThat(project.run("up").ok().err())
        .contains("ingest.t has no files: inbox does not exist");
    project
        .write("inbox/a/day.csv", "id\n1\n", "2024-03-01T10:00:00Z")
        .write("inbox/a/_partial.csv", "id\n9\n")
        .write("inbox/notes.md", "no");
    assertThat(project.run("run").ok().err()).contains("copied 1 file from ingest.t");
    assertThat(
            project.folder.resolve(
                ".lakespec/local/data/landing/transactional/erp/t/0/delta/hive/ingest_date=2024-03-01/a/day.csv"))
        .hasContent("id\n1\n");

    // Delivered again under its name, on the same day; and a file that is months older.
    project
        .write("inbox/a/day.csv", "id\n2\n", "2024-03-01T11:00:00Z")
        .write("inbox/b/old 00:00.csv", "id\n3\n", "2023-07-01T00:00:00Z")
        .run("run", "+raw.t")
        .ok();
    project
        .write("inbox/a/day.csv", "id\n2\n", "2024-04-01T00:00:00Z")
        .delete(".lakespec/local/data/_lakespec/copied");
    assertThat(project.run("run").ok().err())
        .contains("list of copied files", "was missing")
        .doesNotContain("copied 1");
    assertThat(project.rows("SELECT * FROM raw.t"))
        .containsExactlyInAnyOrder(
            "1,a,2024-03-01,202403,10", "2,a,2024-03-01,202403,11", "3,b,2023-07-01,202307,0");

    project
        .spec(
            Files.readString(project.folder.resolve("lake.lake"))
                .replace("COPY FROM", "LOCATION 'moved' COPY FROM"))
        .run("up")
        .failed(1, "has moved", "copied 2 files", "--full-refresh");
  }
}
