package dev.lakespec.runtime;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.program.testing.TestSuite;
import dev.lakespec.runtime.internal.engine.spark.sandbox.SparkSandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs unit tests on tables in memory. It opens no lake, and writes nothing into the project. */
@Unstable
public final class Sandbox implements AutoCloseable {
  private final Path projectFolder;
  private @Nullable SparkSandbox spark;

  /** Spark starts when the first test runs, and serves all later ones. */
  public Sandbox(Path projectFolder) {
    this.projectFolder = projectFolder;
  }

  /** Gives {@code done} each result, in the order of the tests. */
  public void run(TestSuite suite, Consumer<TestResult> done) throws IOException {
    if (spark == null && !suite.tests().isEmpty()) {
      spark = new SparkSandbox(projectFolder);
    }
    if (spark != null) {
      spark.run(suite, done);
    }
  }

  @Override
  public void close() throws IOException {
    if (spark != null) {
      spark.close();
    }
  }
}
