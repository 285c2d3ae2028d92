package dev.lakespec.runtime.engine;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.function.Consumer;

/** The part of an engine that reads the definitions of a lake's objects. */
public interface LiveCatalog {
  /**
   * Reads the objects that {@code wanted} names, and all other objects in their schemas and in the
   * schemas that this lake owns.
   */
  Catalog read(Catalog wanted, LakeAddress address);

  /**
   * Returns the Delta tables of one schema. For every other object, {@code skipped} receives a line
   * that says why it was left out.
   */
  List<Table> readSchema(ObjectName schema, Consumer<String> skipped);

  boolean isSameLocation(String one, String other);
}
