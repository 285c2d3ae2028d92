package dev.lakespec.runtime.internal.catalog;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.LiveCatalog;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The catalog that a metastore holds.
 *
 * @param guard runs a read, and turns the engine's own errors into failures
 */
public record MetastoreCatalog(Metastore metastore, Guard guard) implements LiveCatalog {
  /** Runs work on an engine. */
  public interface Guard {
    <T> T run(Supplier<T> work);
  }

  @Override
  public Catalog read(Catalog wanted, LakeAddress address) {
    return guard.run(() -> new CatalogReader(metastore).readLake(wanted, address));
  }

  @Override
  public List<Table> readSchema(ObjectName schema, Consumer<String> skipped) {
    return guard.run(() -> new CatalogReader(metastore).readTables(schema, skipped));
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return metastore.isSameLocation(one, other);
  }
}
