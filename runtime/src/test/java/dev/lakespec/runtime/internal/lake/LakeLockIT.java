package dev.lakespec.runtime.internal.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeLockIT {
  /** Holds the lock until it is killed, or its input ends. */
  static final class Holder {
    public static void main(String[] arguments) throws IOException {
      try (LakeLock lock = LakeLock.take(Path.of(arguments[0]), "lakespec apply")) {
        System.out.println("held by " + lock.getClass().getSimpleName());
        System.in.readAllBytes();
      }
    }

    private Holder() {}
  }

  @Test
  void aSecondProcessIsToldWhoHoldsTheLockUntilThatOneDies(@TempDir Path folder) throws Exception {
    Process holder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                folder.toString())
            .start();
    try {
      assertThat(holder.inputReader(UTF_8).readLine()).startsWith("held");
      assertThatThrownBy(() -> LakeLock.take(folder, "lakespec run"))
          .isInstanceOf(LakeFailure.class)
          .hasMessageContaining("process " + holder.pid() + " (lakespec apply");
    } finally {
      assertThat(holder.destroyForcibly().waitFor(1, TimeUnit.MINUTES)).isTrue();
    }
    LakeLock lock = LakeLock.take(folder, "lakespec run");
    assertThatThrownBy(() -> LakeLock.take(folder, "again")).hasMessageContaining("this process");
    lock.close();
    assertThat(folder.resolve("lock")).content().contains("lakespec run");
  }
}
