package dev.lakespec.runtime.engine;

import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.plan.Plan;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Reads a lake's state, and executes the compiler's statements. Failures are {@link LakeFailure}s.
 */
public interface Engine extends Loader, Plan.Facts, AutoCloseable {
  /** Starts an engine for one environment of a project. */
  interface Starter {
    Engine start(Path projectFolder, LakeAddress address);
  }

  LiveCatalog catalog();

  /**
   * Says that tables are about to be written, so that the engine may get ready while it opens its
   * catalog.
   */
  default void expectWrites() {}

  /**
   * Takes the lake's lease, and holds it until the engine is closed. An engine that is not a driver
   * of Spark takes none.
   */
  default void lease(String folder, String purpose, Progress progress) {}

  /** Empty for an engine that can only run SQL, such as a JDBC connection. */
  Optional<Migrator> migrator();

  /** Begins an erasure of these values. Empty for an engine that can only run SQL. */
  Optional<Erasing> erasing(List<String> values);

  /** Empty for an engine that can only run SQL. */
  default Optional<Rewinder> rewinder() {
    return Optional.empty();
  }

  /** Empty for an engine that can only run SQL. */
  default Optional<Replayer> replayer() {
    return Optional.empty();
  }

  /** Empty for an engine that can only run SQL. */
  default Optional<Cloner> cloner() {
    return Optional.empty();
  }

  @Override
  void close();
}
