package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Inserts;
import dev.lakespec.program.files.FileSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} executes for one entity.
 *
 * @param batch the query whose rows are evaluated once and kept as the view {@link #BATCH}, if any
 * @param checkpoint set if that query is a stream or has {@code snapshots}; the operations then run
 *     once for each batch
 * @param inputs null unless a run may leave the entity alone when they have not changed
 */
@Unstable
public record LoadScript(
    List<FileSource> files,
    @Nullable String batch,
    @Nullable String checkpoint,
    List<BatchOperation> operations,
    @Nullable Inputs inputs,
    @Nullable Snapshots snapshots) {
  public static final String BATCH = "batch";

  /** Those of {@link #files} that are topics. */
  public List<FileSource> topicReads() {
    return files.stream().filter(read -> read.topics() != null).toList();
  }

  /**
   * The query for the rows that the load writes. Without a batch, it is that of the one {@code
   * INSERT}.
   */
  public String rows() {
    return batch != null
        ? batch
        : Inserts.rowsOf(
            operations.stream()
                .filter(BatchOperation.Write.class::isInstance)
                .findFirst()
                .orElseThrow()
                .sql());
  }
}
