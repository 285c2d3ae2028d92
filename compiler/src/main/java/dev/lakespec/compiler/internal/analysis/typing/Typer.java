package dev.lakespec.compiler.internal.analysis.typing;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.analysis.Catalyst;
import dev.lakespec.compiler.internal.analysis.SparkMessages;
import dev.lakespec.compiler.internal.analysis.SqlErrors;
import dev.lakespec.compiler.internal.analysis.lineage.Tracer;
import dev.lakespec.compiler.internal.analysis.references.ParsedQuery;
import dev.lakespec.compiler.internal.analysis.references.ReferenceFinder;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.memo.Encoder;
import dev.lakespec.compiler.internal.memo.Memo;
import dev.lakespec.compiler.internal.model.Origin;
import dev.lakespec.compiler.internal.model.Policy;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.text.Span;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnsupportedOperationChecker;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.streaming.OutputMode;

/** Types queries and expressions, and reports what Spark would refuse. */
public final class Typer {
  /** How many unknown names of one query are looked for. Each costs another analysis. */
  private static final int ATTEMPTS = 10;

  private final Collection<String> macros;
  private final Report report;

  /** An analyzer takes milliseconds to make, and serves one thread at a time. */
  private static final ThreadLocal<OfflineAnalyzer> ANALYZER =
      ThreadLocal.withInitial(() -> Catalyst.run(OfflineAnalyzer::new));

  private final Map<String, ExternalFunction> functions = new TreeMap<>();

  public Typer(Collection<String> macros, Report report) {
    this.macros = macros;
    this.report = report;
    Policy.MEMBERSHIP.forEach(
        name -> declare(new ExternalFunction(name, List.of(Types.STRING), Types.BOOLEAN)));
  }

  /** Has Catalyst start on another thread, while this one reads the specs. */
  public static void prepare() {
    Catalyst.prepare(
        () -> {
          Report report = new Report();
          Input table = new Input(List.of("s", "t"), List.of(Column.of("n", Types.BIGINT)), false);
          ReferenceFinder.parse(
                  Scanner.tokens("SELECT t.n, abs(n + 1) AS m FROM s.t WHERE n <> 0"),
                  Memo.NONE,
                  report)
              .ifPresent(
                  query ->
                      new Typer(List.of(), report)
                          .query(query, Map.of(table.name(), table), Memo.NONE));
        });
  }

  public void declare(ExternalFunction function) {
    functions.put(function.name(), function);
  }

  /**
   * A column of a query's result.
   *
   * @param named false if Spark made the name up from the expression
   */
  public record Output(Column column, Span span, boolean named, List<Origin> origins) {}

  /**
   * A query's columns, and whether it is a stream that remembers rows between batches.
   *
   * @param rescued the dotted names of the file sets whose {@code _rescued_data} it uses
   */
  public record Result(List<Output> outputs, boolean keepsState, Set<String> rescued) {
    public static final Result UNKNOWN = new Result(List.of(), false, Set.of());
  }

  /** {@code inputs} has an entry for each of the query's references. */
  public Optional<Result> query(ParsedQuery query, Map<List<String>, Input> inputs, Memo memo) {
    Consumer<Encoder> question =
        asked ->
            asked
                .text("types")
                .tokens(query.sql())
                .list(
                    query.references(),
                    table -> {
                      Input input = requireNonNull(inputs.get(table.name()));
                      asked.texts(input.name()).columns(input.columns()).flag(input.files());
                    })
                .list(
                    functions.values(),
                    function ->
                        asked
                            .text(function.name())
                            .list(function.parameters(), asked::type)
                            .type(function.result()));
    return memo.recall(question, () -> type(query, inputs), TypedQuery::write, TypedQuery::read)
        .map(typed -> typed.in(query.sql()));
  }

  private Optional<TypedQuery> type(ParsedQuery query, Map<List<String>, Input> inputs) {
    Tokens sql = query.sql();
    return analyze(
            query.plan().get(), sql, inputs, patched -> Catalyst.parseQuery(patched, new Report()))
        .filter(plan -> !plan.isStreaming() || canStream(plan, query))
        .map(
            plan ->
                new TypedQuery(
                    outputs(plan, sql),
                    plan.isStreaming() && plan.exists(Typer::keepsState),
                    inputs.values().stream().anyMatch(Input::files)
                        ? FileSetTable.rescuedIn(plan)
                        : Set.of()));
  }

  private static boolean keepsState(LogicalPlan node) {
    return node instanceof Join join
        ? join.left().isStreaming() && join.right().isStreaming()
        : node.isStreaming()
            && (node instanceof Aggregate
                || node instanceof Distinct
                || node instanceof Deduplicate
                || node instanceof GlobalLimit);
  }

