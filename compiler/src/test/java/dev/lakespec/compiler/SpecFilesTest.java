package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.program.types.Column;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecFilesTest {
  private static final List<String> STATEMENTS =
      List.of(
          "LAYER r;",
          "-- 注文\nENTITY r.a (x INT COMMENT 'two\nlines');",
          "ENTITY r.b AS\n  SELECT x\n  FROM a;",
          "VIEW r.c AS SELECT * FROM b;");
  private static final String SPEC = String.join("\n", STATEMENTS);

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aByteOrderMarkAndLineEndingsChangeNothing(String ending) {
    assertThat(Specs.valid("\uFEFF" + SPEC.replace("\n", ending)).files())
        .isEqualTo(Specs.valid(SPEC).files());
  }

  @Test
  void theOrderOfFilesAndStatementsChangesNothing() {
    Map<String, byte[]> files = new HashMap<>();
    IntStream.range(0, STATEMENTS.size())
        .forEach(
            at ->
                files.put((9 - at) + ".lake", STATEMENTS.get(at).replace(";", "").getBytes(UTF_8)));
    assertThat(Specs.check(files).files()).isEqualTo(Specs.valid(SPEC).files());
  }

  @ParameterizedTest
  @CsvSource({"UTF-16, 1", "UTF-16LE, 1", "Shift_JIS, 2"})
  void anotherEncodingIsReportedAlone(String encoding, int line) {
    Compilation project =
        Specs.check(
            Map.of(
                "a.lake",
                SPEC.getBytes(Charset.forName(encoding)),
                "b.lake",
                "VIEW r.d AS SELECT * FROM a".getBytes(UTF_8)));
    assertThat(project.diagnostics())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo(Code.ENCODING);
              assertThat(problem.span().line()).isEqualTo(line);
            });
  }

  @Test
  void hiddenAndGeneratedFoldersHoldNoSpecs(@TempDir Path folder) throws IOException {
    for (String path :
        List.of("deep/er/a.lake", ".hidden/b.lake", "generated/c.lake", "d.lake.bak")) {
      Files.createDirectories(folder.resolve(path).getParent());
      Files.writeString(folder.resolve(path), path.startsWith("deep") ? SPEC : "nonsense");
    }
    Compilation compilation = Compilation.of(folder);
    assertThat(compilation.problems()).isEmpty();
    assertThat(compilation.files()).containsKey("local/load/r/b.sql");
  }

  @Test
  void noKeywordIsReserved() {
    List<String> keywords =
        IntStream.range(1, dev.lakespec.grammar.LakeLexer.LEFT_PAREN)
            .mapToObj(dev.lakespec.grammar.LakeLexer.VOCABULARY::getSymbolicName)
            .toList();
    Compilation project =
        Specs.valid(
            keywords.stream()
                .collect(
                    joining(" INT DEFAULT 1, ", "LAYER layer; ENTITY layer.entity (", " INT)")));
    assertThat(Column.names(Specs.entity(project, "layer", "entity").columns()))
        .isEqualTo(keywords);
  }

  @Test
  void aDefaultEndsAtTheNextOption() {
    Compilation project =
        Specs.valid(
            "LAYER r; ENTITY r.t (a BOOLEAN DEFAULT 1 IS NOT NULL NOT NULL COMMENT 'x', b STRING DEFAULT mask('a,b') COMMENT 'y')");
    assertThat(Specs.entity(project, "r", "t").columns())
        .extracting(Column::sql)
        .containsExactly(
            "a BOOLEAN NOT NULL DEFAULT 1 IS NOT NULL COMMENT 'x'",
            "b STRING DEFAULT mask('a,b') COMMENT 'y'");
  }
}
