package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Assembles the values of a Parquet group: a row, a struct, a list or a map. */
final class ParquetGroup extends GroupConverter {
  /** A list or a map is a group with one repeated field. */
  private enum Kind {
    STRUCT,
    /** The repeated field is the element, as older writers have it. */
    LIST,
    /** The repeated field is a group around the element. */
    WRAPPED_LIST,
    MAP
  }

  private final Kind kind;
  private final List<String> names;
  private final List<StoredType.Field> fields = new ArrayList<>();
  private final Converter[] children;
  private final int[] repeated;
  private final Consumer<Object> parent;
  private @Nullable Object[] values;

  ParquetGroup(GroupType type, ParquetLeaves leaves, Consumer<Object> parent) {
    this.kind = kindOf(type);
    this.names = type.getFields().stream().map(Type::getName).toList();
    this.parent = parent;
    this.values = new Object[names.size()];
    this.children = new Converter[names.size()];
    this.repeated =
        IntStream.range(0, names.size()).filter(at -> isRepeated(type.getType(at))).toArray();
    for (int at = 0; at < children.length; at++) {
      Type field = type.getType(at);
      int position = at;
      Consumer<Object> take =
          isRepeated(field)
              ? value -> itemsAt(position).add(value)
              : value -> values[position] = value;
      StoredType stored;
      if (field.isPrimitive()) {
        ParquetLeaves.Leaf leaf = leaves.of(field.asPrimitiveType());
        children[at] = leaf.converter(take);
        stored = leaf.type();
      } else {
        ParquetGroup group = new ParquetGroup(field.asGroupType(), leaves, take);
        children[at] = group;
        stored = group.type();
      }
      fields.add(
          new StoredType.Field(
              field.getName(), isRepeated(field) ? StoredType.array(stored) : stored));
    }
  }

  private static boolean isRepeated(Type field) {
    return field.isRepetition(Type.Repetition.REPEATED);
  }

  private static Kind kindOf(GroupType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (type.getFieldCount() != 1 || !isRepeated(type.getType(0))) {
      return Kind.STRUCT;
    }
    Type item = type.getType(0);
    int parts = item.isPrimitive() ? 0 : item.asGroupType().getFieldCount();
    if (meaning instanceof ListLogicalTypeAnnotation) {
      return parts != 1 || List.of("array", type.getName() + "_tuple").contains(item.getName())
          ? Kind.LIST
          : Kind.WRAPPED_LIST;
    }
    return parts == 2
            && (meaning instanceof MapLogicalTypeAnnotation
                || meaning instanceof MapKeyValueTypeAnnotation)
        ? Kind.MAP
        : Kind.STRUCT;
  }

  List<StoredType.Field> fields() {
    return fields;
  }

  private StoredType type() {
    return switch (kind) {
      case STRUCT ->
          Variants.areVariantFields(names)
                  && fields
                      .get(names.indexOf("metadata"))
                      .type()
                      .closest()
                      .equals(DataTypes.BinaryType)
              ? StoredType.of(DataTypes.VariantType)
              : StoredType.struct(fields);
      case LIST -> fields.get(0).type();
      case WRAPPED_LIST -> StoredType.array(typeInItem(0));
      case MAP -> StoredType.map(typeInItem(0), typeInItem(1));
    };
  }

  private StoredType typeInItem(int position) {
    return ((ParquetGroup) children[0]).fields.get(position).type();
  }

  @Override
  public Converter getConverter(int position) {
    return children[position];
  }

  @Override
  public void start() {
    values = new Object[children.length];
    for (int position : repeated) {
      values[position] = new ArrayList<>();
    }
  }

  @Override
  public void end() {
    parent.accept(
        switch (kind) {
          case STRUCT -> struct();
          case LIST -> itemsAt(0);
          case WRAPPED_LIST -> ofEachItem(0);
          case MAP -> new Stored.Entries(ofEachItem(0), ofEachItem(1));
        });
  }

  Stored.Struct struct() {
    return new Stored.Struct(names, values);
  }

  private List<@Nullable Object> ofEachItem(int position) {
    List<@Nullable Object> parts = new ArrayList<>();
    itemsAt(0).forEach(item -> parts.add(((Stored.Struct) item).values().get(position)));
    return parts;
  }

  @SuppressWarnings("unchecked") // start() puts a list at the position of each repeated field.
  private List<Object> itemsAt(int position) {
    return (List<Object>) requireNonNull(values[position]);
  }
}
