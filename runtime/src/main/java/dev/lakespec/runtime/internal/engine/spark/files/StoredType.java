package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/**
 * The type of a column in one Parquet, Avro or ORC file.
 *
 * @param name the type as messages show it
 * @param closest the Spark type that a user would list for the column
 * @param isSparks whether the stored type is exactly {@code closest}, so that Spark's own reader
 *     reads every value unchanged
 */
record StoredType(String name, DataType closest, boolean isSparks) {
  record Field(String name, StoredType type) {}

  static StoredType of(DataType type) {
    return new StoredType(type.sql(), type, true);
  }

  /** A type that Spark does not have. */
  static StoredType foreign(String name, DataType closest) {
    return new StoredType(name, closest, false);
  }

  static StoredType decimal(int precision, int scale) {
    return precision <= DecimalType.MAX_PRECISION() && scale >= 0 && scale <= precision
        ? of(DataTypes.createDecimalType(precision, scale))
        : foreign("DECIMAL(" + precision + "," + scale + ")", DataTypes.StringType);
  }

  static StoredType array(StoredType element) {
    return new StoredType(
        "ARRAY<" + element.name + ">",
        DataTypes.createArrayType(element.closest),
        element.isSparks);
  }

  static StoredType map(StoredType key, StoredType value) {
    return new StoredType(
        "MAP<" + key.name + ", " + value.name + ">",
        DataTypes.createMapType(key.closest, value.closest),
        key.isSparks && value.isSparks);
  }

  static StoredType struct(List<Field> fields) {
    StructType closest = new StructType();
    for (Field field : fields) {
      closest = closest.add(field.name(), field.type().closest);
    }
    return new StoredType(
        fields.stream()
            .map(field -> field.name() + ": " + field.type().name)
            .collect(joining(", ", "STRUCT<", ">")),
        closest,
        fields.stream().allMatch(field -> field.type().isSparks));
  }

  static StoredType union(List<StoredType> members) {
    StructType closest = new StructType();
    for (StoredType member : members) {
      closest = closest.add("member" + closest.size(), member.closest);
    }
    return foreign(
        members.stream().map(StoredType::name).collect(joining(", ", "UNION<", ">")), closest);
  }
}
