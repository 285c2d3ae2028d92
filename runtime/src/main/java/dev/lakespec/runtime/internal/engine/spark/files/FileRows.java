package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.result.LakeFailure;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Turns a listing of files into their rows, without holding a whole file in memory. Each row of the
 * listing is a file's {@code _metadata}, and its content if the file cannot be opened directly. If
 * {@code withMetadata} is set, {@code _metadata} is appended after the columns of {@link
 * FileShape#rowSchema}.
 *
 * @param warnings receives a warning for each of the first few files with doubtful values
 */
public record FileRows(
    FileShape shape,
    SerializableConfiguration settings,
    boolean withMetadata,
    CollectionAccumulator<LakeFailure> warnings)
    implements MapPartitionsFunction<Row, Row> {
  @Override
  public Iterator<Row> call(Iterator<Row> listing) {
    TaskFiles files = new TaskFiles();
    Optional.ofNullable(TaskContext.get())
        .ifPresent(
            task ->
                task.addTaskCompletionListener((TaskCompletionListener) ended -> files.close()));
    try {
      files.add(listing, shape, settings.value());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    AllRows rows = new AllRows(this, files.iterator());
    // Close the open file when the Spark task ends, since a task that fails or reaches a LIMIT
    // stops in the middle of a file.
    Optional.ofNullable(TaskContext.get())
        .ifPresent(
            task -> task.addTaskCompletionListener((TaskCompletionListener) ended -> rows.close()));
    return rows;
  }

  static RowReader openText(DataFile file, FileText text) throws IOException {
    FileShape shape = file.shape();
    int first = shape.inFiles()[0];
    return switch (shape.format()) {
      case "csv" -> new CsvRows(file, text);
      case "json" -> new JsonRows(file, text);
      default ->
          (row, misfits) -> {
            String line =
                shape.isOn("wholetext")
                    ? org.apache.commons.io.IOUtils.toString(text.reader())
                    : text.reader().readLine();
            row[first] = line;
            return line != null && !(line.isEmpty() && shape.isOn("wholetext"));
          };
    };
  }

  /**
   * A file that is being read. Each of its rows starts as a copy of {@code blank}, which holds the
   * partition values and the metadata.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is only ever copied.
  private record Open(RowReader reader, Misfits misfits, @Nullable Object[] blank) {}

  private static final class AllRows implements Iterator<Row> {
    private final FileRows source;
    private final Iterator<TaskFiles.Listed> files;
    private final CompressionCodecFactory codecs;
    private final Deque<Closeable> streams = new ArrayDeque<>();
    private @Nullable DataFile file;
    private @Nullable Open open;
    private @Nullable Row ahead;
    private int warned;

    AllRows(FileRows source, Iterator<TaskFiles.Listed> files) {
      this.source = source;
      this.files = files;
      this.codecs = new CompressionCodecFactory(source.settings().value());
    }

    @Override
    public boolean hasNext() {
      try {
        while (ahead == null && (open != null || files.hasNext())) {
          open = open == null ? openNext() : open;
          @Nullable Object[] row = open.blank().clone();
          if (open.reader().next(row, open.misfits())) {
            row[source.shape().columns().size()] = open.misfits().take();
            ahead = RowFactory.create(row);
          } else {
            open.misfits()
                .warning()
                .filter(any -> warned++ < FileWarnings.MAX_PER_TASK)
                .ifPresent(source.warnings()::add);
            close();
          }
        }
        return ahead != null;
      } catch (IOException failure) {
        throw unreadable(failure);
      } catch (UncheckedIOException failure) {
        throw unreadable(requireNonNull(failure.getCause()));
      }
    }

    private LakeFailure unreadable(IOException failure) {
      DataFile failed = requireNonNull(file);
      try {
        return faultOf(failed, failure, () -> unpack(failed));
      } finally {
        close();
      }
    }

    private InputStream unpack(DataFile packed) throws IOException {
      return Packing.unpack(packed, source.settings().value(), codecs, streams::push);
    }

    private Open openNext() throws IOException {
      TaskFiles.Listed listed = files.next();
      file = listed.file();
      // input_file_name() reads this value. Spark's own readers set it in the same way.
      InputFileBlockHolder.set(listed.uri(), 0, listed.size());
      @Nullable Object[] blank = Partitions.rowOf(file);
      if (source.withMetadata()) {
        blank = Arrays.copyOf(blank, blank.length + 1);
        blank[blank.length - 1] = listed.metadata();
      }
      return new Open(
          source.shape().isTyped()
              ? new TypedRows(file, source.settings().value(), streams::push)
              : openText(file, FileText.of(file, unpack(file))),
          new Misfits(file),
          blank);
    }

    @Override
    public Row next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Row row = requireNonNull(ahead);
      ahead = null;
      return row;
    }

    void close() {
      open = null;
      while (!streams.isEmpty()) {
        org.apache.commons.io.IOUtils.closeQuietly(streams.pop());
      }
    }
  }

  /** {@code bytes} opens the file again, to look for the encoding that it has. */
  static LakeFailure faultOf(DataFile file, IOException failure, IOSupplier<InputStream> bytes) {
    try {
      return failure instanceof CharacterCodingException
          ? Encodings.fault(file, bytes)
          : file.unreadable(failure);
    } catch (IOException broken) {
      return file.unreadable(broken);
    }
  }
}
