package dev.lakespec.compiler.internal.ddl;

import dev.lakespec.compiler.internal.catalog.Governance;
import dev.lakespec.compiler.internal.catalog.Governance.Kind;
import dev.lakespec.compiler.internal.catalog.Governance.Rule;
import dev.lakespec.compiler.internal.catalog.Governance.Securable;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.List;

/** Unity Catalog's statements for the keys, indexes, tags and grants of one object. */
public record GovernanceSql(ObjectName name, Securable securable) {
  /** Those that put these rules on. They are of one kind. */
  public List<String> putOn(List<Rule> rules) {
    return rules.stream()
        .map(
            rule -> {
              List<String> parts = rule.parts();
              return switch (rule.kind()) {
                case PRIMARY_KEY, FOREIGN_KEY -> alter() + "ADD " + constraint(rule);
                case BLOOM_FILTER -> "CREATE " + index(rule);
                case TAG ->
                    alter(rule)
                        + "SET TAGS ("
                        + Quote.string(parts.get(1))
                        + " = "
                        + Quote.string(parts.get(2))
                        + ")";
                case GRANT -> "GRANT " + privilege(rule) + " TO " + Quote.backquoted(parts.get(1));
              };
            })
        .toList();
  }

  /** As {@link #putOn}, where a step that was cut short before its mark may have left a key. */
  public List<String> putOnAgain(List<Rule> rules) {
    return Lists.concat(
        takeOff(
            rules.stream()
                .filter(rule -> rule.kind() == Kind.PRIMARY_KEY || rule.kind() == Kind.FOREIGN_KEY)
                .toList()),
        putOn(rules));
  }

  public List<String> takeOff(List<Rule> rules) {
    return rules.stream()
        .map(
            rule ->
                switch (rule.kind()) {
                  case PRIMARY_KEY, FOREIGN_KEY ->
                      alter() + "DROP CONSTRAINT IF EXISTS " + Quote.name(rule.parts().get(0));
                  case BLOOM_FILTER -> "DROP " + index(rule);
                  case TAG ->
                      alter(rule) + "UNSET TAGS (" + Quote.string(rule.parts().get(1)) + ")";
                  case GRANT ->
                      "REVOKE "
                          + privilege(rule)
                          + " FROM "
                          + Quote.backquoted(rule.parts().get(1));
                })
        .toList();
  }

  /** Notes on the object that these are now its rules of one kind. */
  public List<String> mark(Kind kind, List<Rule> rules) {
    return securable.isInPipeline()
        ? List.of()
        : List.of(
            alter()
                + "SET "
                + (securable == Securable.SCHEMA ? "DB" : "TBL")
                + "PROPERTIES ("
                + Quote.string(kind.mark())
                + " = "
                + Quote.string(Governance.markOf(rules))
                + ")");
  }

  /** A key, as it stands in a list of columns. */
  public static String constraint(Rule key) {
    List<String> parts = key.parts();
    return "CONSTRAINT "
        + Quote.name(parts.get(0))
        + " "
        + key.kind().name().replace('_', ' ')
        + " ("
        + Quote.names(key.columns())
        + ")"
        + (key.kind() == Kind.PRIMARY_KEY
            ? ""
            : " REFERENCES "
                + ObjectName.parse(parts.get(1)).sql()
                + " ("
                + Quote.names(parts.subList(2 + key.columns().size(), parts.size()))
                + ")");
  }

  /** A rule in a plan's summary. */
  public static String describe(Rule rule) {
    List<String> parts = rule.parts();
    return switch (rule.kind()) {
      case PRIMARY_KEY, FOREIGN_KEY ->
          Name.key(rule.kind().name()).replace('_', ' ') + " " + parts.get(0);
      case BLOOM_FILTER -> "bloom filter on " + parts.get(0);
      case TAG ->
          "tag "
              + parts.get(1)
              + " = "
              + Quote.string(parts.get(2))
              + (parts.get(0).isEmpty() ? "" : " on " + parts.get(0));
      case GRANT -> parts.get(0) + " for " + parts.get(1);
    };
  }

  private String index(Rule rule) {
    return "BLOOMFILTER INDEX ON TABLE "
        + name.sql()
        + " FOR COLUMNS ("
        + Quote.names(rule.columns())
        + ")";
  }

  private String privilege(Rule rule) {
    return rule.parts().get(0)
        + " ON "
        + (securable == Securable.STREAMING_TABLE ? "TABLE" : keyword())
        + " "
        + name.sql();
  }

  private String alter(Rule tag) {
    return alter()
        + (tag.columns().isEmpty() ? "" : "ALTER COLUMN " + Quote.names(tag.columns()) + " ");
  }

  private String alter() {
    return "ALTER " + keyword() + " " + name.sql() + " ";
  }

  private String keyword() {
    return securable.name().replace("PIPELINE_", "").replace('_', ' ');
  }
}
