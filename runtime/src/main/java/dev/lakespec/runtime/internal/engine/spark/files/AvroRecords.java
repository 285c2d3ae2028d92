package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.topics.Topics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** The Avro values of a topic, read by their writer's schema. */
final class AvroRecords implements Stored.File, RecordRows.ValueReader {
  /** A schema registry's header is a zero byte, and the schema's id in four bytes. */
  private static final int HEADER = 5;

  private final Schema schema;
  private final @Nullable String schemaId;
  private final GenericDatumReader<Object> reader;
  private final AvroValues values;
  private final TypedRows rows;
  private Stored.@Nullable Struct current;

  AvroRecords(DataFile records) {
    this.schema = new Schema.Parser().parse(records.shape().option(Topics.SCHEMA, ""));
    this.schemaId = records.shape().options().get(Topics.SCHEMA_ID);
    this.reader = new GenericDatumReader<>(schema, schema, AvroValues.readingModel());
    this.values = new AvroValues(schema, Rebasing.ofDatetimes(records, key -> null));
    this.rows = new TypedRows(records, this);
  }

  @Override
  public Optional<String> read(byte[] value, @Nullable Object[] row, Misfits misfits)
      throws IOException {
    Integer id = value.length >= HEADER && value[0] == 0 ? ByteBuffer.wrap(value).getInt(1) : null;
    if (schemaId != null && !Integer.valueOf(schemaId).equals(id)) {
      return Optional.of(
          id == null
              ? "its value has no header of a schema registry"
              : "its value was written with the schema "
                  + id
                  + ", and `"
                  + Topics.SCHEMA_ID
                  + "` is "
                  + schemaId);
    }
    current = decoded(value, schemaId == null ? 0 : HEADER);
    if (current == null) {
      return Optional.of(
          "its value was not written with this Avro schema"
              + (schemaId == null && id != null && decoded(value, HEADER) != null
                  ? ", unless it starts with a schema registry's header, which "
                      + Topics.SCHEMA_ID
                      + " = "
                      + id
                      + " in OPTIONS passes over"
                  : ""));
    }
    rows.next(row, misfits);
    return Optional.empty();
  }

  /** Null unless the bytes are exactly one record. */
  private Stored.@Nullable Struct decoded(byte[] value, int start) {
    try {
      // Skipping allocates nothing, while reading would believe any length that foreign bytes
      // claim.
      BinaryDecoder trial =
          DecoderFactory.get().binaryDecoder(value, start, value.length - start, null);
      GenericDatumReader.skip(schema, trial);
      return trial.isEnd()
          ? values.rowOf(
              reader.read(
                  null,
                  DecoderFactory.get().binaryDecoder(value, start, value.length - start, trial)))
          : null;
    } catch (LakeFailure refused) {
      throw refused;
    } catch (IOException | RuntimeException foreign) {
      return null;
    }
  }

  @Override
  public List<StoredType.Field> columns() {
    return values.columns();
  }

  @Override
  public Stored.@Nullable Struct next() {
    return current;
  }
}
