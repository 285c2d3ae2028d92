package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.result.LakeFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them, read by the code that executors run, with no session. */
class TextFilesTest {
  private static final String PEOPLE = "name STRING, age INT";
  private static final List<String> CLEAN = List.of("[Zoë,3,null]", "[b,4,null]");

  @TempDir Path folder;
  private String format = "csv";
  private String file = "in.csv";
  private boolean rescues;
  private List<String> partitions = List.of();
  private String pattern;
  private final CollectionAccumulator<LakeFailure> warnings = new CollectionAccumulator<>();

  /** {@code options} are keys and values in turn. */
  private List<String> read(String columns, byte[] content, String... options) throws IOException {
    Path path = folder.resolve(file);
    Files.createDirectories(path.getParent());
    Files.write(path, content);
    Map<String, String> all = FileOptions.defaults(format);
    for (int at = 0; at < options.length; at += 2) {
      assertThat(FileOptions.canonical(format, options[at])).contains(options[at]);
      assertThat(FileOptions.refusal(format, options[at], options[at + 1])).isEmpty();
      all.put(options[at], options[at + 1]);
    }
    FileShape shape =
        new FileShape(
            folder.toString(),
            "data",
            format,
            StructType.fromDDL(columns),
            partitions,
            pattern,
            all,
            rescues);
    return OneFile.read(shape, path, warnings).stream()
        .map(row -> OneFile.withoutPath(row.toString()))
        .toList();
  }

  /** The hint of a failure with these options. */
  private String hint(String columns, byte[] content, String... options) {
    return catchThrowableOfType(LakeFailure.class, () -> read(columns, content, options)).hint();
  }

  private List<String> read(String columns, String content, String... options) throws IOException {
    return read(columns, content.getBytes(UTF_8), options);
  }

  private void assertFails(String columns, byte[] content, String... said) {
    assertThatThrownBy(() -> read(columns, content))
        .isInstanceOfSatisfying(
            LakeFailure.class,
            failure ->
                assertThat(failure.getMessage() + "\n" + failure.hint())
                    .contains("data/" + file)
                    .contains(said));
  }

