package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.jdk.javaapi.CollectionConverters;

/** Parquet, Avro and ORC files as other writers than Spark make them. */
class TypedFilesTest {
  @TempDir Path folder;
  private String format = "parquet";
  private boolean rescues;
  private boolean dictionary;
  private List<String> partitions = List.of();
  private String subfolder = "";
  private final Map<String, String> options = new HashMap<>();

  private Path path() {
    return folder.resolve(subfolder + "a." + format);
  }

  private FileShape shape(String columns) {
    return new FileShape(
        folder.toString(),
        "data",
        format,
        StructType.fromDDL(columns),
        partitions,
        null,
        options,
        rescues);
  }

  private List<String> read(String columns) {
    return OneFile.read(shape(columns), path(), new CollectionAccumulator<>()).stream()
        .map(row -> OneFile.withoutPath(shown(row)))
        .toList();
  }

  private static String shown(Object value) {
    if (value instanceof Row row) {
      return shown(IntStream.range(0, row.size()).mapToObj(row::get).toArray());
    } else if (value instanceof Object[] items) {
      return Arrays.stream(items).map(TypedFilesTest::shown).collect(joining(",", "[", "]"));
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return CollectionConverters.asJava(map).toString();
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
  }

  /** The message and the hint. */
  private String failure(String columns) {
    LakeFailure failure = catchThrowableOfType(LakeFailure.class, () -> read(columns));
    assertThat(failure).hasMessageContaining("data/" + subfolder + "a." + format);
    return failure.getMessage() + "\n" + failure.hint();
  }

  private void parquet(String fields, int rows, Consumer<Group> fill) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    Files.createDirectories(path().getParent());
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path()))
            .withConf(OneFile.SETTINGS.value())
            .withType(schema)
            .withDictionaryEncoding(dictionary)
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .build()) {
      for (int count = 0; count < rows; count++) {
        Group row = new SimpleGroup(schema);
        fill.accept(row);
        writer.write(row);
      }
    }
  }

  /** The rows are in Avro's JSON encoding. */
  private void avro(String fields, String... rows) throws IOException {
    format = "avro";
    Schema schema =
        new Schema.Parser()
            .parse(
                ("{'type': 'record', 'name': 'r', 'fields': [" + fields + "]}").replace('\'', '"'));
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, path().toFile());
      for (String row : rows) {
        writer.append(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, row.replace('\'', '"'))));
        writer.sync();
      }
    }
  }

  /** A result that starts with {@code !} is the type that the hint names. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int32 v (INTEGER(8,false)) | 200 | TINYINT | !SMALLINT
      int32 v (INTEGER(8,false)) | 100 | TINYINT | 100
      int32 v (INTEGER(16,false)) | 65535 | SMALLINT | !INT
      int32 v (INTEGER(32,false)) | 3000000000 | INT | !BIGINT
      int32 v (INTEGER(32,false)) | 3000000000 | BIGINT | 3000000000
      int32 v (INTEGER(32,false)) | 3000000000 | DOUBLE | 3.0E9
      int64 v (INTEGER(64,false)) | 18446744073709551615 | BIGINT | !DECIMAL(20,0)
      int64 v (INTEGER(64,false)) | 18446744073709551615 | DECIMAL(20,0) | 18446744073709551615
      int64 v (INTEGER(64,false)) | 7 | INT | 7
      int32 v | 300 | TINYINT | !INT
      int32 v | 16777217 | FLOAT | !INT
      int32 v | 123 | DECIMAL(5,2) | 123
      int32 v | 1234 | DECIMAL(5,2) | !INT
      int32 v | 20240105 | DATE | !INT
      int32 v | 1 | BOOLEAN | !INT
      int64 v | 2 | DOUBLE | 2.0
      int64 v | 9007199254740993 | DOUBLE | !BIGINT
      int64 v | 9223372036854775807 | DOUBLE | !BIGINT
      int64 v | -5 | STRING | -5
      double v | 2.0 | INT | 2
      double v | 2.5 | INT | !DOUBLE
      double v | 9223372036854775808 | BIGINT | !DOUBLE
      double v | NaN | BIGINT | !DOUBLE
      double v | NaN | FLOAT | NaN
      double v | 1.5 | FLOAT | 1.5
      double v | 0.1 | FLOAT | !DOUBLE
      double v | 1e300 | FLOAT | !DOUBLE
      double v | 19.99 | DECIMAL(4,2) | 19.99
      double v | 0.30000000000000004 | DECIMAL(4,2) | !DOUBLE
      float v | 0.1 | DOUBLE | 0.10000000149011612
      float v | 0.1 | DECIMAL(4,2) | 0.1
      int64 v (DECIMAL(18,2)) | 1999 | DOUBLE | 19.99
      int64 v (DECIMAL(18,2)) | 123456789012345678 | DOUBLE | !DECIMAL(18,2)
      int64 v (DECIMAL(18,2)) | 1999 | BIGINT | !DECIMAL(18,2)
      int64 v (DECIMAL(18,2)) | 1900 | BIGINT | 19
      int64 v (DECIMAL(18,2)) | 1999 | DECIMAL(3,1) | !DECIMAL(18,2)
      int64 v (DECIMAL(18,2)) | 1990 | DECIMAL(3,1) | 19.9
      binary v (DECIMAL(50,2)) | 07cf | INT | !STRING
      int64 v (TIMESTAMP(NANOS,false)) | 1704450600000000000 | TIMESTAMP | 2024-01-05T10:30:00Z
      int64 v (TIMESTAMP(NANOS,true)) | -1000 | TIMESTAMP_NTZ | 1969-12-31T23:59:59.999999
      int64 v (TIMESTAMP(NANOS,false)) | 1704450600000000001 | TIMESTAMP | !STRING
      int64 v (TIMESTAMP(NANOS,true)) | 1704450600000000001 | STRING | 2024-01-05T10:30:00.000000001Z
      int64 v (TIMESTAMP(NANOS,true)) | 1704450600000000001 | BIGINT | 1704450600000000001
      int64 v (TIMESTAMP(MILLIS,true)) | 1704450600000 | DATE | !TIMESTAMP
      int64 v (TIMESTAMP(MILLIS,true)) | 1704412800000 | DATE | 2024-01-05
      int64 v (TIMESTAMP(MILLIS,true)) | 9223372036854775807 | TIMESTAMP | !STRING
      int64 v (TIMESTAMP(MICROS,false)) | 0 | BIGINT | !TIMESTAMP_NTZ
      int96 v | 1000 | TIMESTAMP | 1970-01-01T00:00:00.000001Z
      int96 v | 1001 | TIMESTAMP | !STRING
      int32 v (DATE) | 19727 | TIMESTAMP | 2024-01-05T00:00:00Z
      int32 v (DATE) | 19727 | INT | !DATE
      int32 v (TIME(MILLIS,false)) | 3600000 | STRING | 01:00:00
      int32 v (TIME(MILLIS,false)) | 3600000 | INT | 3600000
      binary v (STRING) | 3132 | INT | 12
      binary v (STRING) | 312e35 | INT | !STRING
      binary v (STRING) | 3132 | BINARY | 3132
      binary v | c3ab | STRING | ë
      binary v | eb | STRING | !BINARY
      binary v (STRING) | eb | STRING | !BINARY
      fixed_len_byte_array(2) v (FLOAT16) | 00be | DOUBLE | -1.5
      fixed_len_byte_array(16) v (UUID) | 00112233445566778899aabbccddeeff | STRING | 00112233-4455-6677-8899-aabbccddeeff
      """)
  void aValueLoadsExactlyOrNamesATypeThatFits(
      String field, String value, String listed, String result) throws IOException {
    for (boolean encoded : List.of(false, true)) {
      dictionary = encoded;
      parquet(
          "optional " + field + ";",
          20,
          row -> {
            switch (field.substring(0, 5)) {
              case "int32" -> row.add("v", new BigInteger(value).intValue());
              case "int64" -> row.add("v", new BigInteger(value).longValue());
              case "int96" -> row.add("v", new NanoTime(2_440_588, Long.parseLong(value)));
              case "float" -> row.add("v", Float.parseFloat(value));
              case "doubl" -> row.add("v", Double.parseDouble(value));
              default -> row.add("v", Binary.fromConstantByteArray(HexFormat.of().parseHex(value)));
            }
          });
      if (result.startsWith("!")) {
        String fitting = result.substring(1);
        assertThat(failure("v " + listed))
            .contains(
                "row 1",
                "in `v` is no " + listed,
                "in this file, `v` is ",
                "list `v` as " + fitting);
        assertThat(read("v " + fitting)).hasSize(20).doesNotContain("[null,null]");
      } else {
        assertThat(read("v " + listed)).hasSize(20).containsOnly("[" + result + ",null]");
      }
    }
  }

  @Test
  void nestedValuesAreHeldToTheirTypesInEveryLayout() throws IOException {
    parquet(
        """
        optional group s { optional int32 N (INTEGER(32,false)); optional int32 more; }
        optional group a (LIST) { repeated group list { optional double element; } }
        optional group old (LIST) { repeated int64 array; }
        repeated int32 bare;
        optional group m (MAP) { repeated group key_value { required int64 key; optional double value; } }
        """,
        1,
        row -> {
          row.addGroup("s").append("N", -1).append("more", 5);
          Group list = row.addGroup("a");
          list.addGroup("list").append("element", 1.0);
          list.addGroup("list");
          list.addGroup("list").append("element", 2.5);
          row.addGroup("old").append("array", 3L);
          row.append("bare", 4).append("bare", 5);
          row.addGroup("m").addGroup("key_value").append("key", 6L).append("value", 7.0);
        });
    String columns =
        "s STRUCT<n: INT, absent: INT>, a ARRAY<INT>, old ARRAY<INT>, bare STRING, m MAP<INT, INT>";
    assertThat(failure(columns))
        .contains(
            "`4294967295` in `s.N` is no INT",
            "`s` is STRUCT<N: UINT32 (unsigned), more: INT>",
            "as STRUCT<N: BIGINT, more: INT>");
    assertThat(failure(columns.replace("n: INT", "n: BIGINT")))
        .contains("`s.more`", "allowExtraColumns");
    rescues = true;
    assertThat(read(columns))
        .containsExactly(
            "[[null,null],[1,null,null],[3],[4,5],{6=7},{\"s.N\":4294967295,\"s.more\":5,\"a[2]\":2.5}]");
    options.put("allowExtraColumns", "true");
    assertThat(read("s STRUCT<n: BIGINT>, a VARIANT, m INT"))
        .containsExactly("[[4294967295],[1.0,null,2.5],null,{\"m\":{\"6\":7.0}}]");
  }

  @Test
  void columnsAreMatchedByNameAndAgainstTheFolder() throws IOException {
    subfolder = "day=1/";
    partitions = List.of("day");
    parquet(
        "required int32 ID; required int64 day; required int32 pet;",
        1,
        row -> row.append("ID", 1).append("day", 2L).append("pet", 3));
    rescues = true;
    assertThat(read("id INT, day INT, age INT"))
        .containsExactly("[1,1,null,{\"_missing\":[\"age\"],\"day\":\"2\",\"pet\":3}]");
    rescues = false;
    assertThat(failure("id INT, day INT, pet INT")).contains("by its folder");
    partitions = List.of();
    options.putAll(Map.of("allowExtraColumns", "true", "allowMissingColumns", "true"));
    assertThat(read("age INT")).containsExactly("[null,null]");
  }

  @Test
  void aSensitiveValueStaysOutOfTheMessage() throws IOException {
    parquet("required binary v (STRING);", 1, row -> row.append("v", "a` secret"));
    assertThat(catchThrowableOfType(LakeFailure.class, () -> read("v INT")).hiding(List.of()))
        .hasMessageContaining("in `v` is no INT; in this file, `v` is STRING")
        .hasMessageNotContaining("secret");
  }

  @Test
  void theRebaseOptionsSayWhichCalendarAnOldDateIsOf() throws IOException {
    // The day before 1582-10-15.
    parquet("required int32 v (DATE);", 1, row -> row.append("v", -141_428));
    assertThat(read("v DATE")).containsExactly("[1582-10-14,null]");
    options.put("datetimeRebaseMode", "LEGACY");
    assertThat(read("v DATE")).containsExactly("[1582-10-04,null]");
    options.put("datetimeRebaseMode", "EXCEPTION");
    assertThat(failure("v DATE")).contains("datetimeRebaseMode = 'CORRECTED'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      optional int32 V; | v INT | true
      optional int32 v; | v BIGINT | true
      optional int64 v; | v INT | false
      optional int32 v (INTEGER(32,false)); | v BIGINT | false
      optional int64 v (TIMESTAMP(NANOS,true)); | v TIMESTAMP | false
      optional int96 v; | v TIMESTAMP | false
      optional binary v; | v STRING | false
      optional int32 v; optional int32 w; | v INT | false
      optional int32 v; | v INT, w INT | false
      optional group v { optional int32 a; } | v STRUCT<a: INT> | true
      optional group v { optional int32 a; optional int32 b; } | v STRUCT<a: INT> | false
      """)
  void sparkReadsOnlyAFileInWhichEveryValueMustFit(String fields, String columns, boolean matches)
      throws IOException {
    parquet(fields, 1, row -> {});
    assertThat(
            new MatchingParquet(shape(columns), OneFile.SETTINGS)
                .matches(path().toUri().toString()))
        .isEqualTo(matches);
  }

  @Test
  void avroIsReadByItsOwnSchema() throws IOException {
    avro(
        """
        {'name': 'u', 'type': ['null', 'long', 'string']},
        {'name': 't', 'type': {'type': 'long', 'logicalType': 'timestamp-nanos'}},
        {'name': 'd', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 4, 'scale': 2}},
        {'name': 'e', 'type': {'type': 'enum', 'name': 'e', 'symbols': ['A']}},
        {'name': 'next', 'type': {'type': 'record', 'name': 'n', 'fields': [{'name': 'n', 'type': ['null', 'n']}]}}
        """,
        "{'u': {'long': 1}, 't': 1000, 'd': 'd', 'e': 'A', 'next': {'n': {'n': {'n': null}}}}",
        "{'u': {'string': 'x'}, 't': 1001, 'd': 'e', 'e': 'A', 'next': {'n': null}}");
    String columns = "u INT, t TIMESTAMP, d INT, e STRING, next STRING";
    String union = "STRUCT<member0: BIGINT, member1: STRING>";
    assertThat(failure(columns)).contains("row 2", "`u` is UNION<BIGINT, STRING>", "as " + union);
    rescues = true;
    assertThat(read(columns))
        .containsExactly(
            "[1,1970-01-01T00:00:00.000001Z,1,A,{\"n\":{\"n\":null}},null]",
            "[null,null,null,A,{\"n\":null},{\"u\":\"x\",\"t\":\"1970-01-01T00:00:00.000001001Z\",\"d\":1.01}]");
    options.put("allowExtraColumns", "true");
    assertThat(read("u " + union)).containsExactly("[[1,null],null]", "[[null,x],null]");
  }

  @Test
  void orcIsReadByItsOwnSchema() throws IOException {
    format = "orc";
    TypeDescription schema = TypeDescription.fromString("struct<n:bigint,t:timestamp>");
    try (Writer writer =
        org.apache.orc.OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(path().toUri()),
            org.apache.orc.OrcFile.writerOptions(OneFile.SETTINGS.value())
                .setSchema(schema)
                .useUTCTimestamp(true))) {
      VectorizedRowBatch batch = schema.createRowBatch();
      for (batch.size = 0; batch.size < 2; batch.size++) {
        ((LongColumnVector) batch.cols[0]).vector[batch.size] = 1 + 3_000_000_000L * batch.size;
        ((TimestampColumnVector) batch.cols[1])
            .set(batch.size, Timestamp.from(Instant.ofEpochSecond(60, batch.size)));
      }
      writer.addRowBatch(batch);
    }
    assertThat(failure("n INT, t STRING")).contains("row 2", "`n` is BIGINT", "as BIGINT");
    rescues = true;
    assertThat(read("n INT, t TIMESTAMP"))
        .containsExactly(
            "[1,1970-01-01T00:01:00Z,null]",
            "[null,null,{\"n\":3000000001,\"t\":\"1970-01-01T00:01:00.000000001\"}]");
  }

  @Test
  void aFileThatIsCutOffOrOfAnotherKindFails() throws IOException {
    avro("{'name': 'v', 'type': 'string'}", "{'v': 'one'}", "{'v': 'two'}");
    byte[] whole = Files.readAllBytes(path());
    for (int cut = 1; cut < 22; cut++) {
      Files.write(path(), Arrays.copyOf(whole, whole.length - cut));
      assertThat(failure("v STRING")).contains("no whole avro file");
    }
    format = "parquet";
    Files.write(path(), whole);
    assertThat(failure("v STRING")).contains("it is an Avro file", "FORMAT avro");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path()))) {
      zip.putNextEntry(new ZipEntry("a.parquet"));
    }
    assertThat(failure("v STRING")).contains("it is a zip archive", "unpack it");
  }
}
