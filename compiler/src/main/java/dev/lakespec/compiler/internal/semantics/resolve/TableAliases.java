package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery.Reference;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses an alias for a table whose name is replaced in the generated SQL, as a file set's name is
 * replaced by a view. An alias cannot include a layer, so {@code landing.users.id} becomes {@code
 * users.id}. If the query also reads {@code raw.users}, that would be ambiguous, and the table
 * needs a different alias.
 */
final class TableAliases {
  private final ParsedQuery parsed;
  private final Tokens sql;
  private final Map<List<String>, Relation> relations;

  TableAliases(ParsedQuery parsed, Map<List<String>, Relation> relations) {
    this.parsed = parsed;
    this.sql = parsed.sql();
    this.relations = relations;
  }

  /**
   * Whether the table needs an alias: it has none, and its name may be used to qualify a column.
   */
  boolean isNeeded(Reference table) {
    return table.alias() == null
        && !table.changes()
        && (occurrencesOf(table).anyMatch(at -> sql.is(sql.next(at), "."))
            || (isUnderSharedStar(table) && namesHiddenColumn()));
  }

  /**
   * Whether a {@code *} covers this table together with other tables. The generated SQL excludes
   * hidden columns from such a star, and must qualify them with the table's name to do so.
   */
  private boolean isUnderSharedStar(Reference table) {
    return parsed.wildcards().stream()
        .anyMatch(star -> !star.alone() && star.covers().contains(table));
  }

  private boolean namesHiddenColumn() {
    return sql.all().stream()
        .anyMatch(
            token ->
                token.isName()
                    && Set.of(FileSource.METADATA, FileSource.RESCUED_DATA).contains(token.key()));
  }

  /**
   * Chooses the aliases for {@link Query#aliases}. Reports an error for a file set if no alias
   * would be unambiguous.
   */
  Map<Relation, String> choose(Predicate<Relation> isFileSet, Report report) {
    Map<Relation, String> aliases = new HashMap<>();
    Set<Relation> keepOwnName = new HashSet<>();
    for (Reference table : parsed.references()) {
      Relation relation = relations.get(table.name());
      if (relation == null || !isNeeded(table)) {
        continue;
      }
      IntPredicate inScope = scopeOf(table);
      boolean shared =
          occurrencesOf(table).filter(inScope).anyMatch(at -> namesSomethingElse(at, relation));
      if (occurrencesOf(table).filter(inScope).anyMatch(this::isBareQualifier)) {
        keepOwnName.add(relation);
        if (shared
            && isFileSet.test(relation)
            && occurrencesOf(table).filter(inScope).anyMatch(at -> isFullQualifier(at, relation))) {
          report.add(
              Code.DUPLICATE.at(
                  sql.span(table.first(), table.last()),
                  "the query uses the name `"
                      + sql.get(table.last()).key()
                      + "` both for this file set and for something else",
                  "give the file set an alias with AS, and name its columns with that alias"));
        }
      } else if (shared && !aliases.containsKey(relation)) {
        Set<String> taken = new HashSet<>(NormalSql.namesIn(sql.text()));
        taken.addAll(aliases.values());
        aliases.put(
            relation, FreshName.of(String.join("_", ReadResolver.fullName(relation)), taken));
      }
    }
    aliases.keySet().removeAll(keepOwnName);
    return Map.copyOf(aliases);
  }

  /** The indexes of the tokens that match the last part of the table's name. */
  private IntStream occurrencesOf(Reference table) {
    String name = sql.get(table.last()).key();
    return IntStream.range(0, sql.size())
        .filter(at -> sql.isName(at) && sql.get(at).key().equals(name));
  }

  /** Whether the token is a qualifier without a layer, like {@code users} in {@code users.id}. */
  private boolean isBareQualifier(int at) {
    return sql.is(sql.next(at), ".")
        && !sql.is(sql.previous(at), ".")
        && parsed.references().stream().noneMatch(table -> table.first() == at);
  }

  /**
   * Whether the token is a qualifier after its layer, like {@code users} in {@code
   * landing.users.id}.
   */
  private boolean isFullQualifier(int at, Relation relation) {
    int layer = sql.previous(sql.previous(at));
    return sql.is(sql.next(at), ".")
        && sql.is(sql.previous(at), ".")
        && sql.isName(layer)
        && sql.get(layer).key().equals(ReadResolver.fullName(relation).get(0));
  }

  /** Whether the token may introduce the same name for another table, a CTE or a subquery. */
  private boolean namesSomethingElse(int at, Relation relation) {
    return parsed.references().stream()
        .filter(table -> table.last() == at)
        .findFirst()
        .map(table -> table.alias() == null && !relation.equals(relations.get(table.name())))
        .orElseGet(() -> !sql.is(sql.next(at), ".") && !sql.is(sql.previous(at), "."));
  }

  /** The tokens of the SELECT that reads the table, with its subqueries. */
  private IntPredicate scopeOf(Reference table) {
    int open = table.first();
    while (open >= 0 && !(opensQuery(open) && sql.closing(open) > table.last())) {
      open--;
    }
    int from = open;
    int to = open < 0 ? sql.size() : sql.closing(open);
    for (int at = open + 1; at < to; at = sql.is(at, "(") ? sql.closing(at) + 1 : at + 1) {
      if (isSetOperator(at) && at < table.first()) {
        from = at;
      } else if (isSetOperator(at)) {
        to = at;
      }
    }
    int start = from;
    int end = to;
    return at -> at > start && at < end;
  }

  private boolean opensQuery(int at) {
    return sql.is(at, "(")
        && Stream.of("select", "with", "from").anyMatch(word -> sql.is(sql.next(at), word));
  }

  private boolean isSetOperator(int at) {
    return Stream.of("union", "intersect", "except").anyMatch(word -> sql.is(at, word))
        && !sql.is(sql.previous(at), "*")
        && !sql.is(sql.previous(at), ".");
  }
}
