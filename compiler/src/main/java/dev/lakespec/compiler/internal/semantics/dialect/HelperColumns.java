package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.dialect.SelectBlock.Part;
import dev.lakespec.compiler.internal.semantics.typing.Findings;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites expressions of a {@code SELECT} so that a query around it can evaluate them. What only
 * the inner query can compute becomes a helper column of it: its tables' columns, its aggregates
 * and, where that is safe, window functions.
 */
final class HelperColumns {
  /** A value that a query computes under a name of its own. */
  record Helper(Tokens value, String name) {}

  /** Which a name means, if both a column of the {@code FROM} and a result column have it. */
  enum Precedence {
    SOURCE,
    RESULT
  }

  /** What may stand around an expression that is matched as a whole. */
  private static final Pattern BOUNDARY = Pattern.compile("[(),=<>!]|\\w+");

  private final SelectBlock block;
  private final SelectList list;
  private final Set<String> taken;
  private final List<Tokens> groups = new ArrayList<>();
  private final boolean grouped;

  /** The helpers that the inner query computes. */
  final List<Helper> inner = new ArrayList<>();

  /**
   * The window functions that need the inner query's result, and so a query of their own around it.
   */
  final List<Helper> windows = new ArrayList<>();

  HelperColumns(SelectBlock block, List<Findings.Column> source) {
    this.block = block;
    this.list = new SelectList(block.body(Part.SELECT), source);
    this.taken = new HashSet<>(NormalSql.namesIn(block.sql.text()));
    source.forEach(column -> taken.add(column.name()));
    this.grouped =
        block.has(Part.GROUP) || block.has(Part.HAVING) || hasAggregate(block.body(Part.SELECT));
    addGroups(block.body(Part.GROUP));
  }

  private void addGroups(Tokens clause) {
    for (Tokens item : Operands.split(clause)) {
      int last = item.size() - 1;
      int open =
          item.is(0, "grouping")
              ? item.next(item.next(0))
              : item.is(0, "rollup") || item.is(0, "cube") ? item.next(0) : 0;
      if (item.is(open, "(") && item.closing(open) == last) {
        addGroups(item.slice(open + 1, last));
      } else {
        groups.add(
            item.is(item.previous(last), "with")
                ? item.slice(0, item.previous(item.previous(last)) + 1)
                : item);
      }
    }
  }

