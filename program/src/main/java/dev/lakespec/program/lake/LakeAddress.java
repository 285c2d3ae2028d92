package dev.lakespec.program.lake;

import dev.lakespec.program.names.Naming;
import org.jspecify.annotations.Nullable;

/**
 * Where one environment's lake is, and how to reach it. This much is known even while an entity of
 * the spec has errors.
 *
 * @param lake the name that the lake's objects are marked with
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
    Naming naming,
    EngineSpec engine,
    String stateFolder,
    String recordsFolder,
    @Nullable String leaseFolder,
    String localFolder) {
  /** The file that lists the former folders of the tables that plans have relocated or dropped. */
  public String folderList() {
    return recordsFolder + "/folders.json";
  }
}
