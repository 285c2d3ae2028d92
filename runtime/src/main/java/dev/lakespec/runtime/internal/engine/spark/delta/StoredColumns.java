package dev.lakespec.runtime.internal.engine.spark.delta;

import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads the columns of a stored table or view from Spark's types. */
public final class StoredColumns {
  private StoredColumns() {}

  public static Column of(StructField field) {
    String comment =
        field.getComment().isDefined() && !field.getComment().get().isEmpty()
            ? field.getComment().get()
            : null;
    return new Column(field.name(), typeOf(field.dataType()), field.nullable(), comment, null);
  }

  /** Parses a type from the DDL text that an engine reports. */
  public static SqlType typeOf(String ddl) {
    return typeOf(
        org.apache.spark.sql.catalyst.parser.CatalystSqlParser$.MODULE$.parseDataType(ddl));
  }

  private static SqlType typeOf(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new SqlType.Decimal(decimal.precision(), decimal.scale());
    }
    if (type instanceof ArrayType array) {
      return new SqlType.ArrayOf(typeOf(array.elementType()));
    }
    if (type instanceof MapType map) {
      return new SqlType.MapOf(typeOf(map.keyType()), typeOf(map.valueType()));
    }
    return type instanceof StructType struct
        ? new SqlType.StructOf(Arrays.stream(struct.fields()).map(StoredColumns::of).toList())
        : Types.scalar(type.sql());
  }
}
