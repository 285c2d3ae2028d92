package dev.lakespec.program.lake;

import dev.lakespec.program.catalog.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the runtime reaches a lake. */
public sealed interface EngineSpec {
  /** Whether a Spark setting names a metastore, which other processes may then use too. */
  static boolean namesMetastore(String key) {
    return key.endsWith("hive.metastore.uris") || key.endsWith("javax.jdo.option.ConnectionURL");
  }

  /**
   * Lakespec starts a Spark session of its own, and is its driver.
   *
   * @param master the URL of a cluster; null to run the executors in this process
   * @param sharesRoot whether the spec names a root, which other projects may use too
   */
  record OwnSession(@Nullable String master, Map<String, String> settings, boolean sharesRoot)
      implements EngineSpec {}

  /**
   * Lakespec sends SQL over JDBC.
   *
   * @param variable the environment variable that holds the URL
   * @param timeout how long to wait for the connection
   * @param setup the statements that prepare the session
   * @param cachesViews whether the server supports {@code CACHE TABLE}
   * @param tableParser reads the server's answer to {@code SHOW CREATE TABLE}; null if that answer
   *     is incomplete, so that the table's Delta log must be read instead
   */
  record Connection(
      String variable,
      Duration timeout,
      List<String> setup,
      boolean cachesViews,
      @Nullable Function<String, Table> tableParser)
      implements EngineSpec {}

  /** The environment names no way to reach its lake. */
  record Unreachable(String reason, String hint) implements EngineSpec {}
}
