package dev.lakespec.runtime.internal.engine.spark.stream;

import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;

/**
 * Spark's own record of a stream's batches, in its checkpoint. Each batch that was begun has a file
 * under {@code offsets}, and each that was finished has a file under {@code commits}.
 */
public final class BatchLog {
  /** After these, the file of a batch has one line for each source. */
  private static final int HEADER_LINES = 2;

  private final Folders folders;
  private final Path checkpoint;

  /** The last batch that was finished, or -1. */
  public final long finished;

  public BatchLog(Folders folders, Path checkpoint) throws IOException {
    this.folders = folders;
    this.checkpoint = checkpoint;
    this.finished = numbersIn("commits").max().orElse(-1);
  }

  private java.util.stream.LongStream numbersIn(String folder) throws IOException {
    return folders.filesIn(new Path(checkpoint, folder)).keySet().stream()
        .filter(name -> name.matches("\\d+"))
        .mapToLong(Long::parseLong);
  }

  /** Whether no batch was ever begun. */
  boolean isBlank() throws IOException {
    return numbersIn("offsets").findAny().isEmpty();
  }

  /** The batch that was begun and not finished, or -1. */
  public long unfinished() throws IOException {
    return folders.exists(offsets(finished + 1)) ? finished + 1 : -1;
  }

  /** Forgets the unfinished batch, so that the stream chooses that batch's rows and files again. */
  void forgetUnfinished() throws IOException {
    folders.delete(offsets(finished + 1));
    SeenFiles.in(folders, checkpoint).forgetAfter(sources());
  }

  /** The id that Spark gave the stream, or empty text if it never started. */
  public String streamId() throws IOException {
    return folders
        .read(new Path(checkpoint, "metadata"))
        .flatMap(Json::read)
        .map(metadata -> metadata.path("id").asText())
        .orElse("");
  }

  /** Returns the offset of each source after the last finished batch. */
  public List<String> sources() throws IOException {
    return lines(finished).stream().skip(HEADER_LINES).toList();
  }

  /** Changes where one source stands after a batch. */
  void edit(long batch, int source, UnaryOperator<String> change) throws IOException {
    List<String> lines = new ArrayList<>(lines(batch));
    lines.set(HEADER_LINES + source, change.apply(lines.get(HEADER_LINES + source)));
    folders.write(offsets(batch), String.join("\n", lines));
  }

  public Path offsets(long batch) {
    return new Path(checkpoint, "offsets/" + batch);
  }

  public List<String> lines(long batch) throws IOException {
    return folders.read(offsets(batch)).map(text -> text.lines().toList()).orElse(List.of());
  }
}
