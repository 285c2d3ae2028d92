package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Rows;
import dev.lakespec.runtime.internal.engine.Statements;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/** The engine on a Spark session. */
public final class SparkEngine implements Engine {
  private final SparkStatements statements;
  private final Runnable onClose;

  public SparkEngine(SparkSession session, Path projectFolder, Runnable onClose) {
    this.statements = new SparkStatements(session, projectFolder.toString());
    this.onClose = onClose;
  }

  @Override
  public Catalog read(Deployment deployment) {
    return SparkErrors.guard(() -> new CatalogReader(statements, deployment).read());
  }

  @Override
  public void load(Flow flow, Consumer<Statements> eachBatch, Consumer<String> notes) {
    SparkErrors.guard(
        () -> {
          new SparkLoad(statements, flow, notes).run(eachBatch);
          return flow;
        });
  }

  @Override
  public void stream(String sql, Sink sink) {
    statements.stream(sql, sink);
  }

  @Override
  public Rows execute(String sql) {
    return statements.execute(sql);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
