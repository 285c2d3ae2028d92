package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.Loader;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Keeps each table's record of personal data ({@link PersonalMemory}) up to date as rows are
 * written and replaced. It commits to a table only if the record changes.
 */
public record PersonalRecords(Loader engine) {
  /** Adds to a table's record. Call this before the personal values are written. */
  public void add(ObjectName table, PersonalMemory incoming) {
    if (!incoming.isEmpty()) {
      change(table, stored -> stored.plus(incoming));
    }
  }

  /**
   * Narrows a table's record to what the new rows may hold. Call this after all rows of the table
   * were replaced.
   */
  void replace(ObjectName table, PersonalMemory incoming) {
    change(table, stored -> stored.keeping(incoming.rows()::contains));
  }

  private void change(ObjectName table, UnaryOperator<PersonalMemory> change) {
    Map<String, String> properties = engine.propertiesOf(table);
    PersonalMemory stored = PersonalMemory.read(properties);
    PersonalMemory changed = change.apply(stored);
    if (!changed.equals(stored) && !properties.isEmpty()) {
      Ddl.changeProperties(table, changed.mark(), List.of()).forEach(engine::execute);
    }
  }
}
