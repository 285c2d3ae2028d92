package dev.lakespec.runtime.internal.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
}
