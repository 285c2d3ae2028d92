package dev.lakespec.program.catalog;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The masks, row filter, keys, indexes, tags and grants of one object in Unity Catalog.
 *
 * @param functions those that its masks and row filter call; a live object tells only their names
 */
public record Governance(Securable securable, List<Rule> rules, List<SqlFunction> functions) {

  /** What the object is. */
  public enum Securable {
    SCHEMA,
    TABLE,
    VIEW,
    STREAMING_TABLE,
    MATERIALIZED_VIEW,
    PIPELINE_VIEW;

    /** A pipeline's objects carry no marks, and exist only once it has run. */
    public boolean isInPipeline() {
      return compareTo(STREAMING_TABLE) >= 0;
    }
  }

  /** In the order in which they are put on. They are taken off in reverse. */
  public enum Kind {
    /** Its function, the masked column, and the others that it uses. */
    MASK,
    /** Its function, and the columns that it uses. */
    ROW_FILTER,
    /** Its name, and its columns. */
    PRIMARY_KEY,
    /** Its name, the table that it refers to, its columns, and as many of that table. */
    FOREIGN_KEY,
    /** A column. */
    BLOOM_FILTER,
    /** A column or nothing, a key, and a value. */
    TAG,
    /** A privilege, a principal and, on a schema, which lakes may share, the lake that gave it. */
    GRANT;

    /** Whether it hides data, and so may never be off while others can read the table. */
    public boolean protects() {
      return this == MASK || this == ROW_FILTER;
    }

    /** The mark that lists the rules of this kind which Lakespec has put on. */
    public String mark() {
      return Marks.GOVERNANCE + Name.key(name());
    }
  }

  /** One of them. Its {@link Kind} says what the parts are. */
  public record Rule(Kind kind, List<String> parts) {
    /** The object's own columns that it is about. */
    public List<String> columns() {
      return switch (kind) {
        case MASK, ROW_FILTER, PRIMARY_KEY -> parts.subList(1, parts.size());
        case FOREIGN_KEY -> parts.subList(2, 1 + parts.size() / 2);
        case BLOOM_FILTER, TAG -> parts.get(0).isEmpty() ? List.of() : parts.subList(0, 1);
        case GRANT -> List.of();
      };
    }
  }

  public List<Rule> of(Kind kind) {
    return rules.stream().filter(rule -> rule.kind() == kind).toList();
  }

  public List<Rule> protections() {
    return rules.stream().filter(rule -> rule.kind().protects()).toList();
  }

  /** What the marks of a live object say. */
  static Governance read(Securable securable, Map<String, String> properties) {
    List<Rule> rules = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      for (JsonNode parts :
          Json.read(properties.getOrDefault(kind.mark(), "[]")).orElseGet(Json::object)) {
        rules.add(new Rule(kind, parts.valueStream().map(JsonNode::asText).toList()));
      }
    }
    return new Governance(securable, List.copyOf(rules), List.of());
  }

  /** The marks of an object that has all these rules. */
  public Map<String, String> marks() {
    return Arrays.stream(Kind.values()).collect(toMap(Kind::mark, kind -> markOf(of(kind))));
  }

  /** The value of a {@link Kind#mark}. */
  public static String markOf(List<Rule> rules) {
    return Marks.json(Json.tree(rules.stream().map(Rule::parts).toList()));
  }
}
