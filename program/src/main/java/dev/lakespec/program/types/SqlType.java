package dev.lakespec.program.types;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.sql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A Spark type, normalized so that all spellings of the same type are equal. */
public sealed interface SqlType {

  /** The type as Spark's DDL spells it. */
  String sql();

  TypeKind kind();

  /** A type that its kind describes in full, such as {@code INT}. */
  record Simple(TypeKind kind) implements SqlType {
    @Override
    public String sql() {
      return kind.name();
    }
  }

  /** A {@code CHAR} or a {@code VARCHAR}. */
  record BoundedText(TypeKind kind, int length) implements SqlType {
    @Override
    public String sql() {
      return kind.name() + "(" + length + ")";
    }
  }

  record Collated(SqlType text, String collation) implements SqlType {
    @Override
    public String sql() {
      return text.sql() + " COLLATE " + collation;
    }

    @Override
    public TypeKind kind() {
      return TypeKind.COLLATED_TEXT;
    }
  }

  /**
   * A type whose parameters only Spark needs to understand, such as {@code INTERVAL DAY TO HOUR}.
   */
  record Opaque(TypeKind kind, String sql) implements SqlType {}

  record Decimal(int precision, int scale) implements SqlType {
    @Override
    public TypeKind kind() {
      return TypeKind.DECIMAL;
    }

    @Override
    public String sql() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  record ArrayOf(SqlType element) implements SqlType {
    @Override
    public TypeKind kind() {
      return TypeKind.ARRAY;
    }

    @Override
    public String sql() {
      return "ARRAY<" + element.sql() + ">";
    }
  }

  record MapOf(SqlType key, SqlType value) implements SqlType {
    @Override
    public TypeKind kind() {
      return TypeKind.MAP;
    }

    @Override
    public String sql() {
      return "MAP<" + key.sql() + ", " + value.sql() + ">";
    }
  }

  record StructOf(List<Column> fields) implements SqlType {
    @Override
    public TypeKind kind() {
      return TypeKind.STRUCT;
    }

    @Override
    public String sql() {
      return fields.stream()
          .map(field -> Quote.name(field.name()) + ": " + field.type().sql() + field.optionsSql())
          .collect(joining(", ", "STRUCT<", ">"));
    }
  }

  /** The types directly inside this one. */
  default List<SqlType> parts() {
    if (this instanceof ArrayOf array) {
      return List.of(array.element());
    }
    if (this instanceof MapOf map) {
      return List.of(map.key(), map.value());
    }
    return this instanceof StructOf struct
        ? struct.fields().stream().map(Column::type).toList()
        : List.of();
  }

  /** This type and all inside it, at any depth. */
  default List<SqlType> withAllParts() {
    List<SqlType> all = new ArrayList<>(List.of(this));
    for (int at = 0; at < all.size(); at++) {
      all.addAll(all.get(at).parts());
    }
    return all;
  }

  default boolean isText() {
    return kind().isText();
  }

  /** Whether Spark can sort, group and compare its values. */
  default boolean isOrderable() {
    return withAllParts().stream()
        .noneMatch(part -> part instanceof MapOf || part.kind() == TypeKind.VARIANT);
  }

  /** The type that queries see: without comments, {@code NOT NULL} and limits of length. */
  default SqlType bare() {
    if (this instanceof ArrayOf array) {
      return new ArrayOf(array.element().bare());
    }
    if (this instanceof MapOf map) {
      return new MapOf(map.key().bare(), map.value().bare());
    }
    if (this instanceof StructOf struct) {
      return new StructOf(struct.fields().stream().map(Column::bare).toList());
    }
    return isText() ? Types.STRING : this;
  }

  /** This type with a change made to every struct field in it, at any depth. */
  default SqlType withFields(UnaryOperator<Column> change) {
    if (this instanceof ArrayOf array) {
      return new ArrayOf(array.element().withFields(change));
    }
    if (this instanceof MapOf map) {
      return new MapOf(map.key().withFields(change), map.value().withFields(change));
    }
    return this instanceof StructOf struct
        ? new StructOf(
            struct.fields().stream()
                .map(field -> change.apply(field.withType(field.type().withFields(change))))
                .toList())
        : this;
  }

  default SqlType withoutComments() {
    return withFields(field -> field.withComment(null));
  }
}
