package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Engine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A project in a temporary folder, driven through the command line in this process. */
public final class TestProject {
  public static final Path SAMPLES = Path.of("../samples");

  public final Path folder;
  private final Engine.Starter starter;

  public record Result(int status, String out, String err) {
    public Result ok() {
      assertThat(status).as(out + err).isZero();
      return this;
    }

    /** Asserts the status, and that standard error tells of it with no stack trace. */
    public Result failed(int expected, String... said) {
      assertThat(status).as(out + err).isEqualTo(expected);
      assertThat(err).contains(said).doesNotContain("\tat ", "Exception");
      return this;
    }

    public JsonNode json() {
      return Json.read(out).orElseThrow(() -> new AssertionError(out + err));
    }
  }

  /** The same project, on another engine. */
  public TestProject with(Engine.Starter other) throws IOException {
    return new TestProject(folder.getParent(), other);
  }

  private TestProject(Path parent, Engine.Starter starter) throws IOException {
    this.folder = Files.createDirectories(parent.resolve("my lake's [湖]")).toRealPath();
    this.starter = starter;
  }

  /** One whose commands may start no engine. */
  public static TestProject offline(Path parent) throws IOException {
    return new TestProject(
        parent,
        (project, environment) -> {
          throw new AssertionError("an engine was started");
        });
  }

  public TestProject spec(String text) throws IOException {
    return write("lake.lake", text);
  }

  public TestProject write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text);
    return this;
  }

  /** Copies a sample's own files. */
  public TestProject copy(String sample) throws IOException {
    try (Stream<Path> files = Files.walk(SAMPLES.resolve(sample))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String path = SAMPLES.resolve(sample).relativize(file).toString();
        if (!path.startsWith(".lakespec")) {
          write(path, Files.readString(file));
        }
      }
    }
    return this;
  }

  public void delete(String path) throws IOException {
    org.apache.commons.io.FileUtils.forceDelete(folder.resolve(path).toFile());
  }

  public Result run(String command, String... arguments) {
    return runWithInput("", command, arguments);
  }

  public Result runWithInput(String input, String command, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            false,
            false,
            true);
    int status =
        new Main(terminal, starter)
            .run(
                Stream.concat(Stream.of(command, "-p", folder.toString()), Stream.of(arguments))
                    .toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Writes a file that was last modified at the given time. */
  public TestProject write(String path, String text, String modified) throws IOException {
    Files.setLastModifiedTime(
        write(path, text).folder.resolve(path), FileTime.from(Instant.parse(modified)));
    return this;
  }

  public void sql(String... statements) {
    run("sql", statements).ok();
  }

  /** A query's rows, as lines of CSV without the header. */
  public List<String> rows(String query) {
    return run("sql", "--format", "csv", query).ok().out().lines().skip(1).toList();
  }

  /** A query's rows as JSON objects, in single quotes. */
  public List<String> json(String query) {
    return run("sql", "--format=json", query).ok().out().replace('"', '\'').lines().toList();
  }

  public void assertNothingToPlan() {
    assertThat(run("plan", "--exit-code").ok().out()).isEqualTo("No changes.\n");
  }
}
