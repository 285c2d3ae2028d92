package dev.lakespec.runtime.internal.engine.spark.delta;

import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.internal.catalog.Metastore;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Reads the catalog of a Spark session that Lakespec started: names and views from the metastore,
 * and tables from their Delta logs. It needs Spark's internal API.
 */
public record SparkMetastore(SparkStatements spark) implements Metastore {
  public ExternalCatalog catalog() {
    return spark.session().sharedState().externalCatalog();
  }

  public CatalogTable entryOf(ObjectName table) {
    return catalog().getTable(table.parent().last(), table.last());
  }

  public static TableIdentifier identifier(ObjectName table) {
    return new TableIdentifier(table.last(), scala.Option.apply(table.parent().last()));
  }

  public static String pathOf(CatalogTable table) {
    return new Path(table.location()).toString();
  }

  public String pathOf(ObjectName table) {
    return pathOf(entryOf(table));
  }

  /** Where the catalog would keep a managed table of this name. */
  public String managedPathOf(ObjectName table) {
    SessionCatalog names = spark.session().sessionState().catalog();
    String schema = table.parent().last();
    return (names.databaseExists(schema)
            ? new Path(names.defaultTablePath(identifier(table)))
            : new Path(warehouseFolderOf(schema), table.last()))
        .toString();
  }

  public DeltaInternals delta(ObjectName table) {
    return new DeltaInternals(spark.session(), pathOf(table));
  }

  public DeltaLogs logs() {
    return new DeltaLogs(spark.storageSettings());
  }

  @Override
  public List<String> schemas() {
    return CollectionConverters.asJava(catalog().listDatabases());
  }

  @Override
  public Schema schema(ObjectName name) {
    CatalogDatabase stored = catalog().getDatabase(name.last());
    return new Schema(name, stored.description(), CollectionConverters.asJava(stored.properties()));
  }

  @Override
  public List<Entry> entries(ObjectName schema) {
    DeltaLogs logs = logs();
    List<Entry> entries = new ArrayList<>();
    for (CatalogTable stored :
        CollectionConverters.asJava(
            catalog().getTablesByName(schema.last(), catalog().listTables(schema.last())))) {
      ObjectName name = schema.child(stored.identifier().table());
      entries.add(
          stored.viewText().isDefined()
              ? new Entry(name, null, () -> view(name, stored))
              : new Entry(name, () -> table(name, stored, logs), null));
    }
    return entries;
  }

  private static Table table(ObjectName name, CatalogTable stored, DeltaLogs logs) {
    if (stored.provider().isEmpty() || !stored.provider().get().equalsIgnoreCase("delta")) {
      throw Metastore.notDelta();
    }
    String path = pathOf(stored);
    return SparkErrors.guard(
        () ->
            logs.read(
                name, path, stored.tableType().equals(CatalogTableType.MANAGED()) ? null : path));
  }

  private static View view(ObjectName name, CatalogTable stored) {
    return new View(
        name,
        Arrays.stream(stored.schema().fields()).map(StoredColumns::of).toList(),
        true,
        stored.viewText().get(),
        stored.comment().isDefined() ? stored.comment().get() : null,
        CollectionConverters.asJava(stored.properties()),
        List.of());
  }

  @Override
  public Optional<Table> tableAt(String location, ObjectName name) {
    return SparkErrors.guard(
        () -> {
          Path folder = spark.qualified(location);
          return new Folders(spark)
                  .filesIn(new Path(folder, "_delta_log")).keySet().stream()
                      .anyMatch(file -> file.matches("\\d{20}\\..*"))
              ? Optional.of(logs().read(name, folder.toString(), location))
              : Optional.empty();
        });
  }

  @Override
  public Optional<String> managedFolderOf(ObjectName table) {
    return Optional.of(Location.of(spark.shown(managedPathOf(table))));
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return SparkErrors.guard(() -> spark.qualified(one).equals(spark.qualified(other)));
  }

  @Override
  public String projectFolder() {
    return spark.projectFolder();
  }

  /**
   * Returns the folder in which Spark will put a schema that does not exist yet. Spark gives that
   * path relative to the warehouse.
   */
  private Path warehouseFolderOf(String schema) {
    return new Path(
        spark.session().conf().get("spark.sql.warehouse.dir"),
        new Path(spark.session().sessionState().catalog().getDefaultDBPath(schema)));
  }
}
