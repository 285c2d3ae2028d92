package dev.lakespec.runtime;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.engine.jdbc.JdbcEngine;
import dev.lakespec.runtime.internal.engine.spark.EmbeddedSpark;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaLogs;
import java.nio.file.Path;

/** Starts the engine that an environment asks for. */
@Unstable
public final class Engines {
  private Engines() {}

  /** As an {@link Engine.Starter}. */
  public static Engine start(Path projectFolder, LakeAddress address) {
    return address.engine() instanceof EngineSpec.OwnSession own
        ? EmbeddedSpark.start(projectFolder, address.localFolder(), own)
        : JdbcEngine.connect(
            projectFolder,
            address.naming().catalog(),
            (EngineSpec.Connection) address.engine(),
            System.getenv());
  }

  /**
   * As {@link #start}, and sends this process's log to {@code spark.log}. A JDBC driver may log its
   * URL, so it gets no log.
   */
  public static Engine startWithLog(Path projectFolder, LakeAddress address) {
    if (address.engine() instanceof EngineSpec.OwnSession) {
      EmbeddedSpark.logTo(projectFolder.resolve(address.localFolder()));
    }
    return start(projectFolder, address);
  }

  /**
   * Reads the definition of a Delta folder, which takes no engine. The table gets {@code location}.
   */
  public static Table readDeltaFolder(String path, String location) {
    return DeltaLogs.readFolder(path, location);
  }
}
