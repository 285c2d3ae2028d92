package dev.lakespec.compiler.internal.objects;

import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Governance.Kind;
import dev.lakespec.program.catalog.Governance.Rule;
import dev.lakespec.program.catalog.Governance.Securable;
import dev.lakespec.program.catalog.SqlFunction;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.List;

/** Unity Catalog's statements for the {@link Governance} of one object. */
public record GovernanceSql(ObjectName name, Securable securable) {
  /** The statements that add these rules, which are all of one kind. */
  public List<String> putOn(List<Rule> rules) {
    return rules.stream()
        .map(
            rule -> {
              List<String> parts = rule.parts();
              return switch (rule.kind()) {
                case MASK -> alter(rule) + "SET " + protection(rule);
                case ROW_FILTER -> alter() + "SET " + protection(rule);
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

  /**
   * As {@link #putOn}, but drops each key first. An interrupted step may have added the key without
   * recording it in a mark.
   */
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
                  case MASK -> alter(rule) + "DROP MASK";
                  case ROW_FILTER -> alter() + "DROP ROW FILTER";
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

  /**
   * The statement that records in a mark that these are the object's rules of one kind. An object
   * in a pipeline gets no marks.
   */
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

  /**
   * The SQL for a mask, as written after its column, or for a row filter, as written after {@code
   * SET} or {@code WITH}.
   */
  public static String protection(Rule rule) {
    String function = ObjectName.parse(rule.parts().get(0)).sql();
    List<String> columns = rule.columns();
    return rule.kind() == Kind.ROW_FILTER
        ? "ROW FILTER " + function + " ON (" + Quote.names(columns) + ")"
        : "MASK "
            + function
            + (columns.size() == 1
                ? ""
                : " USING COLUMNS (" + Quote.names(Lists.from(columns, 1)) + ")");
  }

  public static String create(SqlFunction function) {
    return SqlFormat.list(
            "CREATE FUNCTION IF NOT EXISTS " + function.name().sql(),
            function.parameters().stream().map(Column::sql).toList())
        + "\nRETURNS "
        + function.result().sql()
        + "\nRETURN "
        + function.body();
  }

  /** The row filter that seals a table: it shows rows only to the user who created its function. */
  public static Rule seal(String function) {
    return new Rule(Kind.ROW_FILTER, List.of(function));
  }

  /**
   * The statements that create the function of a {@link #seal}. A stored function cannot read a
   * variable, so the current user's name is written into its body.
   */
  public static List<String> createSeal(String function) {
    return List.of(
        "DECLARE OR REPLACE VARIABLE lakespec_seal STRING",
        "SET VAR lakespec_seal = format_string(\n  "
            + Quote.string(
                "CREATE OR REPLACE FUNCTION "
                    + ObjectName.parse(function).sql()
                    + "() RETURNS BOOLEAN RETURN current_user() = CAST(X'%s' AS STRING)")
            + ",\n  hex(current_user())\n)",
        "EXECUTE IMMEDIATE lakespec_seal");
  }

  /** The SQL for a key, as written in a column list. */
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

  /** Describes a rule for the summary of a step. */
  public static String describe(Rule rule) {
    List<String> parts = rule.parts();
    return switch (rule.kind()) {
      case PRIMARY_KEY, FOREIGN_KEY ->
          Name.key(rule.kind().name()).replace('_', ' ') + " " + parts.get(0);
      case MASK -> "mask of " + parts.get(1);
      case ROW_FILTER -> "row filter";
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

  /**
   * {@code ALTER VIEW} has no clause for a column, so {@code ALTER TABLE} tags that of a view too.
   */
  private String alter(Rule rule) {
    return (keyword().equals("VIEW") && !rule.columns().isEmpty()
            ? "ALTER TABLE " + name.sql() + " "
            : alter())
        + (rule.columns().isEmpty()
            ? ""
            : "ALTER COLUMN " + Quote.name(rule.columns().get(0)) + " ");
  }

  private String alter() {
    return "ALTER " + keyword() + " " + name.sql() + " ";
  }

  private String keyword() {
    return securable.name().replace("PIPELINE_", "").replace('_', ' ');
  }
}
