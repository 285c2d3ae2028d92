package dev.lakespec.cli;

import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.program.text.Resources;
import dev.lakespec.runtime.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Compiles a small project in a temporary folder, so that Java can list the classes which belong in
 * the compiler's class archive.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    System.setProperty("picocli.disable.closures", "true");
    Path folder = Files.createTempDirectory("lakespec");
    try {
      Main main = new Main(Terminal.ofProcess(), Engines::start);
      Predicate<String> succeeds =
          command -> main.run(command, "-p", folder.toString()) == ExitStatus.DONE;
      boolean done = Stream.of("init", "check", "compile", "compile").allMatch(succeeds);
      Files.writeString(
          folder.resolve("more.lake"),
          Resources.text(Rehearsal.class, "rehearsal.lake").orElseThrow());
      done &= Stream.of("compile", "fmt").allMatch(succeeds);
      // Among enough other specs, an edit is compiled on its own.
      for (int number = 0; number < 30; number++) {
        Files.writeString(
            folder.resolve(number + ".lake"), "ENTITY gold.e" + number + " AS SELECT 1 AS n;");
      }
      done &= succeeds.test("compile");
      Files.writeString(folder.resolve("0.lake"), "ENTITY gold.e0 AS SELECT 2 AS n;");
      if (!done || !succeeds.test("compile")) {
        throw new IllegalStateException("the rehearsal failed");
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }
}
