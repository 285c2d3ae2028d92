package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.runtime.Engines;
import dev.lakespec.runtime.engine.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;

/**
 * The engine that the command line starts, with the project's own metastore. It stays open from one
 * command to the next, which saves many seconds each time. It needs a process with no other
 * session.
 */
final class OwnSpark {
  private static Engine engine;
  private static Path metastore;

  private OwnSpark() {}

  /** The body of a main method. */
  interface Scenario {
    void play() throws Exception;
  }

  /** Spark's threads would keep the process alive. */
  static void playAndExit(Scenario scenario) {
    SharedSpark.FOR_FEW_ROWS.forEach(System::setProperty);
    try {
      scenario.play();
      Runtime.getRuntime().halt(0);
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  static TestProject project(Path parent) throws IOException {
    return TestProject.offline(parent).with(OwnSpark::engine);
  }

  static Engine engine(Path project, LakeAddress address) {
    if (engine == null) {
      metastore = project.resolve(address.localFolder()).resolve("metastore");
      engine = Engines.start(project, address);
    }
    return Crash.intercepted(
        engine, (method, arguments, call) -> method.equals("close") ? null : call.call());
  }

  /** Lets go of the project's folder, as the end of a process would. */
  static void stop() {
    engine.close();
    engine = null;
    org.apache.spark.sql.delta.DeltaLog.clearCache();
    // Derby reports a clean shutdown as an error.
    assertThatThrownBy(
            () -> DriverManager.getConnection("jdbc:derby:" + metastore + ";shutdown=true"))
        .hasMessageContaining("shutdown");
  }
}
