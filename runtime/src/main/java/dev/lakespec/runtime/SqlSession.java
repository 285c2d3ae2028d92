package dev.lakespec.runtime;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.engine.Statements;
import dev.lakespec.runtime.internal.lake.LockedEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs ad hoc SQL on a lake. A session needs only the lake's address, so it works even while an
 * entity of the spec has errors.
 */
@Unstable
public final class SqlSession implements AutoCloseable {
  private final LockedEngine locked;

  public SqlSession(Path projectFolder, LakeAddress address, Opening opening) {
    this.locked = LockedEngine.open(projectFolder, address, opening);
  }

  public void stream(String statement, Statements.Sink sink) {
    locked.engine().stream(statement, sink);
  }

  /**
   * Returns the Delta tables of one schema. For every other object, {@code skipped} receives a line
   * that says why it was left out.
   */
  public List<Table> tablesIn(ObjectName schema, Consumer<String> skipped) {
    return locked.engine().catalog().readSchema(schema, skipped);
  }

  @Override
  public void close() {
    locked.close();
  }
}
