package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a topic's records into rows, as strictly as {@link FileRows} does with files. Each record
 * comes with the columns of {@link #INPUT}, and perhaps its {@code _metadata}, which is passed on
 * after the columns of {@link FileShape#rowSchema}.
 */
public record RecordRows(FileShape shape, CollectionAccumulator<LakeFailure> warnings)
    implements MapPartitionsFunction<Row, Row> {
  public static final List<String> INPUT = List.of("value", "topic", "partition", "offset");

  /** Reads the values of one format. */
  interface ValueReader {
    /** Fills in the row, or returns why the value as a whole is not of the format. */
    Optional<String> read(byte[] value, @Nullable Object[] row, Misfits misfits) throws IOException;
  }

  @Override
  public Iterator<Row> call(Iterator<Row> records) throws IOException {
    return new Reading(this, records);
  }

  private static Optional<String> readText(byte[] value, @Nullable Object[] row, Misfits misfits) {
    row[0] = Stored.text(value);
    return row[0] instanceof String ? Optional.empty() : Optional.of("its value is not UTF-8");
  }

  private static final class Reading implements Iterator<Row> {
    private final RecordRows source;
    private final Iterator<Row> records;
    private final DataFile place;
    private final Misfits misfits;
    private final ValueReader reader;
    private Row record = RowFactory.create();
    private boolean hasWarned;

    Reading(RecordRows source, Iterator<Row> records) throws IOException {
      this.source = source;
      this.records = records;
      this.place =
          DataFile.ofRecords(
              source.shape(),
              () ->
                  record.size() == 0
                      ? source.shape().shownAs()
                      : "topic "
                          + record.get(1)
                          + ", partition "
                          + record.get(2)
                          + ", offset "
                          + record.get(3));
      this.misfits = new Misfits(place);
      this.reader =
          switch (source.shape().format()) {
            case "json" -> new JsonRows(place)::readOne;
            case "avro" -> new AvroRecords(place);
            default -> RecordRows::readText;
          };
    }

    @Override
    public boolean hasNext() {
      return records.hasNext();
    }

    @Override
    public Row next() {
      record = records.next();
      int columns = source.shape().columns().size();
      @Nullable Object[] row = new Object[columns + 1 + record.size() - INPUT.size()];
      if (record.get(0) instanceof byte[] value) {
        read(value, row);
      }
      row[columns] = misfits.take();
      if (record.size() > INPUT.size()) {
        row[columns + 1] = record.get(INPUT.size());
      }
      return RowFactory.create(row);
    }

    private void read(byte[] value, @Nullable Object[] row) {
      try {
        reader
            .read(value, row, misfits)
            .ifPresent(
                cause -> {
                  Arrays.fill(row, null);
                  misfits.take();
                  Object text = source.shape().format().equals("avro") ? value : Stored.text(value);
                  misfits.other(
                      0,
                      text instanceof String ? "_corrupt_record" : "_corrupt_bytes",
                      text instanceof String whole
                          ? whole
                          : Base64.getEncoder().encodeToString(value),
                      cause,
                      place.mend());
                });
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      if (!hasWarned) {
        misfits
            .warning()
            .ifPresent(
                warning -> {
                  hasWarned = true;
                  source.warnings().add(warning);
                });
      }
    }
  }
}
