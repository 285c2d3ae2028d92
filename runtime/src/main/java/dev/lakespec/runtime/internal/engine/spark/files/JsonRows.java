package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import java.io.BufferedReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The rows of a JSON file: objects one after another, or in arrays. Keys match columns in any
 * letter case.
 */
final class JsonRows implements RowReader {
  private static final Map<String, JsonReadFeature> LENIENCIES =
      Map.of(
          "allowComments", JsonReadFeature.ALLOW_JAVA_COMMENTS,
          "allowUnquotedFieldNames", JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
          "allowSingleQuotes", JsonReadFeature.ALLOW_SINGLE_QUOTES,
          "allowNumericLeadingZeros", JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
          "allowNonNumericNumbers", JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
          "allowBackslashEscapingAnyCharacter",
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
          "allowUnquotedControlChars", JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS);
  private static final Set<String> ON_BY_DEFAULT =
      Set.of("allowSingleQuotes", "allowNonNumericNumbers");

  /** Maps a fragment of a parser's error message to the option that allows the rejected syntax. */
  private static final Map<String, String> REMEDIES =
      Map.of(
          "(non-standard) comment", "allowComments",
          "Leading zeroes", "allowNumericLeadingZeros",
          "Non-standard token", "allowNonNumericNumbers",
          "Unrecognized character escape", "allowBackslashEscapingAnyCharacter",
          "Illegal unquoted character ((CTRL-CHAR, code 9)", "allowUnquotedControlChars");

  private final DataFile file;
  private final FileShape shape;
  private final TextValues values;
  private final JsonFactory factory;
  private final IdentityHashMap<StructType, Map<String, Integer>> positions =
      new IdentityHashMap<>();

  /** Whether the file has one object a line. */
  private final boolean hasLines;

  /** Not null if each line is parsed separately, so that a malformed line can be rescued. */
  private final @Nullable BufferedReader lines;

  private JsonParser parser;
  private String text = "";

  JsonRows(DataFile file, FileText content) throws IOException {
    this.file = file;
    this.shape = file.shape();
    this.values = new TextValues(shape);
    this.factory = factoryFor(shape);
    this.hasLines = !shape.isOn("multiLine") && isLines(content.head());
    this.lines = shape.rescues() && hasLines ? content.reader() : null;
    this.parser = factory.createParser(lines == null ? content.reader() : Reader.nullReader());
  }

  /** A reader of single values, which {@link #readOne} is given. */
  JsonRows(DataFile records) throws IOException {
    this(records, new FileText(new BufferedReader(Reader.nullReader()), ""));
  }

  /**
   * Reads a record's value, which must be one JSON object. Returns why it is none, in which case
   * the row may be half filled.
   */
  Optional<String> readOne(byte[] value, @Nullable Object[] row, Misfits misfits)
      throws IOException {
    try (JsonParser own = factory.createParser(value)) {
      parser = own;
      if (own.nextToken() != JsonToken.START_OBJECT) {
        return Optional.of("its value is not a JSON object");
      }
      readFields(shape.columns(), row, "", misfits);
      return own.nextToken() == null
          ? Optional.empty()
          : Optional.of("its value has more than one JSON object");
    } catch (JsonProcessingException malformed) {
      return Optional.of(causeOf(malformed));
    } catch (CharConversionException undecodable) {
      return Optional.of("its value is not text");
    }
  }

  private static String causeOf(JsonProcessingException malformed) {
    return "it is not JSON: "
        + Display.shortened(
            malformed
                .getOriginalMessage()
                .replaceFirst(
                    "(?s)( \\((start marker|for \\w+ starting) at| \\(not recognized as one|: enable `).*",
                    ""),
            200);
  }

  private static boolean isLines(String head) {
    List<String> first = head.lines().filter(line -> !line.isBlank()).limit(2).toList();
    return !first.isEmpty()
        && !first.get(0).strip().startsWith("[")
        && (first.size() == 1
            ? head.length() < FileText.HEAD
            : first.get(1).startsWith("{")
                || first.get(0).strip().matches("\\{[^{]*}")
                || Json.read(first.get(0)).filter(JsonNode::isObject).isPresent());
  }

