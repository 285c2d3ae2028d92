package dev.lakespec.compiler.internal.bindings;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the record of one list of columns, with a record inside it for each struct. */
final class RecordWriter {
  static final ClassName ROW = ClassName.get("org.apache.spark.sql", "Row");
  static final ClassName STRUCT_TYPE = ClassName.get("org.apache.spark.sql.types", "StructType");
  static final ClassName ROW_WITH_SCHEMA =
      ClassName.get("org.apache.spark.sql.catalyst.expressions", "GenericRowWithSchema");
  private static final ClassName DATA_TYPES = STRUCT_TYPE.peerClass("DataTypes");

  /**
   * The JVM allows a constructor 254 parameter slots, and a {@code long} or a {@code double} takes
   * two.
   */
  private static final int SLOTS = 254;

  private static final int COLUMNS_OF_A_PART = 125;

  /** For each scalar SQL type: its Java class, and its constant in Spark's {@code DataTypes}. */
  private static final Map<String, Map.Entry<TypeName, String>> SIMPLE =
      Map.ofEntries(
          simple("BOOLEAN", ClassName.get(Boolean.class), "BooleanType"),
          simple("TINYINT", ClassName.get(Byte.class), "ByteType"),
          simple("SMALLINT", ClassName.get(Short.class), "ShortType"),
          simple("INT", ClassName.get(Integer.class), "IntegerType"),
          simple("BIGINT", ClassName.get(Long.class), "LongType"),
          simple("FLOAT", ClassName.get(Float.class), "FloatType"),
          simple("DOUBLE", ClassName.get(Double.class), "DoubleType"),
          simple("STRING", ClassName.get(String.class), "StringType"),
          simple("BINARY", ArrayTypeName.of(TypeName.BYTE), "BinaryType"),
          simple("DATE", ClassName.get(LocalDate.class), "DateType"),
          simple("TIMESTAMP", ClassName.get(Instant.class), "TimestampType"),
          simple("TIMESTAMP_NTZ", ClassName.get(LocalDateTime.class), "TimestampNTZType"),
          simple(
              "VARIANT",
              ClassName.get("org.apache.spark.unsafe.types", "VariantVal"),
              "VariantType"));

  private final ClassName name;
  private final List<Column> columns;
  private final ClassName values;
  private final JavaNames typeNames;
  private final List<TypeSpec> nested = new ArrayList<>();

  /**
   * A type in Java and in Spark, with the code that converts a value from Spark to Java ({@code
   * read}) and back ({@code write}).
   */
  private record Binding(
      TypeName java,
      CodeBlock spark,
      UnaryOperator<CodeBlock> read,
      UnaryOperator<CodeBlock> write) {}

  private record Component(
      String name, TypeName type, @Nullable String comment, CodeBlock read, CodeBlock write) {}

  /** {@code values} is the class that {@link ValuesWriter} writes. */
  RecordWriter(ClassName name, List<Column> columns, ClassName values) {
    this.name = name;
    this.columns = columns;
    this.values = values;
    this.typeNames =
        JavaNames.forTypes(
            Lists.concat(name.simpleNames(), List.of("Columns", values.simpleName()))
                .toArray(String[]::new));
  }

  private static Map.Entry<String, Map.Entry<TypeName, String>> simple(
      String sql, TypeName java, String spark) {
    return Map.entry(sql, Map.entry(java, spark));
  }

