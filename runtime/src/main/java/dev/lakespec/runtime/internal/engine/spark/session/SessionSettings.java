package dev.lakespec.runtime.internal.engine.spark.session;

import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** Applies settings to a session, and restores the earlier values when it is closed. */
public final class SessionSettings implements AutoCloseable {
  private final SparkSession session;
  private final Map<String, String> settings;
  private final Map<String, String> earlier;

  public SessionSettings(SparkSession session, Map<String, String> settings) {
    this.session = session;
    this.settings = settings;
    this.earlier = CollectionConverters.asJava(session.conf().getAll());
    settings.forEach(session.conf()::set);
  }

  @Override
  public void close() {
    for (String key : settings.keySet()) {
      session.conf().unset(key);
      Optional.ofNullable(earlier.get(key)).ifPresent(value -> session.conf().set(key, value));
    }
  }
}
