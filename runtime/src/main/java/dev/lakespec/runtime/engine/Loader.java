package dev.lakespec.runtime.engine;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.ObjectName;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The part of an engine that a run needs. */
public interface Loader extends Statements {
  /** Evaluates the query of a load that has no checkpoint, and calls {@code batch} once. */
  void loadWhole(Flow flow, Consumer<Batch> batch, Notices notices);

  /** Returns a table's properties, or an empty map if the table does not exist. */
  Map<String, String> propertiesOf(ObjectName table);

  /** Empty for an engine that can only run SQL, such as a JDBC connection. */
  Optional<Sources> sources();

  /**
   * Returns why this engine cannot load a flow, which the runner must then load. Empty if the
   * engine can load it.
   */
  default Optional<String> whyNot(Flow flow) {
    LoadScript load = flow.load();
    return sources().isPresent()
            || (flow.copy() == null
                && (load == null || (load.checkpoint() == null && load.files().isEmpty())))
        ? Optional.empty()
        : Optional.of(
            "streams and file sets are loaded by the runner, in the job, and not over JDBC");
  }

  /** How many entities may load at once. */
  default int entitiesAtOnce() {
    return 1;
  }

  /** A loader that the calling thread may use while other threads use theirs. */
  default Loader forThisThread() {
    return this;
  }
}