  @Override
  public boolean next(@Nullable Object[] row, Misfits misfits) throws IOException {
    @Nullable Object[] blank = lines == null ? row : row.clone();
    try {
      JsonToken token = nextRoot();
      if (token == JsonToken.START_OBJECT) {
        readFields(shape.columns(), row, "", misfits);
      } else if (token != null) {
        misfits.other(
            line(),
            "_corrupt_record",
            raw(),
            "a row must be a JSON object, and this value is not",
            file.mend());
      }
      return token != null;
    } catch (JsonProcessingException malformed) {
      if (lines == null) {
        throw file.fault(
            line(),
            causeOf(malformed),
            file.mend()
                + REMEDIES.entrySet().stream()
                    .filter(remedy -> malformed.getOriginalMessage().contains(remedy.getKey()))
                    .map(remedy -> ", or set " + DataFile.setting(remedy.getValue() + " = true"))
                    .findFirst()
                    .orElse("")
                + (!hasLines
                    ? ""
                    : "; selecting `"
                        + FileSource.RESCUED_DATA
                        + "` loads the broken lines as text"));
      }
      System.arraycopy(blank, 0, row, 0, row.length);
      misfits.take();
      misfits.other(0, "_corrupt_record", text, "", "");
      parser = factory.createParser("");
      return true;
    }
  }

  /** The first token of the next row, past the brackets of an array of rows. */
  private @Nullable JsonToken nextRoot() throws IOException {
    while (true) {
      JsonToken token = parser.nextToken();
      if (token == null) {
        String following = lines == null ? null : lines.readLine();
        if (following == null) {
          return null;
        }
        text = following;
        parser.close();
        parser = factory.createParser(text);
      } else if (token != JsonToken.END_ARRAY
          && !(token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
        return token;
      }
    }
  }

  private void readFields(StructType struct, @Nullable Object[] row, String prefix, Misfits misfits)
      throws IOException {
    Map<String, Integer> known =
        positions.computeIfAbsent(
            struct,
            any ->
                IntStream.range(0, struct.size())
                    .boxed()
                    .collect(toMap(at -> Name.key(struct.fields()[at].name()), at -> at)));
    BitSet filled = new BitSet();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      Integer at = known.get(Name.key(key));
      if (parser.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      if (at == null) {
        misfits.unlisted(line(), prefix + key, tree());
      } else if (filled.get(at)) {
        misfits.other(
            line(),
            prefix + key,
            raw(),
            "it has " + DataFile.quoted(prefix + key) + " twice, in another letter case",
            file.mend());
      } else {
        filled.set(at);
        Object value = read(struct.fields()[at].dataType(), prefix + key, misfits);
        if (prefix.isEmpty() && !shape.partitions().isEmpty() && shape.isPartition(at)) {
          RowReader.checkAgainstFolder(value, row[at], line(), key, misfits);
        } else {
          row[at] = value;
        }
      }
    }
  }

  /** The value that starts at the current token. */
  private @Nullable Object read(DataType type, String path, Misfits misfits) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    } else if (type instanceof VariantType) {
      return TextValues.variant(raw());
    } else if (type instanceof StringType) {
      return token.isScalarValue() ? parser.getText() : raw();
    } else if (type instanceof StructType struct && token == JsonToken.START_OBJECT) {
      @Nullable Object[] fields = new Object[struct.size()];
      readFields(struct, fields, path + ".", misfits);
      return RowFactory.create(fields);
    } else if (type instanceof ArrayType array && token == JsonToken.START_ARRAY) {
      List<@Nullable Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(array.elementType(), path + "[" + items.size() + "]", misfits));
      }
      return items.toArray();
    } else if (type instanceof MapType map && token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        entries.put(key, read(map.valueType(), path + "." + key, misfits));
      }
      return CollectionConverters.asScala(entries);
    } else if (token.isScalarValue()
        && !(type instanceof StructType || type instanceof ArrayType || type instanceof MapType)) {
      return values.read(parser.getText(), type, line(), path, misfits);
    }
    misfits.wrongType(line(), path, tree(), type);
    return null;
  }

  private JsonNode tree() throws IOException {
    String json = raw();
    return Json.read(json).orElseGet(() -> TextNode.valueOf(json));
  }

  /** The current value as JSON, with every digit of its numbers. */
  private String raw() throws IOException {
    StringWriter json = new StringWriter();
    try (JsonGenerator writer = factory.createGenerator(json)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        if (token.isNumeric() && !parser.isNaN()) {
          writer.writeNumber(parser.getText());
        } else {
          writer.copyCurrentEvent(parser);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      } while (depth > 0 && parser.nextToken() != null);
    }
    return json.toString();
  }

  private long line() {
    return parser.currentLocation().getLineNr();
  }

  static JsonFactory factoryFor(FileShape shape) {
    JsonFactoryBuilder builder =
        new JsonFactoryBuilder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
    LENIENCIES.forEach(
        (option, feature) ->
            builder.configure(
                feature,
                shape.options().containsKey(option)
                    ? shape.isOn(option)
                    : ON_BY_DEFAULT.contains(option)));
    return builder.build();
  }
}
