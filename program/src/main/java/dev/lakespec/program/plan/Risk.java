package dev.lakespec.program.plan;

import dev.lakespec.program.source.Name;
import java.util.List;

/** What a reviewer must weigh about a step. */
public enum Risk {
  /** Stored values are deleted or overwritten. */
  DATA_LOSS,
  /** The step fails if the existing rows do not fit the new definition. */
  DATA_DEPENDENT,
  /** The table lacks rows for a while. */
  DOWNTIME,
  /** A name, type or path that others use changes, or the table needs a newer reader. */
  BREAKS_READERS;

  public String id() {
    return Name.key(name()).replace('_', '-');
  }

  public List<Risk> when(boolean applies) {
    return applies ? List.of(this) : List.of();
  }
}
