package dev.lakespec.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.lsp.assist.QuickFixes;
import dev.lakespec.lsp.names.Edit;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuickFixesTest {
  private static final String TABLES =
      "LAYER a; LAYER files FILES; ENTITY a.orders (id INT, amount INT, at TIMESTAMP, home STRUCT<city: STRING>);";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ENTITY a.t AS SELECT o.amuont FROM a.orders o;              | ENTITY a.t AS SELECT o.amount FROM a.orders o;
      ENTITY a.t AS SELECT home.citi FROM a.orders;               | ENTITY a.t AS SELECT home.city FROM a.orders;
      ENTITY a.t AS SELECT id FROM a.ordres;                      | ENTITY a.t AS SELECT id FROM a.orders;
      ENTITY a.t AS SELECT uper('a') AS u;                        | ENTITY a.t AS SELECT upper('a') AS u;
      ENTITY a.t (id INT) ENTITY a.u (id INT);                    | ENTITY a.t (id INT); ENTITY a.u (id INT);
      ENTITY a.t (id STIRNG);                                     | ENTITY a.t (id STRING);
      ENTITY a.t (id INT) CLUSTR BY (id);                         | ENTITY a.t (id INT) CLUSTER BY (id);
      ENTITY a.t (id INT) COMMENT 'a' COMMENT 'b';                | ENTITY a.t (id INT) COMMENT 'a';
      ENTITY files.t (id INT) FORMAT cvs LOCATION 'in';           | ENTITY files.t (id INT) FORMAT csv LOCATION 'in';
      ENTITY silver.t (id INT);                                   | LAYER silver;⏎⏎ENTITY silver.t (id INT);
      ENTITY a.t PARTITIONED BY (at) AS SELECT * FROM a.orders;   | -- lakespec: allow LS0510⏎ENTITY a.t PARTITIONED BY (at) AS SELECT * FROM a.orders;
      ENTITY a.t AS SELECT nothing_like_it FROM a.orders WHERE;   |
      """)
  void aHintBecomesAnEdit(String wrong, String right) throws IOException {
    Edited project = Edited.of(TABLES, wrong);
    Compilation checked = project.names.project();

    assertThat(new QuickFixes(project.workspace, checked).of(checked.diagnostics().get(0)))
        .as(checked.diagnostics().toString())
        .extracting(fix -> Edit.applied(List.of(fix.edit())).get("1.lake").replace("\n", "⏎"))
        .isEqualTo(right == null ? List.of() : List.of(right));
  }
}
