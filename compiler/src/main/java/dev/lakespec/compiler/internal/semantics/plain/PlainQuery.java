package dev.lakespec.compiler.internal.semantics.plain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query of the plain subset. Positions are indexes of its tokens. */
public record PlainQuery(List<Cte> ctes, Body body, List<Table> tables, List<Star> stars) {
  public record Cte(String name, Body body) {}

  /**
   * One or more selects in a union, and what follows the last.
   *
   * @param order the items of {@code ORDER BY}
   */
  public record Body(List<Select> selects, List<Expr> order, boolean limited) {}

  /**
   * One select.
   *
   * @param afterUnion whether {@code UNION} without {@code ALL} stands before it
   * @param groups null without {@code GROUP BY}, and empty for {@code GROUP BY ALL}
   */
  public record Select(
      boolean afterUnion,
      boolean distinct,
      List<Item> items,
      List<Joined> from,
      @Nullable Expr where,
      @Nullable List<Expr> groups,
      @Nullable Expr having) {}

  public sealed interface Item {}

  /** A result column. An expression with no alias is not plain, unless it is a column. */
  public record Named(Expr value, String name, int first, int last) implements Item {}

  /** {@code *} or {@code table.*}, which ends at the token {@code at}. */
  public record All(@Nullable String table, int first, int at) implements Item {}

  /** A star, and the items of its {@code FROM} that give columns. */
  public record Star(All item, List<Source> sources) {}

  /** How a source is joined to those before it. The first is {@code INNER}. */
  public enum Join {
    INNER,
    LEFT,
    /** A right or a full join. */
    OUTER,
    /** A semi or an anti join, whose right side gives no columns. */
    FILTER
  }

  public record Joined(Join join, Source source, @Nullable Expr condition) {}

  public sealed interface Source {
    @Nullable String alias();
  }

  /** {@code end} is the last token of the name, or the parenthesis of {@code STREAM(name)}. */
  public record Table(
      List<String> name, boolean stream, int first, int last, int end, @Nullable String alias)
      implements Source {}

  public record CteRead(String name, @Nullable String alias) implements Source {}

  public record Subquery(Body body, @Nullable String alias) implements Source {}
}
