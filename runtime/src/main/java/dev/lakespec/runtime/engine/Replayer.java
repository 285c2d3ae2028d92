package dev.lakespec.runtime.engine;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.upkeep.Replay;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of an engine that moves rows out of quarantine. A replay is first saved whole in a
 * folder, with its rows and its statements, so that it can be finished after a crash whatever the
 * spec says by then.
 */
public interface Replayer {
  /**
   * A column that the table gained after it had quarantined rows, and that is NULL in all of those.
   */
  Optional<String> columnAddedLater(Replay replay);

  /**
   * Evaluates the replay's batch, and gives it to {@code check}. The batch's writes are saved, and
   * not run.
   *
   * @param folder where to save the replay if it changes anything; null to save nothing
   */
  void prepare(Replay replay, String id, @Nullable String folder, Consumer<Batch> check);

  /**
   * The steps that are left of the replay in a folder, if there is one. Each takes effect only
   * once, and the last deletes the folder.
   */
  List<Runnable> replaySteps(String folder);

  /**
   * Gives up the replay in a folder, if its entity's table is one of these, which have been
   * restored.
   */
  void discardIfAmong(String folder, Set<ObjectName> tables);
}
