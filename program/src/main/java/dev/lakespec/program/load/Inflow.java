package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import java.util.List;

/**
 * One of the queries that feed an entity, with a checkpoint of its own: a {@code FLOW}, or the
 * entity's own query.
 *
 * @param once whether the query is no stream, and runs only once
 * @param streamedTables the tables of the project that the query reads as streams
 * @param changeFeeds those of them whose change feed it reads
 */
@Unstable
public record Inflow(
    String name,
    boolean once,
    LoadScript load,
    List<ObjectName> streamedTables,
    List<ObjectName> changeFeeds) {
  /** The name that stands for the entity's own query. */
  public static final String OWN_QUERY = "";

  /**
   * Added to the folder of an entity's own checkpoint, this gives the folder that holds those of
   * its flows.
   */
  public static final String FOLDER_SUFFIX = ".flows";

  /**
   * The queries of an entity that has flows. {@code checkpoint} is where that of its own query
   * lies, or would lie.
   */
  public record All(String checkpoint, List<Inflow> each) {}

  public static String checkpointOf(String ownCheckpoint, String name) {
    return name.equals(OWN_QUERY) ? ownCheckpoint : ownCheckpoint + FOLDER_SUFFIX + "/" + name;
  }
}
