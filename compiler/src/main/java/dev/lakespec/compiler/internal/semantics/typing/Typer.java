package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Encoder;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.catalyst.WarmUp;
import dev.lakespec.compiler.internal.semantics.plain.PlainParser;
import dev.lakespec.compiler.internal.semantics.plain.PlainTyper;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Types;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Types queries and expressions, and reports what Spark would refuse. Plain SQL is typed without
 * Catalyst, which takes over a second to start.
 */
public final class Typer {

  private final Collection<String> macros;
  private final Report report;

  private final Map<String, ExternalFunction> functions = new TreeMap<>();

  public Typer(Collection<String> macros, Report report) {
    this.macros = macros;
    this.report = report;
    Policy.MEMBERSHIP.forEach(
        name -> declare(new ExternalFunction(name, List.of(Types.STRING), Types.BOOLEAN)));
  }

  /** Arranges for Catalyst to be warmed up by one thread, when it is first needed. */
  public static void prepare() {
    // A method reference would load Spark's classes at once.
    WarmUp.with(() -> SparkTyper.firstQuery());
  }

  private SparkTyper spark() {
    return new SparkTyper(macros, functions, report);
  }

  public void declare(ExternalFunction function) {
    functions.put(function.name(), function);
  }

  /** Where the name of a result column comes from. */
  public enum Naming {
    /** From a table, or from an {@code AS} after its expression. */
    GIVEN,
    /** From a column list or an outer {@code AS}. The expression itself has no name. */
    GIVEN_LATER,
    /** Spark generated the name from the text of the expression. */
    MADE_UP
  }

  /**
   * A column of a query's result.
   *
   * @param span where the column is written. For a column without a name, this is its expression.
   */
  public record Output(Column column, Span span, Naming naming, List<Origin> origins) {}

  /**
   * The result of typing a query.
   *
   * @param keepsState whether the query is a stateful stream, which keeps rows between batches
   * @param rescued the dotted names of the file sets whose {@code _rescued_data} the query uses
   * @param castsRelativeTime whether the query may turn a string such as {@code 'today'} into a
   *     time
   */
  public record Result(
      List<Output> outputs,
      boolean keepsState,
      Set<String> rescued,
      boolean castsRelativeTime,
      Uses uses) {
    public static final Result UNKNOWN = new Result(List.of(), false, Set.of(), true, Uses.NONE);
  }

  /**
   * The context that is needed to check a streaming query.
   *
   * @param merged whether the query's entity has {@code MERGE BY}
   * @param oneWatermark false if a Spark setting lets a stream have several event times
   */
  public record Streaming(boolean merged, boolean oneWatermark) {
    public static final Streaming USUAL = new Streaming(false, true);
  }

  /** {@code inputs} has an entry for each of the query's references. */
  public Optional<Result> query(
      ParsedQuery query, Map<List<String>, Input> inputs, Streaming streaming, Memo memo) {
    return plain(query, inputs)
        .or(
            () ->
                memo.recall(
                    asked ->
                        describe(query, inputs, asked.text("types").flag(streaming.oneWatermark())),
                    () -> spark().type(query, inputs, streaming),
                    TypedQuery::write,
                    TypedQuery::read))
        .map(typed -> typed.in(query.sql()));
  }

  Optional<TypedQuery> plain(ParsedQuery query, Map<List<String>, Input> inputs) {
    // Only Catalyst finds out whether a query uses a file set's rescued data.
    if (query.plain() == null
        || inputs.values().stream()
            .anyMatch(
                input ->
                    input.files()
                        && Column.find(input.columns(), FileSource.RESCUED_DATA).isPresent())) {
      return Optional.empty();
    }
    return PlainTyper.query(
            query.plain(), name -> requireNonNull(inputs.get(name)).plain(), functions.keySet())
        .map(TypedQuery::of);
  }

  /**
   * Types an expression over one row of {@code columns}. {@code what} names the expression in
   * messages, such as "a condition".
   */
  public Optional<TypedExpression> expression(Tokens sql, List<Column> columns, String what) {
    return PlainParser.expression(sql)
        .flatMap(parsed -> PlainTyper.expression(parsed, columns, functions.keySet()))
        .map(
            plain ->
                new TypedExpression(
                    plain.type(),
                    plain.columns(),
                    true,
                    () -> spark().expression(sql, columns, what).orElseThrow()))
        .or(
            () ->
                spark()
                    .expression(sql, columns, what)
                    .map(
                        typed ->
                            new TypedExpression(
                                typed.type(),
                                typed.columns(),
                                typed.isDeterministic(),
                                () -> typed)));
  }

  private void describe(ParsedQuery query, Map<List<String>, Input> inputs, Encoder asked) {
    String text = Name.key(query.sql().text());
    asked
        .tokens(query.sql())
        .list(
            query.references(),
            table -> {
              Input input = requireNonNull(inputs.get(table.name()));
              asked.texts(input.name()).columns(input.columns()).columns(input.hidden());
            })
        .list(
            functions.values().stream().filter(function -> function.mayBeCalledIn(text)).toList(),
            function ->
                asked
                    .text(function.name())
                    .list(
                        function.forms(),
                        form -> asked.list(form.parameters(), asked::type).type(form.result())));
  }

  /** Analyzes a query that holds probes, and reports its errors. */
  public Optional<Findings> probe(Tokens sql, Map<List<String>, Input> inputs, Memo memo) {
    return ParsedQuery.of(sql, memo, report)
        .flatMap(
            query ->
                memo.recall(
                    asked -> describe(query, inputs, asked.text("probes")),
                    () -> spark().probe(query, inputs),
                    Findings::write,
                    Findings::read));
  }

  /**
   * Pushes a filter on these columns of a query's result, by their positions, down to each read of
   * a table.
   */
  public Optional<List<PushedFilter>> pushDown(
      ParsedQuery query, Map<List<String>, Input> inputs, List<Integer> columns, Memo memo) {
    return memo.recall(
        asked -> describe(query, inputs, asked.text("filters").text(columns.toString())),
        () -> spark().pushDown(query, inputs, columns),
        (filters, out) -> out.list(filters, filter -> filter.write(out)),
        in -> in.list(() -> PushedFilter.read(in)));
  }

  /** Analyzes an expression that holds probes, and reports its errors. */
  public Optional<Findings> probe(Tokens sql, List<Column> columns, String what) {
    return spark().probe(sql, columns, what);
  }
}
