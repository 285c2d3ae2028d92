package dev.lakespec.runtime.internal.engine.spark.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.text.Json;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns Spark's values into JSON, with nothing rounded. */
public final class RowValues {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private RowValues() {}

  public static List<JsonNode> of(Row row) {
    return IntStream.range(0, row.size()).mapToObj(at -> value(row.get(at))).toList();
  }

  private static JsonNode value(@Nullable Object value) {
    if (value == null) {
      return JSON.nullNode();
    }
    if (value instanceof Boolean truth) {
      return JSON.booleanNode(truth);
    }
    if (value instanceof BigDecimal decimal) {
      return DecimalNode.valueOf(decimal);
    }
    if (value instanceof Double number) {
      return JSON.numberNode(number.doubleValue());
    }
    if (value instanceof Float number) {
      return JSON.numberNode(number.floatValue());
    }
    if (value instanceof Number number) {
      return JSON.numberNode(number.longValue());
    }
    if (value instanceof byte[] bytes) {
      return JSON.binaryNode(bytes);
    }
    if (value instanceof LocalDateTime time) {
      return JSON.textNode(java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    }
    if (value instanceof VariantVal variant) {
      return Json.read(variant.toString()).orElseGet(() -> JSON.textNode(variant.toString()));
    }
    if (value instanceof scala.collection.Seq<?> array) {
      return JSON.arrayNode()
          .addAll(CollectionConverters.asJava(array).stream().map(RowValues::value).toList());
    }
    ObjectNode object = JSON.objectNode();
    if (value instanceof Row struct) {
      String[] names = struct.schema().fieldNames();
      IntStream.range(0, names.length).forEach(at -> object.set(names[at], value(struct.get(at))));
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      CollectionConverters.asJava(map)
          .forEach((key, entry) -> object.set(Json.plain(value(key)), value(entry)));
    } else {
      return JSON.textNode(value.toString());
    }
    return object;
  }
}
