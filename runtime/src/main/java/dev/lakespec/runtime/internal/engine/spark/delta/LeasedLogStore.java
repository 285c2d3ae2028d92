package dev.lakespec.runtime.internal.engine.spark.delta;

import dev.lakespec.runtime.internal.engine.spark.session.Lease;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.delta.storage.DelegatingLogStore;

/** Delta's usual log store, which writes no commit once this process has lost its {@link Lease}. */
public final class LeasedLogStore extends DelegatingLogStore {
  /** Delta calls this constructor by reflection. */
  public LeasedLogStore(SparkConf unused, Configuration settings) {
    super(settings);
  }

  /**
   * The setting that chooses this class, unless the environment chooses a log store: Delta refuses
   * to have both.
   */
  public static Map<String, String> settingsBeside(Map<String, String> given) {
    boolean isChosen =
        Stream.concat(
                given.keySet().stream(), System.getProperties().stringPropertyNames().stream())
            .anyMatch(key -> key.contains("delta.logStore."));
    return isChosen
        ? Map.of()
        : Map.of("spark.delta.logStore.class", LeasedLogStore.class.getName());
  }

  @Override
  public void write(
      Path file,
      scala.collection.Iterator<String> actions,
      boolean overwrite,
      Configuration settings) {
    Lease.requireNotLost();
    super.write(file, actions, overwrite, settings);
  }
}
