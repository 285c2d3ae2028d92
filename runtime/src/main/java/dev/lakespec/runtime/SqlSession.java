package dev.lakespec.runtime;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.preview.Preview;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.engine.Sources;
import dev.lakespec.runtime.engine.Statements;
import dev.lakespec.runtime.internal.lake.LockedEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs ad hoc SQL on a lake. A session needs only the lake's address, so it works even while an
 * entity of the spec has errors.
 */
@Unstable
public final class SqlSession implements AutoCloseable {
  private final LockedEngine locked;
  private final List<Runnable> openViews = new ArrayList<>();

  public SqlSession(Path projectFolder, LakeAddress address, Opening opening) {
    this.locked = LockedEngine.open(projectFolder, address, opening);
  }

  /**
   * The views of the statement's file sets stay until the session ends, since it may create a view
   * that reads them.
   */
  public void stream(BoundQuery statement, Statements.Sink sink, Notices notices) {
    if (!statement.files().isEmpty()) {
      openViews.add(sources().open(statement.files(), notices));
    }
    locked.engine().stream(statement.sql(), sink);
  }

  public Rows query(BoundQuery query, Notices notices) {
    return query.files().isEmpty()
        ? locked.engine().execute(query.sql())
        : sources().query(query, notices);
  }

  public boolean isLoaded(Preview.Probe input) {
    return (input.table() == null || !locked.engine().propertiesOf(input.table()).isEmpty())
        && query(input.query(), Notices.IGNORED).values().stream()
            .anyMatch(row -> row.get(0).asBoolean());
  }

  private Sources sources() {
    return locked
        .engine()
        .sources()
        .orElseThrow(
            () ->
                new LakeFailure(
                    "file sets cannot be read over JDBC",
                    "read a table that the job has loaded from them, or use an environment without a `connection`"));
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
    try {
      openViews.forEach(Runnable::run);
    } finally {
      locked.close();
    }
  }
}
