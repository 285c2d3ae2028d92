package dev.lakespec.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.format.Formatter;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatterTest {
  private static Optional<String> format(String text) {
    return Formatter.format(new SourceFile("a.lake", text), new Report());
  }

  @Test
  void theLayout() {
    assertThat(
            format(
                """
        -- About the file.


        lake shop;;import std . caf ;layer  r reads(r,)grant select,use schema , to 'a' 'b';
        macro net( a,b ) as(a /b);external function f . g(int,array < int >)returns decimal( 9,2 );
        entity r.t ( -- the key
        id bigint generated always as identity(start with - 1 increment by 2)
          , `long name` struct<a int not null,b:string> default null -- why

          /* own line */
          ,constraint c expect(id>0
              and id<9)on violation drop row
          -- last
        ) tblproperties(delta . appendOnly=true) cluster by(id) as select 1 id, -- one
             2 from x -- end
        ;view r.v as select 1 -- last, with no end"""))
        .contains(
            """
        -- About the file.

        LAKE shop;
        IMPORT std.caf;
        LAYER r READS (r) GRANT SELECT, USE SCHEMA TO 'a' 'b';
        MACRO net(a, b) AS (a /b);
        EXTERNAL FUNCTION f.g(INT, ARRAY<INT>) RETURNS DECIMAL(9, 2);

        ENTITY r.t ( -- the key
          id          BIGINT GENERATED ALWAYS AS IDENTITY (START WITH -1 INCREMENT BY 2),
          `long name` STRUCT<a: INT NOT NULL, b: STRING> DEFAULT null, -- why

          /* own line */
          CONSTRAINT c EXPECT (
            id>0
            and id<9
          ) ON VIOLATION DROP ROW,
          -- last
        )
          TBLPROPERTIES (delta.appendOnly = true)
          CLUSTER BY (id)
        AS
        select 1 id, -- one
        2 from x -- end
        ;

        VIEW r.v AS select 1 -- last, with no end
        ;
        """);
  }

  /**
   * Every spec of the golden cases, as it is and with seeded spaces and comments between its
   * tokens.
   */
  @Test
  void itIsStableAndKeepsCommentsAndMeaning() throws IOException {
    Random random = new Random(7);
    List<String> gaps =
        List.of(" ", "\n", "\n\n\t", " -- note\n", "\n  -- line\n", " /* a\n b */ ", "/* c */");
    int compared = 0;
    try (Stream<Path> files = Files.walk(GoldenCasesTest.CASES)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".lake")).sorted().toList()) {
        String original = Files.readString(file);
        if (format(original).isEmpty()) {
          continue;
        }
        assertThat(Specs.check(format(original).orElseThrow()).files())
            .as(file.toString())
            .isEqualTo(Specs.check(original).files());
        for (int round = 0; round < 5; round++) {
          String text =
              SqlScanner.tokens(original).all().stream()
                  .map(
                      token ->
                          token.text()
                              + (!token.isLineComment()
                                      && token.text().matches("[\\s(),;]+")
                                      && random.nextInt(6) == 0
                                  ? gaps.get(random.nextInt(gaps.size()))
                                  : ""))
                  .collect(joining());
          String once = format(text).orElseThrow();
          assertThat(format(once)).as(text).contains(once);
          assertThat(commentsIn(once)).isEqualTo(commentsIn(text));
          if (round == 0) {
            assertThat(meaningOf(once)).as(text).isEqualTo(meaningOf(text));
          }
          compared++;
        }
      }
    }
    assertThat(compared).isGreaterThan(150);
  }

  private static List<String> commentsIn(String text) {
    return SqlScanner.tokens(text).all().stream()
        .filter(token -> token.kind() == Token.Kind.COMMENT)
        .map(Token::text)
        .toList();
  }

  private static List<Object> meaningOf(String text) {
    Compilation project = Specs.check(text);
    return List.of(
        project.diagnostics().stream().map(Diagnostic::code).toList(),
        project.files().entrySet().stream()
            .filter(file -> file.getKey().endsWith(".sql"))
            .map(file -> NormalSql.of(file.getValue()))
            .toList());
  }
}
