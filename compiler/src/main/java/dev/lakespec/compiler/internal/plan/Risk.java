package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.text.Name;
import java.util.List;

/** What a reviewer must weigh about a step. */
public enum Risk {
  /** Existing rows may not fit. */
  DATA_DEPENDENT,
  /** A name, type or path that others use changes, or the table needs a newer reader. */
  BREAKS_READERS;

  public String id() {
    return Name.key(name()).replace('_', '-');
  }

  static List<Risk> breaksReadersIf(boolean breaks) {
    return breaks ? List.of(BREAKS_READERS) : List.of();
  }
}
