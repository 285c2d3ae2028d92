package dev.lakespec.compiler.internal.bindings;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.TypeVariableName;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.lang.model.element.Modifier;

/**
 * Writes the class that converts between Spark's values and Java's, so that bindings need no jar of
 * Lakespec's.
 */
final class ValuesWriter {
  private static final ClassName CONVERTERS =
      ClassName.get("scala.jdk.javaapi", "CollectionConverters");
  private static final TypeVariableName K = TypeVariableName.get("K");
  private static final TypeVariableName V = TypeVariableName.get("V");

  private ValuesWriter() {}

  static TypeSpec type(ClassName name) {
    ClassName seq = ClassName.get("scala.collection", "Seq");
    ClassName scalaMap = ClassName.get("scala.collection", "Map");
    return TypeSpec.classBuilder(name)
        .addModifiers(Modifier.FINAL)
        .addJavadoc("Converts between Spark's values and Java's. Each method passes null on.\n")
        .addMethod(MethodSpec.constructorBuilder().addModifiers(Modifier.PRIVATE).build())
        .addMethod(
            method("date", ClassName.get(LocalDate.class))
                .addParameter(Object.class, "value")
                .addStatement(
                    "return value instanceof $T old ? old.toLocalDate() : ($T) value",
                    java.sql.Date.class,
                    LocalDate.class)
                .build())
        .addMethod(
            method("instant", ClassName.get(Instant.class))
                .addParameter(Object.class, "value")
                .addStatement(
                    "return value instanceof $T old ? old.toInstant() : ($T) value",
                    java.sql.Timestamp.class,
                    Instant.class)
                .build())
        .addMethod(
            method("struct", V)
                .addTypeVariable(V)
                .addParameter(Object.class, "value")
                .addParameter(of(Function.class, RecordWriter.ROW, V), "read")
                .addStatement(
                    "return value == null ? null : read.apply(($T) value)", RecordWriter.ROW)
                .build())
        .addMethod(
            method("list", of(List.class, V))
                .addTypeVariable(V)
                .addParameter(Object.class, "value")
                .addParameter(reader(V), "read")
                .addCode(unlessNull())
                .addStatement("$T list = new $T<>()", of(List.class, V), ArrayList.class)
                .addStatement(
                    "$T.asJava(($T<?>) value).forEach(each -> list.add(read.apply(each)))",
                    CONVERTERS,
                    seq)
                .addStatement("return list")
                .build())
        .addMethod(
            method("map", of(Map.class, K, V))
                .addTypeVariables(List.of(K, V))
                .addParameter(Object.class, "value")
                .addParameter(reader(K), "readKey")
                .addParameter(reader(V), "read")
                .addCode(unlessNull())
                .addStatement("$T map = new $T<>()", of(Map.class, K, V), LinkedHashMap.class)
                .addStatement(
                    "$T.asJava(($T<?, ?>) value).forEach((key, each) -> map.put(readKey.apply(key), read.apply(each)))",
                    CONVERTERS,
                    scalaMap)
                .addStatement("return map")
                .build())
        .addMethod(
            method("sparkArray", ClassName.OBJECT)
                .addTypeVariable(V)
                .addParameter(of(List.class, V), "value")
                .addParameter(writer(V), "write")
                .addStatement(
                    "return value == null ? null : $T.asScala(value.stream().map(write).toList()).toList()",
                    CONVERTERS)
                .build())
        .addMethod(
            method("sparkMap", ClassName.OBJECT)
                .addTypeVariables(List.of(K, V))
                .addParameter(of(Map.class, K, V), "value")
                .addParameter(writer(K), "writeKey")
                .addParameter(writer(V), "write")
                .addCode(unlessNull())
                .addStatement(
                    "$T map = new $T<>()",
                    of(Map.class, ClassName.OBJECT, ClassName.OBJECT),
                    LinkedHashMap.class)
                .addStatement(
                    "value.forEach((key, each) -> map.put(writeKey.apply(key), write.apply(each)))")
                .addStatement(
                    "return $T.from($T.asScala(map))",
                    ClassName.get("scala.collection.immutable", "Map"),
                    CONVERTERS)
                .build())
        .addMethod(
            method("concat", RecordWriter.STRUCT_TYPE)
                .addParameter(ArrayTypeName.of(RecordWriter.STRUCT_TYPE), "parts")
                .varargs()
                .addStatement(
                    "return new $T($T.stream(parts).flatMap(part -> $T.stream(part.fields())).toArray($T[]::new))",
                    RecordWriter.STRUCT_TYPE,
                    Arrays.class,
                    Arrays.class,
                    RecordWriter.STRUCT_TYPE.peerClass("StructField"))
                .build())
        .addMethod(
            method("join", RecordWriter.ROW)
                .addParameter(RecordWriter.STRUCT_TYPE, "schema")
                .addParameter(ArrayTypeName.of(RecordWriter.ROW), "parts")
                .varargs()
                .addStatement(
                    "$T values = new $T<>()", of(List.class, ClassName.OBJECT), ArrayList.class)
                .beginControlFlow("for ($T part : parts)", RecordWriter.ROW)
                .addStatement("values.addAll($T.asJava(part.toSeq()))", CONVERTERS)
                .endControlFlow()
                .addStatement(
                    "return new $T(values.toArray(), schema)", RecordWriter.ROW_WITH_SCHEMA)
                .build())
        .build();
  }

  private static String unlessNull() {
    return "if (value == null) {\n  return null;\n}\n";
  }

  private static MethodSpec.Builder method(String name, TypeName result) {
    return MethodSpec.methodBuilder(name).addModifiers(Modifier.STATIC).returns(result);
  }

  private static TypeName reader(TypeName result) {
    return of(Function.class, ClassName.OBJECT, result);
  }

  private static TypeName writer(TypeName value) {
    return of(Function.class, value, ClassName.OBJECT);
  }

  static TypeName of(Class<?> generic, TypeName... arguments) {
    return ParameterizedTypeName.get(ClassName.get(generic), arguments);
  }
}
