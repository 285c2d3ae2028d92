package dev.lakespec.runtime.internal.engine.jdbc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Erasing;
import dev.lakespec.runtime.engine.LiveCatalog;
import dev.lakespec.runtime.engine.Migrator;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.Sources;
import dev.lakespec.runtime.internal.catalog.MetastoreCatalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine for an environment that has a {@code connection}. Plans for this engine consist of
 * plain SQL statements only.
 */
public final class JdbcEngine implements Engine {

  private final JdbcStatements sql;
  private final SqlMetastore metastore;
  private final boolean caches;

  private JdbcEngine(JdbcStatements sql, @Nullable String catalog, EngineSpec.Connection spec) {
    this.sql = sql;
    this.metastore = new SqlMetastore(sql, catalog, spec.tableParser());
    this.caches = spec.cachesViews();
  }

  /**
   * Connects, and runs the setup statements. {@code variables} are the environment variables of
   * this process.
   */
  public static Engine connect(
      Path projectFolder,
      @Nullable String catalog,
      EngineSpec.Connection spec,
      Map<String, String> variables) {
    JdbcUrl url = new JdbcUrl(spec.variable(), variables);
    JdbcStatements sql =
        new JdbcStatements(url.connect(spec.timeout()), url, projectFolder.toString());
    try {
      spec.setup().forEach(sql::execute);
      return new JdbcEngine(sql, catalog, spec);
    } catch (LakeFailure failure) {
      sql.close();
      throw failure.in("cannot set up the session");
    }
  }

  @Override
  public LiveCatalog catalog() {
    return new MetastoreCatalog(metastore, Supplier::get);
  }

  /**
   * Always true: a JDBC connection cannot read a checkpoint, so it assumes that rows are unread.
   */
  @Override
  public boolean hasUnreadRows(Table reader, Table source) {
    return true;
  }

  @Override
  public Optional<String> sizeOf(Table table) {
    JsonNode detail = metastore.detail(table.source());
    return Optional.of(
        Display.count(detail.path("numFiles").asLong(), "file")
            + ", "
            + Display.bytes(detail.path("sizeInBytes").asLong()));
  }

  @Override
  public void loadWhole(Flow flow, Consumer<Batch> eachBatch, Notices notices) {
    List<String> views = new ArrayList<>();
    Batch batch =
        new Batch() {
          @Override
          public Rows execute(String statement) {
            return sql.execute(statement);
          }

          @Override
          public void hold(String view, String query) {
            sql.execute("CREATE OR REPLACE TEMPORARY VIEW " + Quote.name(view) + " AS\n" + query);
            views.add(view);
            if (caches) {
              sql.execute("CACHE TABLE " + Quote.name(view));
            }
          }
        };
    try {
      Optional.ofNullable(requireNonNull(flow.load()).batch())
          .ifPresent(query -> batch.hold(LoadScript.BATCH, query));
      eachBatch.accept(batch);
    } finally {
      views.forEach(view -> sql.execute("DROP VIEW IF EXISTS " + Quote.name(view)));
    }
  }

  @Override
  public Map<String, String> propertiesOf(ObjectName table) {
    return metastore.propertiesOf(table);
  }

  @Override
  public Optional<Sources> sources() {
    return Optional.empty();
  }

  @Override
  public Optional<Migrator> migrator() {
    return Optional.empty();
  }

  @Override
  public Optional<Erasing> erasing(List<String> values) {
    return Optional.empty();
  }

  @Override
  public void stream(String statement, Sink sink) {
    sql.stream(statement, sink);
  }

  @Override
  public Rows execute(String statement) {
    return sql.execute(statement);
  }

  @Override
  public void close() {
    sql.close();
  }
}
