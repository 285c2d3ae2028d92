package dev.lakespec.program.names;

/** {@code layer.name}, in lower case. */
public record EntityName(String layer, String name) implements Comparable<EntityName> {

  /** The inverse of {@link #toString}. */
  @com.fasterxml.jackson.annotation.JsonCreator(
      mode = com.fasterxml.jackson.annotation.JsonCreator.Mode.DELEGATING)
  public static EntityName parse(String dotted) {
    return new EntityName(
        dotted.substring(0, dotted.indexOf('.')), dotted.substring(dotted.indexOf('.') + 1));
  }

  @Override
  public int compareTo(EntityName other) {
    return toString().compareTo(other.toString());
  }

  @Override
  @com.fasterxml.jackson.annotation.JsonValue
  public String toString() {
    return layer + "." + name;
  }
}
