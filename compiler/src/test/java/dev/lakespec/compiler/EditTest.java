package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.cache.Checksum;
import dev.lakespec.compiler.internal.cache.ProjectCache;
import dev.lakespec.compiler.internal.cache.Summary;
import dev.lakespec.compiler.internal.project.SpecGraphs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which edits are compiled without the rest of the project. */
class EditTest {
  private final Map<String, String> specs =
      new TreeMap<>(
          Map.of(
              "layers.lake",
                  "LAKE a; LAYER r; LAYER s; LAYER t; ENVIRONMENT local; ENVIRONMENT prod (target = 'dlt', catalog = 'main'); ENVIRONMENT jobs (target = 'databricks', catalog = 'second', root = 's3://lake');",
              "in.lake", "ENTITY r.in (id INT, day DATE);",
              "twin.lake", "ENTITY t.in (id INT, day DATE);",
              "view.lake", "VIEW s.recent AS SELECT id, day FROM r.in WHERE id > 1;",
              "daily.lake",
                  "ENTITY s.daily (CONSTRAINT few EXPECT (n < 10)) AS SELECT day, count(*) AS n FROM s.recent GROUP BY day;",
              "checks.lake", "ASSERTION some CHECK ((SELECT count(*) FROM s.daily) > 0);",
              "other.lake",
                  "ENTITY s.other AS SELECT id FROM STREAM t.in; ASSERTION all_there CHECK ((SELECT count(*) FROM s.other) > 0);"));

  @BeforeEach
  void addSpecsThatMeetOnlyIndirectly() {
    specs.putAll(
        Map.of(
            "source.lake", "ENTITY r.source (who STRUCT<id: INT, shop: INT>, k INT);",
            "labelled.lake",
                "ENTITY s.labelled (id INT SUBJECT customer) AS SELECT who.id AS id FROM r.source;",
            "sibling.lake",
                "ENTITY s.sibling TBLPROPERTIES ('delta.dataSkippingStatsColumns' = 'k') AS SELECT who.id AS id, who.shop AS code, k FROM r.source;",
            "renamed.lake", "ENTITY s.renamed (id INT) RENAMED FROM s.old;",
            "shown.lake", "VIEW s.shown AS SELECT id FROM t.e9 WHERE id > 3;",
            "private.lake", "PRIVATE VIEW s.hidden AS SELECT id FROM s.shown;",
            "through.lake", "ASSERTION through CHECK ((SELECT count(*) FROM s.hidden) > 0);"));
  }

  private static SortedMap<String, byte[]> bytesOf(Map<String, String> texts) {
    SortedMap<String, byte[]> bytes = new TreeMap<>();
    texts.forEach((path, text) -> bytes.put(path, text.getBytes(UTF_8)));
    IntStream.range(0, 40)
        .forEach(at -> bytes.put(at + ".lake", ("ENTITY t.e" + at + " (id INT);").getBytes(UTF_8)));
    return bytes;
  }

  private static Compilation compiled(SortedMap<String, byte[]> specs) {
    try {
      return Workspace.inMemory(specs).compile();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      view.lake   | id > 1          | id > 2                                        | true
      view.lake   | VIEW            | /* moved */ VIEW                              | true
      daily.lake  | n < 10          | n < 20                                        | true
      daily.lake  | GROUP BY day    | GROUP BY day, day                             | true
      checks.lake | > 0             | > 5                                           | false
      view.lake   | id > 1          | id > 1 AND day < current_date()               | true
      other.lake  | STREAM t.in     | STREAM t.in WHERE id > 0                      | true
      view.lake   | id, day         | id, day, 1 AS more                            | false
      view.lake   | id > 1          | idd > 1                                       | false
      view.lake   | r.in            | `in`                                          | false
      view.lake   | r.in            | t.in                                          | false
      daily.lake  | ) AS SELECT     | ) LOCATION 'elsewhere' AS SELECT              | false
      daily.lake  | ) AS SELECT     | ) REFRESH BY (day) AS SELECT                  | false
      checks.lake | some            | all_there                                     | false
      in.lake     | ENTITY          | MACRO one() AS 1; ENTITY                      | false
      sibling.lake | r.source;      | r.source WHERE k > 0;                         | true
      sibling.lake | 'k'            | 'id'                                          | false
      sibling.lake | who.shop       | who.id                                        | false
      labelled.lake | who.id        | who.shop                                      | false
      in.lake     | DATE)           | DATE) RENAMED FROM s.old                      | false
      shown.lake  | id > 3          | id > 4                                        | true
      layers.lake | LAYER t         | LAYER  t                                      | false
      """)
  void aPartIsCompiledOnlyIfItGivesWhatTheWholeWould(
      String path, String from, String to, boolean isQuick) {
    SortedMap<String, byte[]> earlier = bytesOf(specs);
    Compilation before = compiled(earlier);
    assertThat(before.problems()).noneMatch(Compilation.Problem::error);
    Map<String, Long> checksums = new HashMap<>();
    before.files().forEach((name, text) -> checksums.put(name, Checksum.of(text.getBytes(UTF_8))));
    assertThat(specs.get(path)).contains(from);
    specs.put(path, specs.get(path).replace(from, to));

    Optional<Edit> edit =
        Edit.since(
                new ProjectCache.Outcome(
                    earlier,
                    new Summary(before.result(), checksums),
                    SpecGraphs.of(before.syntax(), before.model(), earlier.keySet())),
                bytesOf(specs),
                part -> {
                  assertThat(part).doesNotContainKey("0.lake");
                  return compiled(part);
                },
                name -> Optional.of(before.files().get(name)))
            .filter(found -> found.outcome().summary().files() != null);

    assertThat(edit.isPresent()).isEqualTo(isQuick);
    if (isQuick) {
      Compilation whole = compiled(bytesOf(specs));
      Map<String, String> files = before.files();
      files.putAll(edit.get().rewritten());
      assertThat(files).isEqualTo(whole.files());
      DiagnosticPrinter printer = new DiagnosticPrinter(false);
      assertThat(printer.print(edit.get().outcome().summary().result().diagnostics()))
          .isEqualTo(printer.print(whole.diagnostics()));
    }
  }
}
