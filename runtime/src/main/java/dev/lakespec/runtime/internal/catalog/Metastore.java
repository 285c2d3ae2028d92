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

/** Where the names and definitions of a lake's objects are read. */
public interface Metastore {
  /** In lower case, without their catalog. */
  List<String> schemas();

  /** With all of its properties, and its comment as the metastore has it. */
  Schema schema(ObjectName name);

  List<Entry> entries(ObjectName schema);

  /** The Delta table in a folder, if there is one. It has the given name and location. */
  Optional<Table> tableAt(String location, ObjectName name);

  /** Where the catalog would keep a managed table of this name, if Lakespec can reach that. */
  default Optional<String> managedFolderOf(ObjectName table) {
    return Optional.empty();
  }

  boolean isSameLocation(String one, String other);

  /** What the project folder is bound to. */
  String projectFolder();

  /**
   * A table or a view. Its definition is read only when it is asked for, which may fail.
   *
   * @param table null for a view. A location is as the engine spells it
   * @param view null for a table. It has all of its properties and comments
   */
  record Entry(ObjectName name, @Nullable Supplier<Table> table, @Nullable Supplier<View> view) {}

  static LakeFailure notDelta() {
    return new LakeFailure(
        "it is not a Delta table",
        "give the entity another name, or declare the table as EXTERNAL to read it");
  }
}
