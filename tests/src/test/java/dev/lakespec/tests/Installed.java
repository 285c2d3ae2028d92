package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/**
 * The programs that {@code .ci/run} installs for the tests. Outside CI, a test is skipped if its
 * program is missing.
 */
final class Installed {
  private Installed() {}

  /** The path that an environment variable gives. */
  static Path at(String variable, String what) {
    String path = System.getenv().getOrDefault(variable, "");
    String why = variable + " does not name " + what + "; .ci/run shows how to get it";
    if (path.isEmpty()) {
      assertThat(System.getenv("CI")).as(why).isNull();
      System.out.println("A test is skipped: " + why);
      Assumptions.abort(why);
    }
    return Path.of(path);
  }

  static Path spark() {
    return at("LAKESPEC_TEST_SPARK_HOME", "a Spark 4.1 with a Thrift Server and PySpark");
  }

  /**
   * The jars in one folder of those that are not on the tests' class path, as an entry of a class
   * path.
   */
  static String jars(String folder) {
    return at("LAKESPEC_TEST_JARS", "the folder of other programs' jars").resolve(folder) + "/*";
  }
}
