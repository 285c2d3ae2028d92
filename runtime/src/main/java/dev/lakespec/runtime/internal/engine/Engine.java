package dev.lakespec.runtime.internal.engine;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.project.Deployment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a lake's state, and executes the compiler's statements. Failures are {@link LakeFailure}s.
 */
public interface Engine extends Loader, Plan.Facts, AutoCloseable {
  /** Starts an engine for one environment of a project. */
  interface Starter {
    Engine start(Path projectFolder, Environment environment);
  }

  /** The objects that a deployment names, and all others in the schemas that its lake made. */
  Catalog read(Deployment deployment);

  /** The Delta tables of one schema. {@code skipped} takes a line about each other object. */
  List<Table> readSchema(ObjectName schema, Consumer<String> skipped);

  boolean isSameLocation(String one, String other);

  /**
   * Removes the empty folder that a killed {@code CREATE} of this managed table left, if one did.
   */
  void clearStillborn(ObjectName table);

  /** Gives a table the definition of an empty one and the rows of a query, in one commit. */
  void rewrite(ObjectName table, ObjectName definition, String rows);

  /** The phases of a relocation, to be run in order. After a crash they may all be run again. */
  List<Runnable> relocation(
      ObjectName table, ObjectName newName, @Nullable String location, boolean withHistory);

  /** Does nothing if {@code from} is gone already. */
  void moveFolder(String from, String to);

  /** Adds to the list in a file the locations of tables that may be about to leave them. */
  void noteFolders(String list, List<String> locations);

  Erasing erasing(List<String> values);

  @Override
  void close();
}
