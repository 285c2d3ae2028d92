package dev.lakespec.runtime.internal.engine;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.flow.BoundQuery;
import dev.lakespec.compiler.internal.flow.FileCopy;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.LoadScript;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The part of an engine that a run needs. */
public interface Loader extends Statements {
  /**
   * Reads what a flow's load reads, and calls {@code eachBatch} once for each batch of new rows.
   *
   * @param fromStart whether a stream forgets what it has loaded
   * @return the number of rows that a watermark left out
   */
  long load(Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Notices notices);

  /** Runs a query whose result is small, and which may read file sets. */
  Rows query(BoundQuery query, Notices notices);

  /** Returns the number of files that were new. */
  int copy(FileCopy copy, Notices notices);

  /** A table's properties, or none if there is no such table. */
  Map<String, String> propertiesOf(ObjectName table);

  /** False for an engine that is only sent SQL, and so has no streams either. */
  boolean readsFiles();

  /** Why this engine leaves a flow to the runner, if it does. */
  default Optional<String> whyNot(Flow flow) {
    LoadScript load = flow.load();
    return readsFiles()
            || (flow.copy() == null
                && (load == null || (load.checkpoint() == null && load.files().isEmpty())))
        ? Optional.empty()
        : Optional.of(
            "streams and file sets are loaded by the runner, in the job, and not over JDBC");
  }
}
