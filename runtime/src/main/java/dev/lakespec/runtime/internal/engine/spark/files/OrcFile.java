package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * An ORC file, read by its own schema. An ORC timestamp is a local time with no zone. Only Spark
 * uses it to store an instant, in the time zone of its JVM, so files that Spark wrote are read back
 * in that way.
 */
final class OrcFile implements Stored.File {
  private final boolean isFromSpark;
  private final Rebasing calendar;
  private final RecordReader reader;
  private final VectorizedRowBatch batch;
  private final List<String> names;
  private final List<Decoder> columns;
  private int next;

  /** {@code decode} gives the {@link Stored} value at a position of the vector. */
  private record Decoder(
      StoredType type, ColumnVector vector, IntFunction<@Nullable Object> decode) {
    @Nullable Object at(int row) {
      int position = vector.isRepeating ? 0 : row;
      return !vector.noNulls && vector.isNull[position] ? null : decode.apply(position);
    }
  }

  OrcFile(DataFile file, Configuration settings, Consumer<Closeable> opened) throws IOException {
    var options = org.apache.orc.OrcFile.readerOptions(settings).filesystem(file.storage(settings));
    try (Reader footer = org.apache.orc.OrcFile.createReader(file.bytes(), options)) {
      this.isFromSpark = footer.hasMetadataValue(Rebasing.SPARK_VERSION);
    }
    Reader whole =
        org.apache.orc.OrcFile.createReader(
            file.bytes(),
            options.useUTCTimestamp(!isFromSpark).convertToProlepticGregorian(!isFromSpark));
    opened.accept(whole);
    this.calendar =
        new Rebasing(
            file,
            "",
            isFromSpark ? Rebasing.Mode.LEGACY : Rebasing.Mode.CORRECTED,
            ZoneId.systemDefault());
    TypeDescription schema = whole.getSchema();
    if (schema.getCategory() != TypeDescription.Category.STRUCT) {
      throw file.fault(
          0,
          "its rows are not structs, so they have no columns",
          "have it written with a struct as its schema");
    }
    this.reader = whole.rows();
    opened.accept(reader);
    this.batch = schema.createRowBatch();
    this.names = schema.getFieldNames();
    this.columns = decodersOf(schema, batch.cols);
  }

  @Override
  public List<StoredType.Field> columns() {
    return fields(names, columns);
  }

  @Override
  public Stored.@Nullable Struct next() throws IOException {
    if (next == batch.size) {
      next = 0;
      if (!reader.nextBatch(batch)) {
        return null;
      }
    }
    return struct(names, columns, next++);
  }

  private List<Decoder> decodersOf(TypeDescription parent, ColumnVector... vectors) {
    return IntStream.range(0, vectors.length)
        .mapToObj(at -> decoderOf(parent.getChildren().get(at), vectors[at]))
        .toList();
  }

