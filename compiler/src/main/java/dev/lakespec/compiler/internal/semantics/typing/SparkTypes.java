package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Converts between Spark's types and ours. */
public final class SparkTypes {
  private static final Map<String, DataType> SIMPLE = new ConcurrentHashMap<>();

  private SparkTypes() {}

  /** Parses a type that is not an array, a map or a struct, in any spelling that Spark accepts. */
  public static Optional<SqlType> parse(String text, Span span, Report report) {

    try {
      return Optional.of(fromSpark(simple(text)));
    } catch (Exception refused) {
      boolean unknown = SqlErrors.condition(refused).equals("UNSUPPORTED_DATATYPE");
      List<String> types =
          List.of(
              "BOOLEAN",
              "TINYINT",
              "SMALLINT",
              "INT",
              "INTEGER",
              "BIGINT",
              "FLOAT",
              "DOUBLE",
              "DECIMAL",
              "STRING",
              "VARCHAR",
              "BINARY",
              "DATE",
              "TIMESTAMP",
              "TIMESTAMP_NTZ",
              "VARIANT");
      String meant =
          Map.of(
                  "text",
                  "STRING",
                  "datetime",
                  "TIMESTAMP",
                  "bool",
                  "BOOLEAN",
                  "json",
                  "VARIANT",
                  "number",
                  "DECIMAL")
              .getOrDefault(Name.key(text), text);
      report.add(
          unknown
              ? Code.TYPE.at(
                  span,
                  "`" + span.text() + "` is not a type",
                  Suggestions.didYouMean(
                      meant,
                      types,
                      "use a type of Spark SQL, such as STRING, BIGINT, DECIMAL(12, 2) or TIMESTAMP"))
              : Code.TYPE.at(
                  span,
                  SqlErrors.messageOf(refused),
                  "write the type as in DECIMAL(12, 2), with at most 38 digits, or VARCHAR(20)"));
      return Optional.empty();
    }
  }

  private static DataType simple(String text) {
    // computeIfAbsent could deadlock: it would hold a lock while waiting for Catalyst's warm-up
    // query, which may need the same lock.
    DataType type = SIMPLE.get(text);
    if (type == null) {
      type = Catalyst.run(() -> CatalystSqlParser$.MODULE$.parseDataType(text));
      SIMPLE.put(text, type);
    }
    return type;
  }

  public static SqlType fromSpark(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new SqlType.Decimal(decimal.precision(), decimal.scale());
    }
    if (type instanceof ArrayType array) {
      return new SqlType.ArrayOf(fromSpark(array.elementType()));
    }
    if (type instanceof MapType map) {
      return new SqlType.MapOf(fromSpark(map.keyType()), fromSpark(map.valueType()));
    }
    if (type instanceof StructType struct) {
      return new SqlType.StructOf(
          Arrays.stream(struct.fields()).map(SparkTypes::fromSpark).toList());
    }
    return Types.scalar(type.sql());
  }

  public static Column fromSpark(StructField field) {
    String comment =
        field.getComment().isDefined() && !field.getComment().get().isEmpty()
            ? field.getComment().get()
            : null;
    return new Column(field.name(), fromSpark(field.dataType()), field.nullable(), comment, null);
  }

  /** The Spark schema that a query sees for these columns. Every column is nullable in it. */
  static StructType toSpark(List<Column> columns) {
    return new StructType(
        columns.stream()
            .map(
                column ->
                    new StructField(column.name(), toSpark(column.type()), true, Metadata.empty()))
            .toArray(StructField[]::new));
  }

  /** As {@link #toSpark(SqlType)}, but a CHAR or VARCHAR keeps its length. */
  static DataType withLengths(SqlType type) {
    return type.isText() ? simple(type.sql()) : toSpark(type);
  }

  static DataType toSpark(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return new ArrayType(toSpark(array.element()), true);
    }
    if (type instanceof SqlType.MapOf map) {
      return new MapType(toSpark(map.key()), toSpark(map.value()), true);
    }
    return type instanceof SqlType.StructOf struct
        ? toSpark(struct.fields())
        : simple(type.bare().sql());
  }
}
