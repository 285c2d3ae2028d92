package dev.lakespec.program.names;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.List;

/** The name of a schema, table or view in the engine: the parts are in lower case. */
public record ObjectName(List<String> parts) implements Comparable<ObjectName> {
  private static final String WORKING = "__lakespec";

  /** The inverse of {@link #toString}: no part holds a dot. */
  @com.fasterxml.jackson.annotation.JsonCreator(
      mode = com.fasterxml.jackson.annotation.JsonCreator.Mode.DELEGATING)
  public static ObjectName parse(String dotted) {
    return new ObjectName(List.of(dotted.split("\\.", -1)));
  }

  public ObjectName child(String name) {
    return new ObjectName(Lists.plus(parts, name));
  }

  public ObjectName parent() {
    return new ObjectName(parts.subList(0, parts.size() - 1));
  }

  public String last() {
    return Lists.last(parts);
  }

  /**
   * The temporary table that a rewrite or a relocation of this table creates, and drops at its end.
   */
  public ObjectName workingTable() {
    return parent().child(last() + WORKING);
  }

  /** The inverse of {@link #workingTable}. */
  public ObjectName worksFor() {
    return parent().child(last().substring(0, last().length() - WORKING.length()));
  }

  public boolean isWorkingTable() {
    return last().endsWith(WORKING);
  }

  @Override
  public int compareTo(ObjectName other) {
    return toString().compareTo(other.toString());
  }

  public String sql() {
    return Quote.forDelta(parts);
  }

  @Override
  @com.fasterxml.jackson.annotation.JsonValue
  public String toString() {
    return String.join(".", parts);
  }
}