  private void assertFails(String columns, String content, String... said) {
    assertFails(columns, content.getBytes(UTF_8), said);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFname,age\nZoë,3\nb,4\n",
        "\uFEFF\"name\",\"age\"\r\n\"Zoë\",\"3\"\r\nb,4",
        "name,age\r\nZoë,3\nb,4\r",
        "\n\nname,age\n\nZoë,3\n,\n  \n,,,\n\"\",\"\"\nb,4\n\n",
        "name,age,\nZoë,3,\nb,4,\n",
        "name,age\nZoë,3,\nb,4,,\n",
        "name,age,,\nZoë,3\nb,4\n",
        " AGE , Name\n 3 ,Zoë\n4,b\n",
        "\"name\" , \" age \"\nZoë, \"3\"\nb,4\n",
        "name,age\nZoë,3\n\uFEFFage,NAME\n4,b\n",
        "age, name\n3, Zoë\n4, \"b\"\n",
        "name,note,age\nZoë,,3\nb, ,4\n",
      })
  void theseLoadLikeACleanFile(String content) throws IOException {
    assertThat(read(PEOPLE, content)).isEqualTo(CLEAN);
  }

  @Test
  void gzipAndAByteOrderMarkNeedNoOption() throws IOException {
    String text = "name,age\nZoë,3\nb,4\n";
    assertThat(read(PEOPLE, ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE)))
        .isEqualTo(CLEAN);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(text.getBytes(UTF_8));
    }
    file = "in.csv.gz";
    assertThat(read(PEOPLE, packed.toByteArray())).isEqualTo(CLEAN);
    assertFails(PEOPLE, Arrays.copyOf(packed.toByteArray(), packed.size() - 12), "whole csv file");
  }

  @Test
  void textStaysAsItIs() throws IOException {
    assertThat(
            read(
                "a STRING, b STRING",
                "a,b\n\"x\r\n\"\"y\"\"\",C:\\new\\\n\"C:\\dir\\\", 00123 \n5\" disk,#1\n"))
        .containsExactly(
            "[x\r\n\"y\",C:\\new\\,null]", "[C:\\dir\\, 00123 ,null]", "[5\" disk,#1,null]");
    assertThat(
            read(
                "a STRING, b STRING",
                "a,b\n\"x \\\"y\\\" \\\\\",5\" \\\n\"\\n\",\"\"\"\"\n",
                "escape",
                "\\"))
        .containsExactly("[x \"y\" \\,5\" \\,null]", "[\\n,\",null]");
    assertThat(
            read(
                "a STRING, b STRING",
                "#c\na,b\n NA ,\"\"\n",
                "comment",
                "#",
                "nullValue",
                "NA",
                "emptyValue",
                "",
                "ignoreLeadingWhiteSpace",
                "true",
                "ignoreTrailingWhiteSpace",
                "true"))
        .containsExactly("[null,,null]");
  }

  static Stream<Arguments> dialects() {
    return Stream.of(
        arguments("name;age\nZoë;3\nb;4\n", "UTF-8", "sep = ';'", List.of("sep", ";")),
        arguments(
            "\"name\";\"age\"\n\"Zoë\";3\n\"b\";4\n", "UTF-8", "sep = ';'", List.of("sep", ";")),
        arguments("name\tage\n\"Zoë\"\t3\nb\t4\n", "UTF-8", "sep = '\\t'", List.of("sep", "\t")),
        arguments(
            "\"People, 2025\n\nname,age\nZoë,3\nb,4\n",
            "UTF-8",
            "skipRows = 2",
            List.of("skipRows", "2")),
        arguments(
            "sep=;\nname;age\nZoë;3\nb;4\n",
            "UTF-8",
            "sep = ';', skipRows = 1",
            List.of("sep", ";", "skipRows", "1")),
        arguments("Zoë,3\nb,4\n", "UTF-8", "header = false", List.of("header", "false")),
        arguments(
            "name,name\nZoë,3\nb,4\n",
            "UTF-8",
            "header = false, skipRows = 1",
            List.of("header", "false", "skipRows", "1")),
        arguments(
            "name,age,x\nZoë,3,1\nb,4,2\n",
            "UTF-8",
            "allowExtraColumns = true",
            List.of("allowExtraColumns", "true")),
        arguments(
            "name,age\nZoë,3\nb,4\n",
            "UTF-16LE",
            "encoding = 'UTF-16'",
            List.of("encoding", "UTF-16")),
        arguments(
            "name,age\nZoë,3\nb,4\n",
            "UTF-16BE",
            "encoding = 'UTF-16'",
            List.of("encoding", "UTF-16BE")),
        arguments(
            "name,age\nZoë,3\nb,4\n",
            "windows-1252",
            "encoding = 'windows-1252'",
            List.of("encoding", "windows-1252")));
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void theseFailWithTheOptionThatLoadsThem(
      String content, String encoding, String hint, List<String> options) throws IOException {
    byte[] bytes = content.getBytes(Charset.forName(encoding));
    assertFails(PEOPLE, bytes, hint);
    assertThat(read(PEOPLE, bytes, options.toArray(String[]::new))).isEqualTo(CLEAN);
  }

  @Test
  void aWrongEncodingIsFoundHoweverLateItShows() throws IOException {
    byte[] content =
        ("name,age\n" + "a,1\n".repeat(50_000) + "京都,2\n").getBytes(Charset.forName("Shift_JIS"));
    assertFails(PEOPLE, content, "not UTF-8", "Shift_JIS");
    assertThat(read(PEOPLE, content, "encoding", "Shift_JIS"))
        .hasSize(50_001)
        .endsWith("[京都,2,null]");
  }

  @ParameterizedTest
  @CsvSource({
    "CP932, windows-31j, 桧檜～髙①",
    "cp949, x-windows-949, 똠€",
    "CP950, x-windows-950, €碁",
    "cp936, x-mswin-936, €",
    "cp874, x-windows-874, €ก",
    "cp1252, windows-1252, €"
  })
  void aCodePageIsThatOfWindows(String name, String meant, String text) throws IOException {
    assertThat(read("v STRING", ("v\n" + text).getBytes(meant), "encoding", name))
        .containsExactly("[" + text + ",null]");
  }

  @ParameterizedTest
  @CsvSource({
    "Shift_JIS, windows-31j, 髙①㈱",
    "UTF-8, windows-31j, 髙橋さん",
    "UTF-8, windows-1252, Müller Größe",
    "EUC-KR, x-windows-949, 똠",
    "GB2312, GB18030, 镕",
    "latin1, windows-1252, 5 €",
    "US-ASCII, UTF-8, Zoë",
    "Shift_JIS, UTF-8, あ",
    "UTF-8, UTF-32, Zoë",
  })
  void theFirstEncodingOfAHintLoadsTheFile(String given, String actual, String text)
      throws IOException {
    byte[] content = ("v\n" + text + "\n").getBytes(actual.replace("UTF-32", "UTF-32LE"));
    assertThat(hint("v STRING", content, "encoding", given))
        .contains("OPTIONS (encoding = '" + actual + "')")
        .doesNotContain("'" + given + "'");
    assertThat(read("v STRING", content, "encoding", actual))
        .containsExactly("[" + text + ",null]");
  }

  @Test
  void noEncodingIsAdvisedAgainstAByteOrderMark() {
    assertThat(hint("v STRING", new byte[] {-17, -69, -65, 'v', '\n', -21, '\n'}))
        .isEqualTo("save it again in one encoding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "xz", "gz", "bzip2", "lz4-framed", "snappy-framed"})
  void aCompressionIsKnownByItsBytesAndMayHaveSeveralParts(String compression) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (String part : List.of("name,age\nZoë,3\n", "b,4\n")) {
      try (OutputStream out =
          new CompressorStreamFactory().createCompressorOutputStream(compression, packed)) {
        out.write(part.getBytes(UTF_8));
      }
    }
    file = "in.csv." + compression.replaceFirst("-.*", "").replace("zstd", "zst");
    assertThat(read(PEOPLE, packed.toByteArray())).isEqualTo(CLEAN);
    assertFails(PEOPLE, Arrays.copyOf(packed.toByteArray(), packed.size() - 2), "no whole csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "lz4", "deflate", "bz2"})
  void whatHadoopCompressesLoads(String ending) throws IOException {
    file = "in.csv." + ending;
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressionCodecFactory(OneFile.SETTINGS.value())
            .getCodec(new org.apache.hadoop.fs.Path(file))
            .createOutputStream(packed)) {
      out.write("name,age\nZoë,3\nb,4\n".getBytes(UTF_8));
    }
    assertThat(read(PEOPLE, packed.toByteArray())).isEqualTo(CLEAN);
  }

  @Test
  void anArchiveIsRefusedAsOne() throws IOException {
    for (String entry : List.of("a.csv", "[Content_Types].xml")) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (ZipOutputStream zip = new ZipOutputStream(packed)) {
        zip.putNextEntry(new ZipEntry(entry));
      }
      assertFails(
          PEOPLE, packed.toByteArray(), entry.equals("a.csv") ? "zip archive" : "spreadsheet");
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(packed))) {
      tar.putArchiveEntry(new TarArchiveEntry("a.csv"));
      tar.closeArchiveEntry();
    }
    file = "in.tar.gz";
    assertFails(PEOPLE, packed.toByteArray(), "tar archive", "unpack it");
    file = "in.csv.zst";
    assertFails(PEOPLE, "name,age\n", "not compressed with zstd");
    file = "in.csv";
    assertThat(read("BZh9 STRING, ORC INT", "BZh9,ORC\nx,1\n")).containsExactly("[x,1,null]");
  }

  @Test
  void aLocalTimeThatWasSkippedDoesNotFitAndOneThatWasRepeatedIsWarnedOf() throws IOException {
    byte[] skipped = "t\n2024-03-31 02:30:00\n".getBytes(UTF_8);
    assertThat(hint("t TIMESTAMP", skipped, "timeZone", "Europe/Berlin"))
        .contains("timeZone = '+01:00'");
    assertThat(read("t TIMESTAMP", skipped, "timeZone", "+01:00"))
        .containsExactly("[2024-03-31T01:30:00Z,null]");
    // There, this day had no midnight.
    assertThat(read("t TIMESTAMP", "t\n2018-11-04\n", "timeZone", "America/Sao_Paulo"))
        .containsExactly("[2018-11-04T03:00:00Z,null]");
    assertThat(warnings.value()).isEmpty();

    rescues = true;
    assertThat(
            read(
                "t TIMESTAMP",
                "t\n2024-03-31 02:30\n2024-10-27 02:50\n2024-10-27 02:10\n2024-10-27 02:10+01:00\n",
                "timeZone",
                "Europe/Berlin"))
        .containsExactly(
            "[null,{\"t\":\"2024-03-31 02:30\"}]",
            "[2024-10-27T00:50:00Z,null]",
            "[2024-10-27T00:10:00Z,null]",
            "[2024-10-27T01:10:00Z,null]");
    assertThat(warnings.value()).hasSize(1);
    assertThat(warnings.value().get(0))
        .hasMessageContainingAll("data/in.csv, line 3", "02:50", "earlier", "2 such values");
    assertThat(warnings.value().get(0).hiding(List.of())).hasMessageNotContaining("02:50");
  }

  @Test
  void aColumnWithABlankHeaderIsCalledByItsPosition() throws IOException {
    String content = "\"\",\"city\"\nr1,x\n,city\nr2,y\n";
    assertThat(read("_c0 STRING, city STRING", content))
        .containsExactly("[r1,x,null]", "[r2,y,null]");
    assertFails("city STRING", content, "`_c0`", "list it");
    assertFails("id STRING, city STRING", content, "blank cell as _c0");
    assertFails("a INT", "a,\n1,2\n", "blank cell as _c1");
    assertThat(read("a INT, _c1 INT, _c2 INT", "a,a, \n1,2,3\n")).containsExactly("[1,2,3,null]");
    assertThat(read("_c0 INT", ",_c0\n,2\n")).containsExactly("[2,null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Total,two|1", "2 rows\\n\\n,,\\n|1", "\\nTotal\\r\\n\\r\\nEnd of report\\r\\n|3"})
  void aFooterFailsWithTheOptionThatSkipsIt(String footer, String lines) throws IOException {
    String content = "name,age\nZoë,3\nb,4\n" + footer.translateEscapes();
    assertFails(PEOPLE, content, "skipFooterRows = " + lines + ")");
    assertThat(read(PEOPLE, content, "skipFooterRows", lines)).isEqualTo(CLEAN);
  }

  @Test
  void aFooterIsCutOffByLinesBeforeTheRowsAreParsed() throws IOException {
    assertThat(read(PEOPLE, "name,age\r\"a\r\n\nb\",1\r\"Total\r", "skipFooterRows", "1"))
        .containsExactly("[a\r\n\nb,1,null]");
    assertThat(read(PEOPLE, "name,age\nTotal\n", "skipFooterRows", "1")).isEmpty();
    assertThat(hint(PEOPLE, "name,age\na,1\nb,old\nc,3\n".getBytes(UTF_8)))
        .doesNotContain("footer");
  }

  @Test
  void aHeaderWithOtherNamesIsNotAdvisedToBeLoadedAsARow() throws IOException {
    String content = "who,years\nZoë,3\nb,4\n";
    assertFails(PEOPLE, content, "header = false, skipRows = 1");
    assertThat(read(PEOPLE, content, "header", "false", "skipRows", "1")).isEqualTo(CLEAN);
  }

  @Test
  void theHintsForLongValuesAndLineBreaksLoadTheFile() throws IOException {
    byte[] content = "v\n\"abc\ndef\"\n".getBytes(UTF_8);
    assertThat(hint("v STRING", content, "maxCharsPerColumn", "3")).contains("maxCharsPerColumn");
    assertThat(hint("v STRING", content, "multiLine", "false")).contains("multiLine = true");
    assertThat(read("v STRING", content, "maxCharsPerColumn", "-1", "multiLine", "true"))
        .containsExactly("[abc\ndef,null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"v\": 1 /* one */}|allowComments",
        "{\"v\": 01}|allowNumericLeadingZeros",
        "{\"v\": \"\\d\"}|allowBackslashEscapingAnyCharacter",
        "{\"v\": \"a\tb\"}|allowUnquotedControlChars"
      })
  void looseJsonFailsWithTheOptionThatLoadsIt(String content, String option) throws IOException {
    format = "json";
    assertFails("v STRING", content, option + " = true");
    assertThat(read("v STRING", content, option, "true")).hasSize(1);
  }

  @Test
  void rescuingIsAdvisedOnlyForJsonThatItLoads() throws IOException {
    format = "json";
    assertThat(hint(PEOPLE, "[\n{\"age\": 1},\n".getBytes(UTF_8))).doesNotContain("_rescued_data");
    String lines = "{\"name\": {\"a\": 1}}\noops\n";
    assertFails(PEOPLE, lines, "_rescued_data");
    rescues = true;
    assertThat(read(PEOPLE, lines)).hasSize(2);
  }

  @Test
  void anUnclosedQuoteSwallowsNothing() throws IOException {
    assertFails(PEOPLE, "name,age\na,1\n\"b,2\nc,3\n", "line 3", "never closed", "quote = ''");
    assertFails(PEOPLE, "name,age\na,1\n\"b,2\n\"c\",3\n", "line 3", "not closed", "quote = ''");
    assertFails(PEOPLE, "name,age\n\"" + "b,2\n".repeat(5 << 20), "line 2", "too long");
    assertThat(read(PEOPLE, "name,age\n\"b,2\nc,3\n", "quote", ""))
        .containsExactly("[\"b,2,null]", "[c,3,null]");
  }

  @Test
  void aRowThatMayBeAHeaderIsNeverGuessedAt() throws IOException {
    assertFails("name STRING", "name\na\nName\n", "line 3", "repeatedHeaders");
    assertThat(read("name STRING", "name\na\nName\n", "repeatedHeaders", "skip")).hasSize(1);
    assertThat(read("name STRING", "name\na\nName\n", "repeatedHeaders", "keep")).hasSize(2);
    assertThatThrownBy(() -> read(PEOPLE, "name,age\na,1\n", "header", "false"))
        .hasMessageContaining("is a header");
    assertThatThrownBy(() -> read(PEOPLE, "a;1\n", "header", "false"))
        .hasMessageContaining("separated by `;`");
  }

  @Test
  void whatDoesNotFitFailsOrIsRescued() throws IOException {
    assertFails(PEOPLE, "name\na\n", "lacks `age`", "allowMissingColumns");
    assertThat(read(PEOPLE, "name\na\n", "allowMissingColumns", "true"))
        .containsExactly("[a,null,null]");
    assertFails(PEOPLE, "name,age\na,1\nTotal\n", "line 3", "lacks `age`");
    assertFails(PEOPLE, "name,age\na,1,5\n", "line 2", "more values");
    rescues = true;
    assertThat(read(PEOPLE, "name,age,pet\na,old,cat\nb,2,,x\nc\nd,4,\n"))
        .containsExactly(
            "[a,null,{\"age\":\"old\",\"pet\":\"cat\"}]",
            "[b,2,{\"_c3\":\"x\"}]",
            "[c,null,{\"_missing\":[\"age\"]}]",
            "[d,4,null]");
    assertFails(PEOPLE, "name;age\na;1\n", "sep = ';'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INT | 1.999 |
      INT | 3000000000 |
      INT | +007 | 7
      DECIMAL(4,2) | 1.999 |
      DECIMAL(4,2) | 8,90 |
      DECIMAL(4,2) | 100 |
      DECIMAL(4,2) | 1e-999999999 |
      DECIMAL(4,2) | 1.500 | 1.5
      DOUBLE | 1d |
      FLOAT | 1e99 |
      DOUBLE | -Inf | -Infinity
      BOOLEAN | Yes | true
      DATE | 2024-02-30 |
      DATE | 03/04/2024 |
      DATE | 2024 |
      DATE | 2024-01-02 10:00 |
      DATE | 2024-1-2 | 2024-01-02
      TIMESTAMP | 10:00 |
      TIMESTAMP | 2024-01-02 | 2024-01-02T00:00:00Z
      TIMESTAMP | 2024-01-02T03:04:05.5+09:00 | 2024-01-01T18:04:05.500Z
      TIMESTAMP | 2024-01-02 03:04:05 +0100 | 2024-01-02T02:04:05Z
      TIMESTAMP | 2024-01-02 03:04:05 UTC | 2024-01-02T03:04:05Z
      TIMESTAMP | 2024-01-02 03:04:05.123456000 | 2024-01-02T03:04:05.123456Z
      TIMESTAMP | 2024-01-02 03:04:05.1234567 |
      TIMESTAMP | 2024-03-10 02:30 America/New_York |
      TIMESTAMP_NTZ | 2024-01-02 03:04:05.000000001 |
      TIMESTAMP_NTZ | 2024-01-02T03:04:05Z |
      TIMESTAMP_NTZ | 2024-01-02 3:04 | 2024-01-02T03:04
      """)
  void aValueIsExactOrDoesNotFit(String type, String text, String value) throws IOException {
    String content = "v\n\"" + text + "\"\n";
    if (value == null) {
      assertFails("v " + type, content, "line 2", "`" + text + "` in `v`");
    } else {
      assertThat(read("v " + type, content)).containsExactly("[" + value + ",null]");
    }
  }

  @Test
  void optionsSayHowValuesAreWritten() throws IOException {
    String columns = "n DECIMAL(6,2), d DATE, t TIMESTAMP";
    String[] german = {
      "sep",
      ";",
      "locale",
      "de-DE",
      "dateFormat",
      "d. MMMM yyyy",
      "timestampFormat",
      "dd.MM.yyyy HH",
      "timeZone",
      "Europe/Berlin"
    };
    assertThat(read(columns, "n;d;t\n1.234,5;3. März 2024;02.01.2024 10\n", german))
        .containsExactly("[1234.5,2024-03-03,2024-01-02T09:00:00Z,null]");
    assertThatThrownBy(() -> read(columns, "n;d;t\n8.90;;\n", german))
        .hasMessageContaining("`8.90`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"name\": \"Zoë\", \"age\": 3}\r\n\r\n{\"AGE\": \"4\", \"Name\": \"b\", \"pet\": null}",
        "\uFEFF[\n  {\n    \"name\": \"Zoë\",\n    \"age\": 3\n  },\n  {\"name\": \"b\", \"age\": 4}\n]\n",
        "{\n  \"name\": \"Zoë\",\n  \"age\": 3\n}\n{\"name\": \"b\", \"age\": 4}",
      })
  void jsonIsLinesOrAnArray(String content) throws IOException {
    format = "json";
    assertThat(read(PEOPLE, content)).isEqualTo(CLEAN);
    rescues = true;
    assertThat(read(PEOPLE, content)).isEqualTo(CLEAN);
  }

  @Test
  void jsonThatDoesNotFitFailsOrIsRescued() throws IOException {
    format = "json";
    assertThat(read("a STRING, b STRING", "{\"a\": 1.10, \"b\": {\"c\": [1e3]}}"))
        .containsExactly("[1.10,{\"c\":[1e3]},null]");
    assertFails(PEOPLE, "{\"age\": 1}\n{\"age\": 1.999}", "line 2", "`1.999` in `age`");
    assertFails(PEOPLE, "[{\"age\": 1}, {\"age\": 2}", "not JSON");
    assertFails(PEOPLE, "{\"age\": 1, \"age\": 2}", "Duplicate");
    assertFails(PEOPLE, "{\"people\": []}", "`people`", "allowExtraColumns");
    rescues = true;
    assertThat(
            read(
                "s STRUCT<n: INT>",
                "{\"s\": {\"n\": [1], \"x\": 2}}\n{\"s\": {\"n\": 1}, \n7\n{\"s\": {\"n\": 3}}"))
        .containsExactly(
            "[[null],{\"s.n\":[1],\"s.x\":2}]",
            "[null,{\"_corrupt_record\":\"{\\\"s\\\": {\\\"n\\\": 1}, \"}]",
            "[null,{\"_corrupt_record\":\"7\"}]",
            "[[3],null]");
  }

  @Test
  void foldersGiveThePartitionColumns() throws IOException {
    String columns = "code STRING, month INT, v INT";
    partitions = List.of("code", "month");
    file = "x/CODE=00%2F1+2/month=03/in.csv";
    assertThat(read(columns, "v,month\n1,3\n")).containsExactly("[00/1+2,3,1,null]");
    assertFails(columns, "v,month\n1,4\n", "by its folder");
    file = "code=a/in.csv";
    assertFails(columns, "v\n1\n", "no folder `month=...`");
    pattern = "{code}-{month}/*";
    assertFails(columns, "v\n1\n", "do not match");
    file = "007-12/any/deeper/in.csv";
    assertThat(read(columns, "v\n1\n")).containsExactly("[007,12,1,null]");
    file = "007-May/any/in.csv";
    assertFails(columns, "v\n1\n", "`May` for `month`");
  }
}
