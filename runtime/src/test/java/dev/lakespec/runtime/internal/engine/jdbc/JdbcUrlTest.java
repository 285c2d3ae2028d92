package dev.lakespec.runtime.internal.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.compiler.internal.target.databricks.ShownTable;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.types.Column;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JdbcUrlTest {
  @Test
  void aServerThatSaysNothingIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      JdbcUrl url =
          new JdbcUrl("URL", Map.of("URL", "jdbc:hive2://127.0.0.1:" + silent.getLocalPort()));
      assertThatThrownBy(() -> url.connect(Duration.ofSeconds(1)))
          .hasMessage("the engine at URL did not answer within 1 second");
    }
  }

  @Test
  void whatADriverSaysLosesTheUrlAndItsSecrets() {
    String text = "jdbc:databricks://me:first@host:443;httpPath=/sql;PWD=second;OAuth2Secret=third";
    assertThat(
            new JdbcUrl("URL", Map.of("URL", text))
                .scrubbed("at " + text + " first, second and third are wrong for /sql"))
        .isEqualTo("at $URL ***, *** and *** are wrong for /sql");
  }

  /** The statement is written as Databricks' documentation shows it. No workspace gave it. */
  @Test
  void aTableIsReadFromItsCreateStatement() {
    Table table =
        ShownTable.parse(
            """
        CREATE TABLE main.r.t (
          id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 1),
          name STRING COMMENT 'In full',
          CONSTRAINT `t_pk` PRIMARY KEY (`id`))
        USING delta
        CLUSTER BY (id)
        TBLPROPERTIES ('delta.constraints.named' = 'name <> \\'\\'', 'lakespec.lake' = 'l')""");
    assertThat(table.columns())
        .extracting(Column::sql)
        .containsExactly(
            "id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY", "name STRING COMMENT 'In full'");
    assertThat(table.checks()).isEqualTo(Map.of("named", "name <> ''"));
    assertThat(table.properties()).isEqualTo(Map.of("lakespec.lake", "l"));
  }
}