  /** An expression over one row of {@code columns}. */
  public Optional<TypedExpression> expression(Tokens sql, List<Column> columns, String what) {
    Optional<Expression> parsed = Catalyst.parseExpression(sql, report);
    if (parsed.isEmpty()) {
      return Optional.empty();
    }
    if (Catalyst.everythingIn(parsed.get()).stream()
        .anyMatch(SubqueryExpression.class::isInstance)) {
      report.add(
          Code.EXPRESSION.at(
              sql.span(),
              what + " may not hold a subquery",
              "compute the value in the entity's query, and use that column here"));
      return Optional.empty();
    }
    Input row = new Input(List.of(" row"), columns, false);
    Function<Expression, LogicalPlan> select =
        expression ->
            new Project(
                Catalyst.seq(List.of(new UnresolvedAlias(expression, scala.Option.empty()))),
                OfflineAnalyzer.relation(row, false));
    return analyze(
            select.apply(parsed.get()),
            sql,
            Map.of(row.name(), row),
            patched -> Catalyst.parseExpression(patched, new Report()).map(select))
        .flatMap(
            plan -> {
              if (plan instanceof Project project
                  && project.child() instanceof SubqueryAlias
                  && project.projectList().size() == 1) {
                return Optional.of(new TypedExpression((Expression) project.projectList().head()));
              }
              report.add(
                  Code.EXPRESSION.at(
                      sql.span(),
                      what
                          + " sees one row, so it may not hold an aggregate, a window or a generator",
                      "compute the value in the entity's query, and use that column here"));
              return Optional.empty();
            });
  }

  private Optional<LogicalPlan> analyze(
      LogicalPlan parsed,
      Tokens original,
      Map<List<String>, Input> tables,
      Function<Tokens, Optional<LogicalPlan>> parser) {
    Optional<LogicalPlan> plain = ANALYZER.get().on(original, tables, functions).inOnePass(parsed);
    if (plain.isPresent()) {
      return plain;
    }
    UnknownNames unknown = new UnknownNames(macros, report);
    Optional<LogicalPlan> plan = Optional.of(parsed);
    Tokens sql = original;
    for (int attempt = 0; attempt < ATTEMPTS && plan.isPresent(); attempt++) {
      Optional<Tokens> patched = unknown.reportCall(plan.get(), sql, functions.keySet());
      try {
        if (patched.isEmpty()) {
          LogicalPlan analyzed = ANALYZER.get().on(sql, tables, functions).withAllRules(plan.get());
          return attempt == 0 ? Optional.of(analyzed) : Optional.empty();
        }
      } catch (StackOverflowError tooDeep) {
        throw Limits.nesting(original.span());
      } catch (Exception | AssertionError refused) {
        patched = unknown.report(refused, sql);
        // After a patch, any other error may be the patch's doing.
        if (patched.isEmpty() && attempt == 0) {
          report.add(SqlErrors.describe(refused, sql));
        }
      }
      sql = patched.orElse(sql);
      plan = patched.flatMap(parser);
    }
    return Optional.empty();
  }

  private boolean canStream(LogicalPlan plan, ParsedQuery query) {
    try {
      return Catalyst.run(
          () -> {
            UnsupportedOperationChecker.checkForStreaming(plan, OutputMode.Append());
            return true;
          });
    } catch (Exception refused) {
      Span span =
          query.references().stream()
              .filter(ParsedQuery.Reference::stream)
              .findFirst()
              .map(table -> query.sql().span(table.first(), table.last()))
              .orElse(query.sql().span());
      report.add(
          Code.STREAM.at(
              span,
              "Spark cannot run this query on a stream: " + SparkMessages.of(refused),
              (SparkMessages.of(refused).contains("watermark")
                      ? "add `WATERMARK column DELAY OF INTERVAL ...` after the table, and group or join by that time; or "
                      : "")
                  + "remove STREAM, so that the entity is recomputed whole"));
      return false;
    }
  }

  static List<TypedQuery.Item> outputs(LogicalPlan plan, Tokens sql) {
    if (plan.output().size() > Limits.COLUMNS) {
      throw Limits.columns(sql.span());
    }
    Map<ExprId, TreeNode<?>> sources = new HashMap<>();
    plan.foreach(
        node -> {
          for (Expression expression : Catalyst.list(node.expressions())) {
            if (expression instanceof NamedExpression named) {
              sources.putIfAbsent(named.exprId(), expression);
            }
          }
          return scala.runtime.BoxedUnit.UNIT;
        });
    List<TypedQuery.Item> outputs = new ArrayList<>();
    Iterator<List<Origin>> origins = Tracer.trace(plan).iterator();
    for (Attribute attribute : Catalyst.list(plan.output())) {
      Optional<TreeNode<?>> source = Optional.ofNullable(sources.get(attribute.exprId()));
      boolean named = !attribute.metadata().contains("__autoGeneratedAlias");
      // An alias that Spark made up has the place of the whole SELECT; its expression has its own.
      SqlErrors.Range place =
          source
              .flatMap(
                  node ->
                      SqlErrors.rangeOf(
                          !named && node instanceof Alias alias ? alias.child() : node, sql))
              .orElse(null);
      outputs.add(
          new TypedQuery.Item(
              Column.of(attribute.name(), SparkTypes.fromSpark(attribute.dataType())).bare(),
              place,
              named,
              origins.next()));
    }
    return outputs;
  }
}
