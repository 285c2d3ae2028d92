package dev.lakespec.runtime.internal.catalog;

import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the names and definitions of a lake's objects. */
public interface Metastore {
  /** Returns the names of all schemas, in lower case and without the catalog's name. */
  List<String> schemas();

  /**
   * Returns a schema with all of its properties, and with the comment that the metastore stores.
   */
  Schema schema(ObjectName name);

  List<Entry> entries(ObjectName schema);

  /**
   * Reads the Delta table in a folder, if there is one. The result has the given name and location.
   */
  Optional<Table> tableAt(String location, ObjectName name);

  /** Where the catalog would keep a managed table of this name, if Lakespec can reach that. */
  default Optional<String> managedFolderOf(ObjectName table) {
    return Optional.empty();
  }

  boolean isSameLocation(String one, String other);

  /** Returns the path that {@code ${lakespec.project}} stands for. */
  String projectFolder();

  /**
   * A table or a view. Its definition is read only when the supplier is called, and that call may
   * fail.
   *
   * @param table null for a view. The table's location is spelled as the engine spells it
   * @param view null for a table. The view has all of its properties and comments
   */
  record Entry(ObjectName name, @Nullable Supplier<Table> table, @Nullable Supplier<View> view) {}

  static LakeFailure notDelta() {
    return new LakeFailure(
        "it is not a Delta table",
        "give the entity another name, or declare the table as EXTERNAL to read it");
  }
}
