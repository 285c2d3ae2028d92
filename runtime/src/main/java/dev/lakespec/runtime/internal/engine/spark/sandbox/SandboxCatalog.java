package dev.lakespec.runtime.internal.engine.spark.sandbox;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The catalog of a test's session. Spark creates it by the name of its class. */
public final class SandboxCatalog implements TableCatalog {
  /**
   * A name with this first part stands for the change feed of the table that the other parts name.
   */
  static final String FEED = "__lakespec_feed";

  private final Map<List<String>, AnalyzedTable> tables = new HashMap<>();
  private String name = "";

  void put(ObjectName table, AnalyzedTable rows) {
    tables.put(keyOf(table.parts()), rows);
  }

  AnalyzedTable get(ObjectName table) {
    return requireNonNull(tables.get(keyOf(table.parts())));
  }

  void clear() {
    tables.clear();
  }

  private static List<String> keyOf(List<String> parts) {
    return parts.stream().map(Name::key).toList();
  }

  @Override
  public void initialize(String catalog, CaseInsensitiveStringMap options) {
    name = catalog;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return Set.of(TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE);
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    List<String> parts = Lists.plus(List.of(identifier.namespace()), identifier.name());
    boolean isFeed = parts.get(0).equals(FEED);
    AnalyzedTable table = tables.get(keyOf(Lists.from(parts, isFeed ? 1 : 0)));
    if (table == null) {
      throw new NoSuchTableException(identifier);
    }
    return isFeed ? table.feed() : table;
  }

  @Override
  public Table loadTable(Identifier identifier, String version) {
    throw noVersions(identifier);
  }

  @Override
  public Table loadTable(Identifier identifier, long timestamp) {
    throw noVersions(identifier);
  }

  private static LakeFailure noVersions(Identifier table) {
    return new LakeFailure(
        "it reads " + table + " AS OF an earlier version, and the tables of a test have none",
        "give rows to that entity itself");
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes) {
    throw new UnsupportedOperationException("a test has no DDL");
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    throw new UnsupportedOperationException("a test has no DDL");
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw new UnsupportedOperationException("a test has no DDL");
  }
}
