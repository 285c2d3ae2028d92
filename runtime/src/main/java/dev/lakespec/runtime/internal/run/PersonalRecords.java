package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.Loader;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Keeps each table's {@link PersonalMemory} true as rows come and go. It commits only a change. */
public record PersonalRecords(Loader engine) {
  /** To be called before such values are written. */
  public void add(ObjectName table, PersonalMemory incoming) {
    if (!incoming.isEmpty()) {
      change(table, stored -> stored.plus(incoming));
    }
  }

  /** To be called after all the rows were replaced by these. */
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
