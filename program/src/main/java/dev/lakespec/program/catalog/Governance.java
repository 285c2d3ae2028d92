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
 * @param functions the functions that the masks and the row filter call. Empty for a live object,
 *     whose marks have only the functions' names
 */
public record Governance(Securable securable, List<Rule> rules, List<SqlFunction> functions) {

  /** The kind of object that the rules apply to. */
  public enum Securable {
    SCHEMA,
    TABLE,
    VIEW,
    STREAMING_TABLE,
    MATERIALIZED_VIEW,
    PIPELINE_VIEW;

    /**
     * Whether a pipeline owns the object. Such an object has no marks, and exists only after the
     * pipeline has run.
     */
    public boolean isInPipeline() {
      return compareTo(STREAMING_TABLE) >= 0;
    }
  }

  /**
   * The kinds of rule, in the order in which they are applied. They are removed in the reverse
   * order. The comment of each kind lists the {@linkplain Rule#parts parts} of such a rule.
   */
  public enum Kind {
    /** Parts: the function, the masked column, and the other columns that the function reads. */
    MASK,
    /** Parts: the function, and the columns that it reads. */
    ROW_FILTER,
    /** Parts: the key's name, and its columns. */
    PRIMARY_KEY,
    /**
     * Parts: the key's name, the referenced table, the key's columns, and then the same number of
     * referenced columns.
     */
    FOREIGN_KEY,
    /** Parts: the indexed column. */
    BLOOM_FILTER,
    /** Parts: the column (empty for a tag on the whole object), the key, and the value. */
    TAG,
    /**
     * Parts: the privilege and the principal. A grant on a schema also names the lake that made the
     * grant, because several lakes may share a schema.
     */
    GRANT;

    /**
     * Whether a rule of this kind hides data. Such a rule must never be missing while other users
     * can read the table.
     */
    public boolean protects() {
      return this == MASK || this == ROW_FILTER;
    }

    /** The key of the mark that lists the rules of this kind which Lakespec has applied. */
    public String mark() {
      return Marks.GOVERNANCE + Name.key(name());
    }
  }

  /** One mask, row filter, key, index, tag or grant. Its {@link Kind} says what the parts are. */
  public record Rule(Kind kind, List<String> parts) {
    /**
     * The columns of the object that this rule names, without the columns that a foreign key
     * references.
     */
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

  /** Reads the rules from the marks of a live object. */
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
