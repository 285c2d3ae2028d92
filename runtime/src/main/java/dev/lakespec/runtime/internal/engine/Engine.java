package dev.lakespec.runtime.internal.engine;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.project.Deployment;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Reads a lake's state, and executes the compiler's statements. Failures are {@link LakeFailure}s.
 */
public interface Engine extends Statements, AutoCloseable {
  /** Starts an engine for one environment of a project. */
  interface Starter {
    Engine start(Path projectFolder, Environment environment);
  }

  /** The objects that a deployment names, and all others in the schemas that its lake made. */
  Catalog read(Deployment deployment);

  /**
   * Reads what a flow's load reads, and calls {@code eachBatch} once for each batch of new rows.
   *
   * @param notes takes what the user should know, such as a folder being empty
   */
  void load(Flow flow, Consumer<Statements> eachBatch, Consumer<String> notes);

  @Override
  void close();
}
