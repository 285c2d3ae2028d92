package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.mapred.FsInput;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** An Avro file, read by its own schema. */
final class AvroFile implements Stored.File {
  private final long length;
  private final DataFileReader<Object> reader;
  private final AvroValues values;

  AvroFile(DataFile file, Configuration settings, Consumer<Closeable> opened) throws IOException {
    FsInput bytes = new FsInput(file.bytes(), file.storage(settings));
    opened.accept(bytes);
    this.length = bytes.length();
    this.reader =
        new DataFileReader<>(
            bytes, new GenericDatumReader<>(null, null, AvroValues.readingModel()));
    if (reader.getSchema().getType() != Schema.Type.RECORD) {
      throw file.fault(
          0,
          "its rows are not records, so they have no columns",
          "have it written with a record as its schema");
    }
    this.values =
        new AvroValues(reader.getSchema(), Rebasing.ofDatetimes(file, reader::getMetaString));
  }

  @Override
  public List<StoredType.Field> columns() {
    return values.columns();
  }

  @Override
  public Stored.@Nullable Struct next() throws IOException {
    if (reader.hasNext()) {
      return values.rowOf(reader.next());
    }
    // Avro mistakes a truncated block for the end of the file.
    if (reader.previousSync() != length) {
      throw new EOFException("its last block is cut off");
    }
    return null;
  }
}