  private static boolean hasAggregate(Tokens sql) {
    for (int at = 0; at < sql.size(); at++) {
      if (Operands.isSubquery(sql, at)) {
        at = sql.closing(at);
      } else if (isAggregate(sql, at)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAggregate(Tokens sql, int at) {
    return Operands.isCall(sql, at)
        && Catalyst.isAggregate(sql.get(at).key())
        && !isWindow(sql, at);
  }

  private static boolean isWindow(Tokens sql, int at) {
    return Operands.isCall(sql, at) && sql.is(sql.next(Operands.endOfCall(sql, at)), "over");
  }

  /** The condition of the {@code QUALIFY}, for the {@code WHERE} of the outer query. */
  Tokens condition() {
    Tokens condition = block.body(Part.QUALIFY);
    // A subquery may be correlated with the FROM, so it is best evaluated there.
    boolean hasSubquery =
        IntStream.range(0, condition.size()).anyMatch(at -> Operands.isSubquery(condition, at));
    return hasSubquery && fitsInside(condition)
        ? helper(inner, condition, "qualifies")
        : lifted(condition, Precedence.SOURCE);
  }

  /** The items of an {@code ORDER BY} or a similar clause, for the outer query. */
  Tokens ordering(Tokens items) {
    return lifted(items, Precedence.RESULT);
  }

  /**
   * Whether the inner query can evaluate an expression with window functions: it needs no result of
   * that query.
   */
  private boolean fitsInside(Tokens sql) {
    return !grouped
        && !list.isOpaque()
        && IntStream.range(0, sql.size())
            .filter(at -> Operands.isColumn(sql, at))
            .mapToObj(at -> SelectList.partsOf(sql.slice(at, sql.endOfDottedName(at) + 1)))
            .noneMatch(name -> list.returns(name.get(0)) && !list.isFromSource(name));
  }

  private Tokens lifted(Tokens sql, Precedence precedence) {
    Set<String> variables = Macros.lambdaVariables(sql);
    Pieces lifted = new Pieces(block.keyword());
    for (int at = 0; at < sql.size(); at++) {
      int last = endOfKnownValue(sql, at, precedence);
      Tokens replacement = null;
      if (last >= 0) {
        replacement = fromInside(sql.slice(at, last + 1), sql.get(at).key());
      } else if (isWindow(sql, at) && precedence == Precedence.SOURCE) {
        last = Operands.endOfGroup(sql, sql.next(sql.next(Operands.endOfCall(sql, at))));
        replacement = window(sql.slice(at, Math.min(last + 1, sql.size())));
      } else if (grouped && isAggregate(sql, at)) {
        last = Operands.endOfCall(sql, at);
        replacement = fromInside(sql.slice(at, last + 1), sql.get(at).key());
      } else if (sql.is(at, "exists") && Operands.isSubquery(sql, sql.next(at))) {
        last = sql.closing(sql.next(at));
        replacement = grouped ? null : fromInside(sql.slice(at, last + 1), "exists");
      } else if (Operands.isSubquery(sql, at)) {
        last = sql.closing(at);
        replacement =
            grouped || sql.is(sql.previous(at), "in")
                ? null
                : fromInside(sql.slice(at, last + 1), "value");
      } else if (Operands.isColumn(sql, at) && !variables.contains(sql.get(at).key())) {
        last = sql.endOfDottedName(at);
        replacement = column(sql.slice(at, last + 1), precedence);
      } else {
        last = sql.isName(at) ? Operands.endOfGroup(sql, at) : at;
      }
      Tokens unchanged = sql.slice(at, Math.min(last + 1, sql.size()));
      boolean isSubquery = Operands.isSubquery(sql, sql.is(at, "exists") ? sql.next(at) : at);
      lifted.add(
          replacement != null
              ? replacement
              : isSubquery ? correlatedWithHelpers(unchanged) : unchanged);
      at = last;
    }
    return lifted.build();
  }

  /**
   * Where an expression ends that starts at {@code at} and is spelled like a grouping expression or
   * an item of the select list, or else -1. Its columns may not be available one by one, as after
   * {@code GROUP BY lower(name)} or {@code DISTINCT}.
   */
  private int endOfKnownValue(Tokens sql, int at, Precedence precedence) {
    if (!sql.get(at).isCode()
        || !Operands.startsAt(sql, at)
        || !(grouped || (precedence == Precedence.RESULT && block.isDistinct()))) {
      return -1;
    }
    int longest = -1;
    for (Tokens known : Lists.concat(groups, list.values())) {
      int last = at;
      for (int left = known.code().size(); left > 1; left--) {
        last = sql.next(last);
      }
      boolean isCall =
          Operands.isCall(known, 0) && known.closing(known.next(0)) == known.size() - 1;
      if (last > at
          && last < sql.size()
          && known.endOfDottedName(0) < known.size() - 1
          && Operands.isSame(known, sql.slice(at, last + 1))
          && (isCall
              ? Operands.endOfCall(sql, at) == last && !isWindow(sql, at)
              : standsAlone(sql, at, last, known))
          && (precedence == Precedence.SOURCE || !usesShadowedName(known))) {
        longest = Math.max(longest, last);
      }
    }
    return longest;
  }

  /** Whether no operator beside an expression could bind to a part of it. */
  private static boolean standsAlone(Tokens sql, int first, int last, Tokens value) {
    boolean isArithmetic =
        value.code().stream()
            .noneMatch(token -> token.text().matches("(?i)[=<>!]|and|or|not|is|in|like|between"));
    Pattern around = isArithmetic ? BOUNDARY : Pattern.compile("(?i)[(),]|by|asc|desc|nulls|order");
    return IntStream.of(sql.previous(first), sql.next(last))
        .allMatch(
            at ->
                at < 0
                    || at == sql.size()
                    || (around.matcher(sql.get(at).text()).matches() && !sql.is(at, "div")));
  }

  /**
   * Whether an {@code ORDER BY} would read a name in this expression as a result column with
   * another value.
   */
  private boolean usesShadowedName(Tokens value) {
    return !hasAggregate(value)
        && IntStream.range(0, value.size())
            .filter(at -> Operands.isColumn(value, at) && list.returns(value.get(at).key()))
            .anyMatch(
                at ->
                    !list.nameOf(value.slice(at, at + 1)).equals(Optional.of(value.get(at).key())));
  }

  /** Null if the name means the same in the outer query. */
  private @Nullable Tokens column(Tokens name, Precedence precedence) {
    List<String> parts = SelectList.partsOf(name);
    boolean isGroup =
        groups.stream()
            .anyMatch(
                group ->
                    Operands.isSame(group, name)
                        || (list.columnOf(name).isPresent()
                            && list.columnOf(name).equals(list.columnOf(group))));
    boolean meansResult =
        list.returns(parts.get(0)) && (precedence == Precedence.RESULT || (grouped && !isGroup));
    // Under GROUP BY ALL, a new column would become a group.
    boolean wouldRegroup = block.body(Part.GROUP).is(0, "all") && list.nameOf(name).isEmpty();
    return meansResult || wouldRegroup || !list.isFromSource(parts)
        ? null
        : fromInside(name, Lists.last(parts));
  }

  private Tokens window(Tokens call) {
    String function = call.get(0).key();
    int over = call.next(Operands.endOfCall(call, 0));
    if (fitsInside(withDefinition(call, over))) {
      return fromInside(call, function);
    }
    Tokens whole = withDefinition(call, over);
    int open = whole.next(0);
    return helper(
        windows,
        new Pieces(block.keyword())
            .add(whole.slice(0, open))
            .add(lifted(whole.slice(open, over), Precedence.SOURCE))
            .add(lifted(whole.slice(over, whole.size()), Precedence.SOURCE))
            .build(),
        function);
  }

  /** The call with the definition of its window in place of the window's name. */
  private Tokens withDefinition(Tokens call, int over) {
    Tokens window = call.slice(call.next(over), call.size());
    List<Tokens> definitions = Operands.split(block.body(Part.WINDOW));
    // A definition may be the name of another one.
    for (int round = 0; round < definitions.size(); round++) {
      for (Tokens definition : definitions) {
        List<Token> name =
            window.code().stream().filter(token -> !token.is("(") && !token.is(")")).toList();
        if (name.size() == 1
            && definition.isName(0)
            && name.get(0).key().equals(definition.get(0).key())) {
          window = definition.slice(definition.next(definition.next(0)), definition.size());
        }
      }
    }
    return new Pieces(block.keyword()).add(window).replacing(call, call.next(over), call.size());
  }

  /**
   * The name under which the inner query returns a value. A column is added for it, unless it has
   * one.
   */
  private Tokens fromInside(Tokens value, String label) {
    return list.nameOf(value)
        .filter(any -> !value.is(0, "("))
        .map(
            name ->
                value.isName(value.size() - 1) && value.get(value.size() - 1).key().equals(name)
                    ? value.slice(value.size() - 1, value.size())
                    : new Pieces(value.get(0)).add(Quote.name(name)).build())
        .orElseGet(() -> helper(inner, value, label));
  }

  private Tokens helper(List<Helper> level, Tokens value, String label) {
    Helper helper =
        level.stream()
            .filter(each -> Operands.isSame(each.value(), value))
            .findFirst()
            .orElse(null);
    if (helper == null) {
      helper =
          new Helper(value, FreshName.of(Quote.isPlain(label) ? "_" + label : "_value", taken));
      taken.add(helper.name());
      level.add(helper);
    }
    return new Pieces(value.get(0)).add(helper.name()).build();
  }

  /**
   * A subquery that stays in the outer query, with a helper column in place of each {@code
   * table.column} of the {@code FROM}.
   */
  private Tokens correlatedWithHelpers(Tokens subquery) {
    Set<String> ownNames =
        IntStream.range(0, subquery.size())
            .filter(at -> subquery.isName(at) && !subquery.is(subquery.next(at), "."))
            .mapToObj(at -> subquery.get(at).key())
            .collect(toSet());
    Pieces rewritten = new Pieces(block.keyword());
    for (int at = 0; at < subquery.size(); at++) {
      int last = Operands.isColumn(subquery, at) ? subquery.endOfDottedName(at) : at;
      Tokens name = subquery.slice(at, last + 1);
      List<String> parts = SelectList.partsOf(name);
      boolean isCorrelated =
          parts.size() > 1
              && !ownNames.contains(parts.get(parts.size() - 2))
              && list.columnOf(name).isPresent();
      rewritten.add(isCorrelated ? helper(inner, name, Lists.last(parts)) : name);
      at = last;
    }
    return rewritten.build();
  }
}