  TypeSpec.Builder record(String comment) {
    CodeBlock.Builder schema = CodeBlock.builder();
    boolean wide =
        columns.stream()
                .mapToInt(
                    column ->
                        !column.nullable()
                                && (column.type().equals(Types.BIGINT)
                                    || column.type().equals(Types.DOUBLE))
                            ? 2
                            : 1)
                .sum()
            > SLOTS;
    List<Component> components = wide ? parts(schema) : fields(schema);
    CodeBlock written = components.stream().map(Component::write).collect(CodeBlock.joining(",\n"));
    MethodSpec.Builder constructor = MethodSpec.constructorBuilder();
    TypeSpec.Builder type =
        TypeSpec.recordBuilder(name)
            .addModifiers(Modifier.PUBLIC)
            .addJavadoc("$L\n", JavaNames.javadoc(comment));
    String gap = "\n";
    for (Component component : components) {
      constructor.addParameter(component.type(), component.name());
      if (component.comment() != null) {
        type.addJavadoc(
            gap + "@param $L $L\n", component.name(), JavaNames.javadoc(component.comment()));
        gap = "";
      }
    }
    return type.recordConstructor(constructor.build())
        .addField(
            FieldSpec.builder(
                    STRUCT_TYPE, "SCHEMA", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                .initializer(schema.build())
                .build())
        .addMethod(
            MethodSpec.methodBuilder("fromRow")
                .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                .returns(name)
                .addParameter(ROW, "row")
                .addJavadoc(
                    "Takes the columns by their names, so the row may have them in any order, and others too.\n")
                .addStatement(
                    "return new $T(\n$L)",
                    name,
                    components.stream().map(Component::read).collect(CodeBlock.joining(",\n")))
                .build())
        .addMethod(
            MethodSpec.methodBuilder("toRow")
                .addModifiers(Modifier.PUBLIC)
                .returns(ROW)
                .addStatement(
                    wide
                        ? CodeBlock.of("return $T.join(SCHEMA,\n$L)", values, written)
                        : CodeBlock.of(
                            "return new $T(new $T[] {\n$L}, SCHEMA)",
                            ROW_WITH_SCHEMA,
                            Object.class,
                            written))
                .build())
        .addTypes(nested);
  }

  private List<Component> fields(CodeBlock.Builder schema) {
    ClassName constants = name.nestedClass("Columns");
    TypeSpec.Builder names =
        TypeSpec.classBuilder(constants)
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
            .addJavadoc("The name of each column.\n")
            .addMethod(MethodSpec.constructorBuilder().addModifiers(Modifier.PRIVATE).build());
    JavaNames componentNames = JavaNames.forComponents();
    JavaNames constantNames = JavaNames.forConstants();
    schema.add("new $T()", STRUCT_TYPE);
    List<Component> components = new ArrayList<>();
    for (Column column : columns) {
      String constant = constantNames.take(JavaNames.constant(column.name()));
      String component = componentNames.take(JavaNames.lowerCamel(column.name()));
      Binding binding = bind(column.type(), column.name(), 1);
      names.addField(
          FieldSpec.builder(
                  String.class, constant, Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
              .initializer("$S", column.name())
              .build());
      schema.add(
          "\n    .add($T.$L, $L, $L)", constants, constant, binding.spark(), column.nullable());
      components.add(
          new Component(
              component,
              !column.nullable() && binding.java().isBoxedPrimitive()
                  ? binding.java().unbox()
                  : binding.java(),
              column.comment(),
              binding.read().apply(CodeBlock.of("row.getAs($T.$L)", constants, constant)),
              binding.write().apply(CodeBlock.of("this.$L", component))));
    }
    nested.add(0, names.build());
    return components;
  }

  /**
   * Splits the columns among several nested records, for a table with more columns than one record
   * can have.
   */
  private List<Component> parts(CodeBlock.Builder schema) {
    List<Component> components = new ArrayList<>();
    for (int first = 0; first < columns.size(); first += COLUMNS_OF_A_PART) {
      int end = Math.min(columns.size(), first + COLUMNS_OF_A_PART);
      String component = "part" + (components.size() + 1);
      ClassName part =
          nest(
              component,
              columns.subList(first, end),
              "The columns " + (first + 1) + " to " + end + ".");
      schema.add(
          first == 0
              ? CodeBlock.of("$T.concat($T.SCHEMA", values, part)
              : CodeBlock.of(", $T.SCHEMA", part));
      components.add(
          new Component(
              component,
              part,
              null,
              CodeBlock.of("$T.fromRow(row)", part),
              CodeBlock.of("this.$L.toRow()", component)));
    }
    schema.add(")");
    return components;
  }

  private ClassName nest(String after, List<Column> fields, String comment) {
    ClassName inner = name.nestedClass(typeNames.take(JavaNames.upperCamel(after)));
    nested.add(new RecordWriter(inner, fields, values).record(comment).build());
    return inner;
  }

  /** {@code depth} numbers the parameters of nested lambdas, so that their names differ. */
  private Binding bind(SqlType type, String column, int depth) {
    CodeBlock each = CodeBlock.of("v$L", depth);
    if (type instanceof SqlType.ArrayOf array) {
      Binding element = bind(array.element(), column, depth + 1);
      return new Binding(
          ValuesWriter.of(List.class, element.java()),
          CodeBlock.of("$T.createArrayType($L)", DATA_TYPES, element.spark()),
          value ->
              CodeBlock.of(
                  "$T.list($L, $L -> $L)", values, value, each, element.read().apply(each)),
          value ->
              CodeBlock.of(
                  "$T.sparkArray($L, $L -> $L)", values, value, each, element.write().apply(each)));
    }
    if (type instanceof SqlType.MapOf map) {
      Binding key = bind(map.key(), column + " key", depth + 1);
      Binding entry = bind(map.value(), column, depth + 1);
      return new Binding(
          ValuesWriter.of(Map.class, key.java(), entry.java()),
          CodeBlock.of("$T.createMapType($L, $L)", DATA_TYPES, key.spark(), entry.spark()),
          value ->
              CodeBlock.of(
                  "$T.map($L, $L -> $L, $L -> $L)",
                  values,
                  value,
                  each,
                  key.read().apply(each),
                  each,
                  entry.read().apply(each)),
          value ->
              CodeBlock.of(
                  "$T.sparkMap($L, $L -> $L, $L -> $L)",
                  values,
                  value,
                  each,
                  key.write().apply(each),
                  each,
                  entry.write().apply(each)));
    }
    if (type instanceof SqlType.StructOf struct) {
      ClassName inner = nest(column, struct.fields(), "The struct in " + column + ".");
      return new Binding(
          inner,
          CodeBlock.of("$T.SCHEMA", inner),
          value -> CodeBlock.of("$T.struct($L, $T::fromRow)", values, value, inner),
          value -> CodeBlock.of("$1L == null ? null : $1L.toRow()", value));
    }
    return plain(type.bare());
  }

  private Binding plain(SqlType type) {
    String sql = type.sql();
    Map.Entry<TypeName, String> known = SIMPLE.get(sql);
    TypeName java = known != null ? known.getKey() : ClassName.get(classOf(type));
    CodeBlock spark =
        known != null
            ? CodeBlock.of("$T.$L", DATA_TYPES, known.getValue())
            : type instanceof SqlType.Decimal decimal
                ? CodeBlock.of(
                    "$T.createDecimalType($L, $L)",
                    DATA_TYPES,
                    decimal.precision(),
                    decimal.scale())
                : CodeBlock.of("$T.fromDDL($S)", STRUCT_TYPE.peerClass("DataType"), sql);
    // A Spark session returns dates and timestamps as either java.sql or java.time values.
    return new Binding(
        java,
        spark,
        value ->
            type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP
                ? CodeBlock.of(
                    "$T.$L($L)", values, type.kind() == TypeKind.DATE ? "date" : "instant", value)
                : CodeBlock.of("($T) $L", java, value),
        UnaryOperator.identity());
  }

  private static Class<?> classOf(SqlType type) {
    return switch (type.kind()) {
      case DECIMAL -> BigDecimal.class;
      case COLLATED_TEXT -> String.class;
      case YEAR_MONTH_INTERVAL -> java.time.Period.class;
      case DAY_TIME_INTERVAL -> Duration.class;
      default -> Object.class;
    };
  }
}
