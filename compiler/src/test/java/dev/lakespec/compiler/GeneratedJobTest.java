package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.program.stored.JobReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedJobTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"shop", "cdc", "privacy", "warehouse", "clicks", "tpch", "migration/after"})
  void aSamplesFilesGiveTheJobThatRunExecutes(String sample) throws IOException {
    Compilation project = Compilation.of(Path.of("../samples", sample));
    assertThat(project.environments())
        .isNotEmpty()
        .allSatisfy(
            name -> RoundTrips.assertFilesGiveTheJob(project.deployment(name).orElseThrow()));
  }

  private static final String SPEC =
      """
  LAKE l;
  ENVIRONMENT job (connection = 'URL', root = 's3://b/it''s');
  LAYER f FILES PATH '{entity}'; LAYER r;
  ENTITY f.in (id INT, `what?; 'x'` STRING, y INT) FORMAT csv OPTIONS (sep = '\\\\', nullValue = '$', pathGlobFilter = '*.csv')
    PARTITIONED BY PATTERN 'y{y}' LOCATION 'in';
  ENTITY f.flat (id INT) FORMAT csv OPTIONS (recursiveFileLookup = false, pathGlobFilter = 'a*') LOCATION 'flat';
  ENTITY f.copy COPY FROM f.flat;
  ENTITY r.t (CONSTRAINT c EXPECT (id > 0) ON VIOLATION FAIL UPDATE, UNIQUE (id)) MERGE BY (id)
    AS -- lakespec: write once
    SELECT id, _metadata.file_name FROM STREAM f.in WHERE id IN (SELECT id FROM f.copy) -- the end
  ;
  -- A note.
  ASSERTION some CHECK ((SELECT count(*) FROM f.in) > 0);
  """;

  @Test
  void theAuthorsTextStaysText() {
    RoundTrips.assertFilesGiveTheJob(Specs.deployed(SPEC));
  }

  @Test
  void theRunnerObeysTheLinesThatWereReviewed() {
    Map<String, String> files = new HashMap<>(Specs.deployed(SPEC).files());
    files.compute(
        "load/r/t.sql", (path, text) -> text.replace("'header' = 'true'", "'header' = 'false'"));
    assertThat(JobReader.read("generated", files::get).job().flows())
        .filteredOn(flow -> flow.load() != null)
        .flatExtracting(flow -> flow.load().files())
        .extracting(set -> set.options().get("header"))
        .containsOnly("false");

    files.compute("load/r/t.sql", (path, text) -> text.replace("-- lakespec: count", ""));
    assertThatThrownBy(() -> JobReader.read("generated", files::get))
        .hasMessageContaining("generated is damaged");
  }
}
