package dev.lakespec.program.lake;

import dev.lakespec.program.names.Naming;
import org.jspecify.annotations.Nullable;

/**
 * Where one environment's lake is, and how to reach it. This much is known even while an entity of
 * the spec has errors.
 *
 * @param lake the name that the lake's objects are marked with
 * @param label what the environment's schemas are marked with. It differs from {@code environment}
 *     where variables let one environment stand for several lakes
 * @param stateFolder the folder that holds the lake's checkpoints and its lists of copied files
 * @param recordsFolder the folder, directly below the lake's root, that holds the run log and the
 *     list of former folders
 * @param leaseFolder where a driver of Spark takes its lease; null if the lake needs none
 * @param localFolder the path from the project folder to the lock, the log and the embedded
 *     metastore
 */
public record LakeAddress(
    String lake,
    String environment,
    String label,
    Naming naming,
    EngineSpec engine,
    String stateFolder,
    String recordsFolder,
    @Nullable String leaseFolder,
    String localFolder) {
  /**
   * The folder of the lake's history: what each command found, and the checkpoints as they were
   * then.
   */
  public String historyFolder() {
    return stateFolder + "/history/" + lake + "." + label;
  }

  /** The folder of a replay that has not ended. */
  public String replayFolder() {
    return historyFolder() + "/replay";
  }

  /** The folder in which the clones of this lake note themselves. */
  public String clonesFolder() {
    return recordsFolder + "/clones";
  }

  /** The file that lists the former folders of the tables that plans have relocated or dropped. */
  public String folderList() {
    return recordsFolder + "/folders.json";
  }
}
