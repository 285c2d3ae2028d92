package dev.lakespec.runtime.engine;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.function.Consumer;

/** The part of an engine that reads the definitions of a lake's objects. */
public interface LiveCatalog {
  /** The objects that {@code wanted} names, and all others in the schemas that this lake made. */
  Catalog read(Catalog wanted, LakeAddress address);

  /** The Delta tables of one schema. {@code skipped} takes a line about each other object. */
  List<Table> readSchema(ObjectName schema, Consumer<String> skipped);

  boolean isSameLocation(String one, String other);
}
