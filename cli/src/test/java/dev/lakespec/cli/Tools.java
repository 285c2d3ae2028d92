package dev.lakespec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.text.Lists;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The programs that some tests need. Outside CI, a test is skipped without its own. */
public final class Tools {
  private Tools() {}

  public static Path require(String what, Optional<Path> found) {
    org.junit.jupiter.api.Assumptions.assumeTrue(
        found.isPresent() || System.getenv("CI") != null, what + " is missing");
    return found.orElseThrow(() -> new AssertionError(what + " is missing"));
  }

  public static Path onPath(String program) {
    return require(
        program,
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(folder -> Path.of(folder, program))
            .filter(Files::isExecutable)
            .findFirst());
  }

  /** Runs a program to its end. {@code scratch} takes what it prints. */
  public static TestProject.Result run(ProcessBuilder program, Path scratch) throws Exception {
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    int status = statusOf(program.redirectOutput(out.toFile()).redirectError(err.toFile()));
    return new TestProject.Result(status, Files.readString(out), Files.readString(err));
  }

  static void git(Path folder, String... arguments) throws Exception {
    ProcessBuilder git =
        new ProcessBuilder(
            Lists.concat(
                List.of(
                    "git",
                    "-c",
                    "user.name=test",
                    "-c",
                    "user.email=test@example.com",
                    "-c",
                    "commit.gpgsign=false"),
                List.of(arguments)));
    assertThat(statusOf(git.directory(folder.toFile()))).isZero();
  }

  private static int statusOf(ProcessBuilder program) throws Exception {
    Process process = program.start();
    try {
      assertThat(process.waitFor(15, TimeUnit.MINUTES))
          .as("%s ends in time", program.command())
          .isTrue();
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }
}
