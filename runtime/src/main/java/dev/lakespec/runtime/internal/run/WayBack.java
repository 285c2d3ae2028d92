package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.load.Flow;
import java.util.List;
import java.util.Optional;

/** Knows which run loaded a file. */
public interface WayBack {
  WayBack NONE = (flow, files) -> Optional.empty();

  /**
   * The command that takes an entity back to before it loaded any of these files, if there is one.
   */
  Optional<String> from(Flow flow, List<String> files);
}
