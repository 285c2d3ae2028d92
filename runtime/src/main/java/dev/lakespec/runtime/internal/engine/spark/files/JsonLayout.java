package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Types;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** All the values that JSON rows have had in one place. */
final class JsonLayout {
  /** An object with more keys than this is taken for a map. */
  private static final int MOST_FIELDS = 200;

  private final String name;
  private final Map<String, JsonLayout> fields = new LinkedHashMap<>();
  private final TypeGuess scalars = new TypeGuess(false, List.of());
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private @Nullable JsonLayout elements;

  private enum Kind {
    OBJECT,
    ARRAY,
    TEXT,
    OTHER
  }

  JsonLayout(String name) {
    this.name = name;
  }

  /** Takes the value at which the parser stands. */
  void add(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      kinds.add(Kind.OBJECT);
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        String written = key;
        if (fields.size() > MOST_FIELDS && !name.isEmpty()) {
          parser.skipChildren();
        } else {
          fields.computeIfAbsent(Name.key(key), any -> new JsonLayout(written)).add(parser);
        }
      }
    } else if (token == JsonToken.START_ARRAY) {
      kinds.add(Kind.ARRAY);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements = elements == null ? new JsonLayout(name) : elements;
        elements.add(parser);
      }
    } else if (token != JsonToken.VALUE_NULL) {
      kinds.add(token == JsonToken.VALUE_STRING ? Kind.TEXT : Kind.OTHER);
      scalars.add(parser.getText());
    }
  }

  /** The columns of these rows. Single values are read as text, to be converted later. */
  StructType columns() {
    return structOf(
        field -> field.kinds.contains(Kind.OTHER) ? DataTypes.StringType : field.type());
  }

  /** The names of the columns whose values JSON gives as strings. */
  Set<String> quoted() {
    return fields.values().stream()
        .filter(field -> field.kinds.contains(Kind.TEXT))
        .map(field -> field.name)
        .collect(toSet());
  }

  private StructType structOf(Function<JsonLayout, DataType> type) {
    return new StructType(
        fields.values().stream()
            .map(field -> DataTypes.createStructField(field.name, type.apply(field), true))
            .toArray(StructField[]::new));
  }

  /** Values of several kinds are kept as the text of their JSON. */
  private DataType type() {
    if (kinds.equals(Set.of(Kind.OBJECT)) && !fields.isEmpty()) {
      return fields.size() > MOST_FIELDS || fields.containsKey("")
          ? DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType)
          : structOf(JsonLayout::type);
    }
    if (kinds.equals(Set.of(Kind.ARRAY))) {
      return DataTypes.createArrayType(elements == null ? DataTypes.StringType : elements.type());
    }
    return kinds.equals(Set.of(Kind.OTHER))
        ? DataType.fromDDL(scalars.found(Column.of(name, Types.STRING), false, false).type().sql())
        : DataTypes.StringType;
  }
}