  private Decoder decoderOf(TypeDescription type, ColumnVector vector) {
    return switch (type.getCategory()) {
      case BOOLEAN -> simple(DataTypes.BooleanType, vector, at -> integer(vector, at) != 0);
      case BYTE -> simple(DataTypes.ByteType, vector, at -> integer(vector, at));
      case SHORT -> simple(DataTypes.ShortType, vector, at -> integer(vector, at));
      case INT -> simple(DataTypes.IntegerType, vector, at -> integer(vector, at));
      case LONG ->
          "timestamp_ntz".equals(type.getAttributeValue("spark.sql.catalyst.type"))
              ? simple(
                  DataTypes.TimestampNTZType,
                  vector,
                  at -> TimeScale.MICROS.timestamp(integer(vector, at), false, calendar))
              : simple(DataTypes.LongType, vector, at -> integer(vector, at));
      case FLOAT ->
          simple(
              DataTypes.FloatType, vector, at -> (float) ((DoubleColumnVector) vector).vector[at]);
      case DOUBLE ->
          simple(DataTypes.DoubleType, vector, at -> ((DoubleColumnVector) vector).vector[at]);
      case DECIMAL ->
          new Decoder(
              StoredType.decimal(type.getPrecision(), type.getScale()),
              vector,
              at -> decimal((DecimalColumnVector) vector, at, type.getScale()));
      case STRING, CHAR, VARCHAR ->
          simple(DataTypes.StringType, vector, at -> Stored.text(bytes(vector, at)));
      case DATE -> simple(DataTypes.DateType, vector, at -> calendar.date(integer(vector, at)));
      case TIMESTAMP_INSTANT -> simple(DataTypes.TimestampType, vector, at -> instant(vector, at));
      case TIMESTAMP ->
          simple(
              DataTypes.TimestampType,
              vector,
              at ->
                  isFromSpark
                      ? instant(vector, at)
                      : LocalDateTime.ofInstant(instant(vector, at), ZoneOffset.UTC));
      case STRUCT -> {
        List<Decoder> parts = decodersOf(type, ((StructColumnVector) vector).fields);
        yield new Decoder(
            StoredType.struct(fields(type.getFieldNames(), parts)),
            vector,
            at -> struct(type.getFieldNames(), parts, at));
      }
      case LIST -> {
        ListColumnVector list = (ListColumnVector) vector;
        Decoder element = decodersOf(type, list.child).get(0);
        yield new Decoder(StoredType.array(element.type()), list, at -> items(list, at, element));
      }
      case MAP -> {
        MapColumnVector map = (MapColumnVector) vector;
        List<Decoder> parts = decodersOf(type, map.keys, map.values);
        yield new Decoder(
            StoredType.map(parts.get(0).type(), parts.get(1).type()),
            map,
            at -> new Stored.Entries(items(map, at, parts.get(0)), items(map, at, parts.get(1))));
      }
      case UNION -> {
        UnionColumnVector union = (UnionColumnVector) vector;
        List<Decoder> members = decodersOf(type, union.fields);
        yield new Decoder(
            StoredType.union(members.stream().map(Decoder::type).toList()),
            union,
            at -> {
              Object value = members.get(union.tags[at]).at(at);
              return value == null ? null : new Stored.Member(union.tags[at], value);
            });
      }
      default -> simple(DataTypes.BinaryType, vector, at -> bytes(vector, at));
    };
  }

  private static Decoder simple(
      DataType type, ColumnVector vector, IntFunction<@Nullable Object> decode) {
    return new Decoder(StoredType.of(type), vector, decode);
  }

  private static long integer(ColumnVector vector, int at) {
    return ((LongColumnVector) vector).vector[at];
  }

  /** Restores the trailing zeros, which ORC drops and the other formats keep. */
  private static BigDecimal decimal(DecimalColumnVector vector, int at, int scale) {
    BigDecimal value = vector.vector[at].getHiveDecimal().bigDecimalValue();
    return value.setScale(Math.max(scale, value.scale()));
  }

  private static byte[] bytes(ColumnVector vector, int at) {
    BytesColumnVector all = (BytesColumnVector) vector;
    return all.length[at] == 0
        ? new byte[0]
        : Arrays.copyOfRange(all.vector[at], all.start[at], all.start[at] + all.length[at]);
  }

  private Instant instant(ColumnVector vector, int at) {
    TimestampColumnVector all = (TimestampColumnVector) vector;
    return calendar.instant(
        Instant.ofEpochSecond(Math.floorDiv(all.time[at], 1000), all.nanos[at]));
  }

  private static List<@Nullable Object> items(MultiValuedColumnVector all, int at, Decoder item) {
    List<@Nullable Object> items = new ArrayList<>();
    for (int index = 0; index < all.lengths[at]; index++) {
      items.add(item.at((int) all.offsets[at] + index));
    }
    return items;
  }

  private static Stored.Struct struct(List<String> names, List<Decoder> parts, int row) {
    @Nullable Object[] values = new Object[parts.size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = parts.get(at).at(row);
    }
    return new Stored.Struct(names, values);
  }

  private static List<StoredType.Field> fields(List<String> names, List<Decoder> parts) {
    return IntStream.range(0, names.size())
        .mapToObj(at -> new StoredType.Field(names.get(at), parts.get(at).type()))
        .toList();
  }
}
