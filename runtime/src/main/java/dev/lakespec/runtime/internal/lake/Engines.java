package dev.lakespec.runtime.internal.lake;

import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.jdbc.JdbcEngine;
import dev.lakespec.runtime.internal.spark.EmbeddedSpark;
import java.nio.file.Path;

/** Chooses the engine that an environment asks for. */
public final class Engines {
  private Engines() {}

  /** As an {@link Engine.Starter}. */
  public static Engine start(Path projectFolder, Environment environment) {

    return environment.hasOwnSession()
        ? EmbeddedSpark.start(projectFolder, environment)
        : JdbcEngine.connect(projectFolder, environment, System.getenv());
  }
}
