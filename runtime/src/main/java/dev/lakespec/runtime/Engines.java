package dev.lakespec.runtime;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.Survey;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.engine.jdbc.JdbcEngine;
import dev.lakespec.runtime.internal.engine.spark.EmbeddedSpark;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaLogs;
import dev.lakespec.runtime.internal.engine.spark.files.FolderSurvey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Starts the engine that an environment asks for. */
@Unstable
public final class Engines {
  private Engines() {}

  /** Starts embedded Spark or opens a JDBC connection. Usable as an {@link Engine.Starter}. */
  public static Engine start(Path projectFolder, LakeAddress address) {
    return address.engine() instanceof EngineSpec.OwnSession own
        ? EmbeddedSpark.start(
            projectFolder, address.localFolder(), own, address.leaseFolder() != null)
        : JdbcEngine.connect(
            projectFolder,
            address.naming().catalog(),
            (EngineSpec.Connection) address.engine(),
            System.getenv());
  }

  /**
   * Like {@link #start}, but for embedded Spark also sends this process's log to {@code spark.log}.
   * A JDBC connection gets no log, because a driver may log its URL, which may hold a secret.
   */
  public static Engine startWithLog(Path projectFolder, LakeAddress address) {
    if (address.engine() instanceof EngineSpec.OwnSession) {
      EmbeddedSpark.logTo(projectFolder.resolve(address.localFolder()));
    }
    return start(projectFolder, address);
  }

  /**
   * Reads the definition of the Delta table in the folder {@code path}, without starting an engine.
   * The result has {@code location} as its location.
   */
  public static Table readDeltaFolder(String path, String location) {
    return DeltaLogs.readFolder(path, location);
  }

  /**
   * Reads a local folder of data files, without starting an engine.
   *
   * @param shown how messages name the folder
   * @param options those of a file set that the user gave, and perhaps {@code format}
   */
  public static Survey survey(Path folder, String shown, Map<String, String> options)
      throws IOException {
    return FolderSurvey.of(folder, shown, options);
  }
}
