package dev.lakespec.runtime.internal.jdbc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.BoundQuery;
import dev.lakespec.compiler.internal.flow.FileCopy;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.CatalogReader;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Erasing;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Notices;
import dev.lakespec.runtime.internal.engine.Rows;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine behind an environment's {@code connection}. Plans for it hold nothing but plain
 * statements.
 */
public final class JdbcEngine implements Engine {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final JdbcStatements sql;
  private final SqlMetastore metastore;
  private final boolean caches;

  private JdbcEngine(JdbcStatements sql, Environment environment) {
    this.sql = sql;
    this.metastore = new SqlMetastore(sql, environment);
    this.caches = !environment.isOnDatabricks();
  }

  /** {@code variables} are the process's. */
  public static Engine connect(
      Path projectFolder, Environment environment, Map<String, String> variables) {
    JdbcUrl url = new JdbcUrl(requireNonNull(environment.connection()), variables);
    JdbcStatements sql = new JdbcStatements(url.connect(PATIENCE), url, projectFolder.toString());
    try {
      sql.execute("SET TIME ZONE 'UTC'");
      if (environment.isOnDatabricks()) {
        // There, `conf.` keys are for the job's cluster; a SQL warehouse takes none of them.
        sql.execute("SET ANSI_MODE = true");
      } else {
        sql.execute("SET spark.sql.ansi.enabled = true");
        sql.execute("SET spark.sql.variable.substitute = false");
        environment
            .settings()
            .forEach(
                (key, value) ->
                    sql.execute("SET " + Quote.backquoted(key) + " = " + Quote.backquoted(value)));
      }
      return new JdbcEngine(sql, environment);
    } catch (LakeFailure failure) {
      sql.close();
      throw failure.in("cannot set up the session");
    }
  }

  @Override
  public Catalog read(Deployment deployment) {
    return new CatalogReader(metastore).readLake(deployment);
  }

  @Override
  public List<Table> readSchema(ObjectName schema, Consumer<String> skipped) {
    return new CatalogReader(metastore).readTables(schema, skipped);
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return metastore.isSameLocation(one, other);
  }

  /** It cannot see a checkpoint. */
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
  public long load(Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Notices notices) {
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
      return 0;
    } finally {
      views.forEach(view -> sql.execute("DROP VIEW IF EXISTS " + Quote.name(view)));
    }
  }

  @Override
  public Rows query(BoundQuery query, Notices notices) {
    if (!query.files().isEmpty()) {
      throw needsSession("read a file set");
    }
    return sql.execute(query.sql());
  }

  @Override
  public Map<String, String> propertiesOf(ObjectName table) {
    return metastore.propertiesOf(table);
  }

  @Override
  public boolean readsFiles() {
    return false;
  }

  @Override
  public int copy(FileCopy copy, Notices notices) {
    throw needsSession("copy files");
  }

  /** The server's folders are out of its reach. */
  @Override
  public void clearStillborn(ObjectName table) {}

  @Override
  public void rewrite(ObjectName table, ObjectName definition, String rows) {
    throw needsSession("rewrite " + table + " in one commit");
  }

  @Override
  public List<Runnable> relocation(
      ObjectName table, ObjectName newName, @Nullable String location, boolean withHistory) {
    throw needsSession("copy the folder of " + table);
  }

  @Override
  public void moveFolder(String from, String to) {
    throw needsSession("move a checkpoint");
  }

  /** The list is for an erasure, which no connection can do. */
  @Override
  public void noteFolders(String list, List<String> locations) {}

  @Override
  public Erasing erasing(List<String> values) {
    throw needsSession("erase a person");
  }

  private static LakeFailure needsSession(String work) {
    return new LakeFailure(
        "a JDBC connection cannot " + work,
        "use the runner for loads and assertions; write a script with `plan` for this environment");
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
