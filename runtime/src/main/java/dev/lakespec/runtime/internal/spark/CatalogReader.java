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
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import scala.jdk.javaapi.CollectionConverters;

/** Reads a lake as it is: names and views from the metastore, and tables from their logs. */
final class CatalogReader {
  private final SparkStatements spark;
  private final Catalog wanted;
  private final DeltaLogs logs;
  private final Folders folders;
  private final Map<ObjectName, Table> wantedTables = new HashMap<>();

  CatalogReader(SparkStatements spark, Catalog wanted) {
    this.spark = spark;
    this.wanted = wanted;
    this.logs = spark.logs();
    this.folders = new Folders(spark);
    for (Table table : wanted.tables()) {
      wantedTables.put(table.name(), table);
      if (table.hints().renamedFrom() != null) {
        wantedTables.put(table.hints().renamedFrom(), table);
      }
    }
  }

  Catalog readLake(Deployment deployment) throws IOException {
    Set<ObjectName> named =
        Stream.concat(wantedTables.keySet().stream(), wanted.views().stream().map(View::name))
            .collect(toSet());
    Set<ObjectName> namedSchemas = named.stream().map(ObjectName::parent).collect(toSet());
    Environment environment = deployment.environment();
    List<Schema> schemas = new ArrayList<>();
    List<Table> tables = new ArrayList<>();
    List<View> views = new ArrayList<>();
    Set<ObjectName> seen = new HashSet<>();
    for (String database : CollectionConverters.asJava(spark.metastore().listDatabases())) {
      CatalogDatabase stored = spark.metastore().getDatabase(database);
      Map<String, String> marks = marks(stored.properties());
      ObjectName schema =
          new ObjectName(
              Stream.concat(Stream.ofNullable(environment.catalog()), Stream.of(database))
                  .toList());
      if (!namedSchemas.contains(schema)
          && !(deployment.lake().equals(marks.get(Marks.LAKE))
              && environment.name().equals(marks.get(Marks.ENVIRONMENT)))) {
        continue;
      }
      String comment = requireNonNullElse(marks.remove(Marks.COMMENT), stored.description());
      schemas.add(new Schema(schema, comment.isEmpty() ? null : comment, marks));
      for (CatalogTable entry : entriesOf(schema)) {
        ObjectName name = schema.child(entry.identifier().table());
        seen.add(name);
        try {
          if (entry.viewText().isDefined()) {
            views.add(view(name, entry));
          } else {
            tables.add(table(name, entry));
          }
        } catch (LakeFailure unreadable) {
          // Others may keep what they like beside the lake's own tables.
          if (named.contains(name)) {
            throw unreadable.in("cannot read " + name);
          }
        }
      }
    }
    for (Table table : wanted.tables()) {
      if (!seen.contains(table.name()) && !seen.contains(table.hints().renamedFrom())) {
        unregistered(table).ifPresent(tables::add);
      }
    }
    return new Catalog(List.copyOf(schemas), List.copyOf(tables), List.copyOf(views));
  }

  List<Table> readTables(ObjectName schema, Consumer<String> skipped) {
    if (!spark.metastore().databaseExists(schema.last())) {
      throw new LakeFailure(
          "there is no schema `" + schema + "`",
          Suggestions.didYouMean(
              schema.last(),
              CollectionConverters.asJava(spark.metastore().listDatabases()),
              "see `lakespec sql 'SHOW SCHEMAS'`"));
    }
    List<Table> tables = new ArrayList<>();
    for (CatalogTable entry : entriesOf(schema)) {
      ObjectName name = schema.child(entry.identifier().table());
      try {
        tables.add(table(name, entry));
      } catch (LakeFailure unreadable) {
        skipped.accept(name + " is left out: " + unreadable.getMessage());
      }
    }
    return tables;
  }

  private List<CatalogTable> entriesOf(ObjectName schema) {
    return CollectionConverters.asJava(
        spark
            .metastore()
            .getTablesByName(schema.last(), spark.metastore().listTables(schema.last())));
  }

  private Table table(ObjectName name, CatalogTable entry) {
    if (entry.provider().isEmpty() || !entry.provider().get().equalsIgnoreCase("delta")) {
      throw new LakeFailure(
          "it is not a Delta table",
          "give the entity another name, or declare the table as EXTERNAL to read it");
    }
    String path = SparkStatements.pathOf(entry);
    return SparkErrors.guard(
        () ->
            logs.read(
                name,
                path,
                entry.tableType().equals(CatalogTableType.MANAGED())
                    ? null
                    : location(name, path)));
  }

  /** A Delta table that lies where the spec wants one, with no name in the catalog. */
  private Optional<Table> unregistered(Table table) throws IOException {
    if (table.location() == null) {
      return Optional.empty();
    }
    org.apache.hadoop.fs.Path folder = spark.qualified(table.location());
    if (folders.filesIn(new org.apache.hadoop.fs.Path(folder, "_delta_log")).keySet().stream()
        .noneMatch(name -> name.matches("\\d{20}\\..*"))) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          logs.read(table.name(), folder.toString(), table.location()).unregistered());
    } catch (LakeFailure unreadable) {
      throw unreadable.in("cannot read " + table.name());
    }
  }

  /** In the spec's spelling if it is the spec's place. */
  private String location(ObjectName name, String path) throws IOException {
    Table table = wantedTables.get(name);
    return table != null
            && table.location() != null
            && spark.qualified(table.location()).equals(spark.qualified(path))
        ? table.location()
        : Location.of(spark.shown(path));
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
    String unbound = "`" + Quote.PROJECT_FOLDER + "/";
    String query =
        stored
            .viewText()
            .get()
            .replace(Quote.bindProjectFolder(unbound, spark.projectFolder()), unbound);
    return new View(
        name,
        columns,
        true,
        query,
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
