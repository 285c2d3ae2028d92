package dev.lakespec.runtime.internal.engine.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The modification times of the files that {@code COPY FROM} has copied. An object store gives a
 * copy the time of the copying, so there a hidden note beside the copy has the original's time, as
 * an ISO 8601 instant.
 */
public final class OriginalTimes {
  private OriginalTimes() {}

  public static Path noteOf(Path copy) {
    return new Path(copy.getParent() + "/." + copy.getName() + ".time");
  }

  /** Empty if the file has no note, and so has the right time itself. */
  public static Optional<Instant> of(Path copy, FileSystem storage) throws IOException {
    try (InputStream note = storage.open(noteOf(copy))) {
      return Optional.of(Instant.parse(new String(note.readAllBytes(), UTF_8)));
    } catch (FileNotFoundException none) {
      return Optional.empty();
    }
  }
}
