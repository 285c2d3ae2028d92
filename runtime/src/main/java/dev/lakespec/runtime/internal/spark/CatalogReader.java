package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.analysis.typing.SparkTypes;
import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Reads a lake as it is: names and views from the metastore, and tables from their logs. */
final class CatalogReader {
  private final SparkStatements spark;
  private final Deployment deployment;
  private final ExternalCatalog metastore;
  private final DeltaLogs logs;
  private final Map<ObjectName, Table> wantedTables = new HashMap<>();
  private final Map<ObjectName, View> wantedViews = new HashMap<>();
  private final List<Table> tables = new ArrayList<>();
  private final List<View> views = new ArrayList<>();

  CatalogReader(SparkStatements spark, Deployment deployment) {
    this.spark = spark;
    this.deployment = deployment;
    this.metastore = spark.session().sharedState().externalCatalog();
    this.logs = new DeltaLogs(spark.session());
  }

  Catalog read() throws IOException {
    Catalog wanted = deployment.catalog();
    wanted.tables().forEach(table -> wantedTables.put(table.name(), table));
    wanted.views().forEach(view -> wantedViews.put(view.name(), view));
    Set<ObjectName> wantedSchemas = wanted.schemas().stream().map(Schema::name).collect(toSet());
    Environment environment = deployment.environment();
    List<Schema> schemas = new ArrayList<>();
    for (String database : CollectionConverters.asJava(metastore.listDatabases())) {
      CatalogDatabase stored = metastore.getDatabase(database);
      Map<String, String> marks = marks(stored.properties());
      ObjectName name =
          new ObjectName(
              Stream.concat(Stream.ofNullable(environment.catalog()), Stream.of(database))
                  .toList());
      if (wantedSchemas.contains(name)
          || (deployment.lake().equals(marks.get(Marks.LAKE))
              && environment.name().equals(marks.get(Marks.ENVIRONMENT)))) {
        String comment = requireNonNullElse(marks.remove(Marks.COMMENT), stored.description());
        schemas.add(new Schema(name, comment.isEmpty() ? null : comment, marks));
        for (CatalogTable object :
            CollectionConverters.asJava(
                metastore.getTablesByName(database, metastore.listTables(database)))) {
          readObject(name.child(object.identifier().table()), object);
        }
      }
    }
    return new Catalog(List.copyOf(schemas), List.copyOf(tables), List.copyOf(views));
  }

  private void readObject(ObjectName name, CatalogTable stored) throws IOException {
    if (stored.viewText().isDefined()) {
      views.add(view(name, stored));
      return;
    }
    boolean wanted = wantedTables.containsKey(name) || wantedViews.containsKey(name);
    try {
      if (!stored.provider().contains("delta") && !stored.provider().contains("DELTA")) {
        throw new LakeFailure(
            "it is not a Delta table",
            "give the entity another name, or declare the table as EXTERNAL to read it");
      }
      tables.add(SparkErrors.guard(() -> logs.read(name, pathOf(stored), location(name, stored))));
    } catch (LakeFailure unreadable) {
      // Others may keep what they like beside the lake's own tables.
      if (wanted) {
        throw unreadable.in("cannot read " + name);
      }
    }
  }

  static String pathOf(CatalogTable table) {
    return new org.apache.hadoop.fs.Path(table.location()).toString();
  }

  /** In the spec's spelling if it is the spec's place. */
  private @Nullable String location(ObjectName name, CatalogTable stored) throws IOException {
    if (stored.tableType().equals(CatalogTableType.MANAGED())) {
      return null;
    }
    Table wanted = wantedTables.get(name);
    String path = pathOf(stored);
    return wanted != null
            && wanted.location() != null
            && spark.qualified(wanted.location()).equals(spark.qualified(path))
        ? wanted.location()
        : path;
  }

  private View view(ObjectName name, CatalogTable stored) {
    Map<String, String> marks = marks(stored.properties());
    List<String> commented = Marks.split(marks.get(Marks.COMMENTED));
    List<Column> columns =
        Arrays.stream(stored.schema().fields())
            .map(SparkTypes::fromSpark)
            .map(
                column ->
                    column
                        .bare()
                        .withComment(commented.contains(column.name()) ? column.comment() : null))
            .toList();
    String query = stored.viewText().get();
    View wanted = wantedViews.get(name);
    boolean asWanted =
        wanted != null
            && NormalSql.of(Quote.bindProjectFolder(wanted.query(), spark.projectFolder()))
                .equals(NormalSql.of(query));
    return new View(
        name,
        columns,
        true,
        asWanted && wanted != null ? wanted.query() : query,
        stored.comment().isDefined() ? stored.comment().get() : null,
        marks,
        List.of());
  }

  private static Map<String, String> marks(scala.collection.Map<String, String> properties) {
    Map<String, String> marks = new TreeMap<>(CollectionConverters.asJava(properties));
    marks.keySet().removeIf(key -> !Marks.isMark(key));
    return marks;
  }
}
