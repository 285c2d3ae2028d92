package dev.lakespec.compiler.internal.semantics.references;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Decoder;
import dev.lakespec.compiler.internal.cache.Encoder;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.plain.PlainParser;
import dev.lakespec.compiler.internal.semantics.plain.PlainQuery;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * A parsed query, with the tables that it names, in the order of the text.
 *
 * @param plan gives Catalyst's plan, and parses the text if that has not happened yet
 * @param plain the query as the plain parser read it, if it could
 */
public record ParsedQuery(
    Tokens sql,
    Plan plan,
    @Nullable PlainQuery plain,
    List<Reference> references,
    List<Wildcard> wildcards) {
  /** Reports why there is no plan, if there is none. */
  public interface Plan {
    Optional<LogicalPlan> get(Report report);
  }

  /** Parses a query, and reports its errors. Catalyst is asked only if the query is not plain. */
  public static Optional<ParsedQuery> of(Tokens sql, Memo memo, Report report) {
    return PlainParser.query(sql)
        .map(plain -> of(sql, plain))
        .or(
            () ->
                memo.recall(
                    question -> question.text("references").tokens(sql),
                    () -> ReferenceFinder.parse(sql, report),
                    ParsedQuery::write,
                    answer -> read(answer, sql)));
  }

  private static ParsedQuery of(Tokens sql, PlainQuery plain) {
    IdentityHashMap<PlainQuery.Source, Reference> references = new IdentityHashMap<>();
    plain
        .tables()
        .forEach(
            table ->
                references.put(
                    table,
                    new Reference(
                        table.name(),
                        table.stream(),
                        table.first(),
                        table.last(),
                        table.alias(),
                        table.end(),
                        new TreeMap<>(),
                        false,
                        false)));
    List<Wildcard> wildcards = new ArrayList<>();
    for (PlainQuery.Star star : plain.stars()) {
      String qualifier = star.item().table();
      wildcards.add(
          new Wildcard(
              star.item().at(),
              star.sources().stream()
                  .map(references::get)
                  .filter(Objects::nonNull)
                  .filter(table -> table.isCoveredBy(qualifier))
                  .toList(),
              star.sources().size() == 1 || qualifier != null));
    }
    return new ParsedQuery(
        sql,
        report -> Catalyst.parseQuery(sql, report),
        plain,
        plain.tables().stream().map(table -> requireNonNull(references.get(table))).toList(),
        wildcards);
  }

  /**
   * One occurrence of a table's name in a query. The name of a CTE is not a reference.
   *
   * @param alias the alias that the query gives the table, if any
   * @param aliasAfter the index of the token after which an alias would be written
   * @param options the options in the table's {@code WITH (...)}
   * @param changes whether the name is the string in a call of {@code table_changes}
   */
  public record Reference(
      List<String> name,
      boolean stream,
      int first,
      int last,
      @Nullable String alias,
      int aliasAfter,
      SortedMap<String, String> options,
      boolean timeTravel,
      boolean changes) {
    /** The first token of the read, which may be a {@code STREAM} before the name. */
    public int start(Tokens sql) {
      return !stream ? first : sql.previous(isParenthesized(sql) ? sql.previous(first) : first);
    }

    /** The last token of the read, which may be that of a stream's {@code WITH (...)}. */
    public int end(Tokens sql) {
      int name = stream && isParenthesized(sql) ? sql.next(last) : last;
      return stream && sql.is(sql.next(name), "with")
          ? sql.closing(sql.next(sql.next(name)))
          : name;
    }

    /** Whether a star with this qualifier, or with none, selects from this table. */
    boolean isCoveredBy(@Nullable String qualifier) {
      return qualifier == null
          || qualifier.equalsIgnoreCase(requireNonNullElse(alias, Lists.last(name)));
    }

    private boolean isParenthesized(Tokens sql) {
      return sql.is(sql.previous(first), "(");
    }
  }

  /**
   * A {@code *}, at token {@code at}.
   *
   * @param covers the tables whose columns the star selects directly, without a subquery in between
   * @param alone whether the star selects from a single source: it is qualified, or its {@code
   *     FROM} has only one item
   */
  public record Wildcard(int at, List<Reference> covers, boolean alone) {}

  /**
   * The same tables and stars in another form of the query, which shares their tokens with this
   * form.
   */
  public ParsedQuery in(Tokens other) {
    IdentityHashMap<Token, Integer> indexes = new IdentityHashMap<>();
    IntStream.range(0, other.size()).forEach(at -> indexes.put(other.get(at), at));
    IntUnaryOperator moved = at -> requireNonNull(indexes.get(sql.get(at)));
    UnaryOperator<Reference> move =
        table ->
            new Reference(
                table.name(),
                table.stream(),
                moved.applyAsInt(table.first()),
                moved.applyAsInt(table.last()),
                table.alias(),
                moved.applyAsInt(table.aliasAfter()),
                table.options(),
                table.timeTravel(),
                table.changes());
    return new ParsedQuery(
        other,
        plan,
        null,
        references.stream().map(move).distinct().sorted(comparingInt(Reference::first)).toList(),
        wildcards.stream()
            .map(
                star ->
                    new Wildcard(
                        moved.applyAsInt(star.at()),
                        star.covers().stream().map(move).toList(),
                        star.alone()))
            .distinct()
            .toList());
  }

  private void write(Encoder out) {
    out.list(
        references,
        table ->
            out.texts(table.name())
                .flag(table.stream())
                .number(table.first())
                .number(table.last())
                .textOrNull(table.alias())
                .number(table.aliasAfter())
                .list(
                    table.options().entrySet(),
                    option -> out.text(option.getKey()).text(option.getValue()))
                .flag(table.timeTravel())
                .flag(table.changes()));
    out.list(
        wildcards,
        star ->
            out.number(star.at())
                .list(star.covers(), table -> out.number(references.indexOf(table)))
                .flag(star.alone()));
  }

  private static ParsedQuery read(Decoder in, Tokens sql) {
    List<Reference> references =
        in.list(
            () ->
                new Reference(
                    in.texts(),
                    in.flag(),
                    in.integer(),
                    in.integer(),
                    in.textOrNull(),
                    in.integer(),
                    options(in),
                    in.flag(),
                    in.flag()));
    return new ParsedQuery(
        sql,
        report -> Catalyst.parseQuery(sql, report),
        null,
        references,
        in.list(
            () ->
                new Wildcard(
                    in.integer(), in.list(() -> references.get(in.integer())), in.flag())));
  }

  private static SortedMap<String, String> options(Decoder in) {
    SortedMap<String, String> options = new TreeMap<>();
    in.list(() -> Map.entry(in.text(), in.text()))
        .forEach(option -> options.put(option.getKey(), option.getValue()));
    return options;
  }
}
