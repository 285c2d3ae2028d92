package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CONFORM converts exactly, or not at all. */
class ConformIT {
  /**
   * Each line is a column's type, and then what the query gives with what it becomes; `!` is a
   * violation.
   */
  private static final String CASES =
      """
      INT | ' 007 ' > 7 | '1.999' > ! | '3000000000' > ! | '1,000' > ! | '' > NULL | '  ' > NULL
      DECIMAL(4, 2) | '1.5' > 1.50 | '1.2500' > 1.25 | '1.999' > ! | '100' > ! | '8,90' > ! | '1999e-3' > !
      DOUBLE | '1e3' > 1000.0 | '1d' > ! | 'NaN' > ! | '1e999' > !
      BOOLEAN | 'Yes' > true | '0' > false | 'maybe' > !
      DATE | '2024-02-29' > 2024-02-29 | '2024-02-30' > ! | '03/04/2024' > ! | '2024' > ! | '2024-01-02 10:00' > ! | '2024-01-02 junk' > !
      DATE FORMAT 'dd/MM/yyyy' | ' 03/04/2024' > 2024-04-03 | '30/02/2024' > ! | '2024-04-03' > ! | '3/4/24' > !
      TIMESTAMP | '2024-01-02T09:00:00+09:00' > 2024-01-02 00:00:00 | '10:00' > ! | '2024' > !
      TIMESTAMP_NTZ | '2024-01-02 09:00' > 2024-01-02 09:00:00 | '2024-01-02T09:00:00+09:00' > !
      TIMESTAMP FORMAT 'd MMM yyyy h:mm a' | '2 Jan 2024 1:05 PM' > 2024-01-02 13:05:00
      INT FORMAT 'S9,999.99' | '-1,234.00' > -1234 | '1.50' > ! | 'x' > !
      VARCHAR(3) | '007' > 007 | '0012' > !
      TINYINT | 127L > 127 | 128L > !
      INT | 2.0D > 2 | 1.999D > ! | double('NaN') > !
      DECIMAL(3, 1) | 1.50 > 1.5 | 1.55 > !
      FLOAT | 9 > 9.0 | 16777217 > !
      FLOAT | 0.1D > 0.1 | 0.123456789012D > !
      DATE | TIMESTAMP '2024-01-02' > 2024-01-02 | TIMESTAMP '2024-01-02 00:00:01' > !
      ARRAY<INT> | array('1', '') > [1, null] | array('1', 'x') > !
      MAP<STRING, INT> | map('k', 1L) > {k -> 1} | map('k', 3000000000) > !
      STRUCT<a: INT, b: STRING> | named_struct('b', '00', 'a', '1') > {1, 00} | named_struct('b', '', 'a', 'x') > !
      """;

  @Test
  void eachValueConvertsOrViolates(@TempDir Path folder) throws IOException {
    List<String> columns = new ArrayList<>();
    List<String> given = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (String line : CASES.lines().toList()) {
      String[] parts = line.split(" \\| ", -1);
      String column = "c" + columns.size();
      columns.add(column + " " + parts[0]);
      StringBuilder value = new StringBuilder("CASE id");
      for (String each : Arrays.asList(parts).subList(1, parts.length)) {
        String[] sides = each.split(" > ", 2);
        value.append(" WHEN ").append(expected.size()).append(" THEN ").append(sides[0]);
        expected.add(
            "{'id':"
                + expected.size()
                + ",'found':'"
                + (sides[1].equals("!") ? column + "_converts" : sides[1].replace("NULL", ""))
                + "'}");
      }
      given.add(value + " END AS " + column);
    }
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                "LAYER r; ENTITY r.t (id BIGINT, "
                    + String.join(", ", columns)
                    + ") CONFORM ON VIOLATION QUARANTINE AS SELECT id, "
                    + String.join(", ", given)
                    + " FROM range("
                    + expected.size()
                    + ")");
    project.run("up").ok();
    String values =
        IntStream.range(0, columns.size())
            .mapToObj(at -> "string(c" + at + ")")
            .collect(joining(", "));
    assertThat(
            project.json(
                "SELECT id, concat_ws('', "
                    + values
                    + ") AS found FROM r.t UNION ALL SELECT id, concat_ws(' ', _violations) FROM r.t_error ORDER BY id"))
        .containsExactlyElementsOf(expected);
  }

  @Test
  void textStaysTextInEveryLayerAndInQuarantine(@TempDir Path folder) throws IOException {
    String spec =
        """
        LAYER f FILES; LAYER r;
        ENTITY f.in (code STRING, n STRING) FORMAT csv LOCATION 'in';
        ENTITY r.raw AS SELECT * FROM STREAM f.in;
        ENTITY r.t (code STRING, n INT NOT NULL) CONFORM AS SELECT * FROM STREAM raw;
        ENTITY r.nested (s STRUCT<n: STRING NOT NULL>) CONFORM ON VIOLATION DROP ROW AS SELECT struct(nullif(n, ' ') AS n) AS s FROM raw;
        """;
    TestProject project =
        SharedSpark.project(folder)
            .spec(spec)
            .write("in/1.csv", "code,n\n00123,001\n00124,1.999\n")
            .write("in/2.csv", "N , Code\r\n ,00125\r\n");
    project.run("up").failed(1, "`n_converts` is violated by 1 row", "00124", "1.999");
    assertThat(project.rows("SELECT * FROM r.t")).isEmpty();
    assertThat(project.rows("SELECT s.n FROM r.nested")).containsExactlyInAnyOrder("001", "1.999");

    project.spec(spec.replace("CONFORM AS", "CONFORM ON VIOLATION QUARANTINE AS")).run("up").ok();
    assertThat(project.rows("SELECT code FROM r.raw"))
        .containsExactlyInAnyOrder("00123", "00124", "00125");
    assertThat(project.rows("SELECT * FROM r.t")).containsExactly("00123,1");
    assertThat(project.rows("SELECT code, trim(n), concat_ws(' ', _violations) FROM r.t_error"))
        .containsExactlyInAnyOrder("00124,1.999,n_converts", "00125,\"\",n_not_null");
  }
}
