package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.semantics.references.TableChanges;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.ResolveEventTimeWatermark$;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractSemiStructuredFields$;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.SemiStructuredExtract;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractPartialFunction;

/**
 * Spark's analyzer, with tables looked up among the spec's entities instead of in a catalog. This
 * class is not thread-safe.
 */
final class OfflineAnalyzer extends Analyzer {
  /**
   * Stands for every external function, whose name is its first argument. Spark calls its builder
   * once the arguments have types.
   */
  private static final String EXTERNAL_CALL = "lakespec external call";

  private Map<List<String>, Input> inputs = Map.of();

  private Map<String, ExternalFunction> functions = Map.of();
  private boolean usesCollation;
  private boolean callsExternal;
  private final Map<Boolean, Seq<RuleExecutor<LogicalPlan>.Batch>> batches = new HashMap<>();

  /** The numbers of the probed paths of the current query that are applied to text. */
  private final Set<Integer> pathsOnText = new HashSet<>();

  OfflineAnalyzer() {
    this(FunctionRegistry.builtin().clone());
  }

  private OfflineAnalyzer(FunctionRegistry registry) {
    super(new SessionCatalog(emptyCatalog(), registry, TableFunctionRegistry.builtin()));
    registry.createOrReplaceTempFunction(
        EXTERNAL_CALL,
        call -> {
          List<Expression> arguments = Catalyst.list(call);
          return requireNonNull(functions.get(arguments.get(0).toString()))
              .standIn(Lists.from(arguments, 1));
        },
        "built-in");
  }

  private static InMemoryCatalog emptyCatalog() {
    return new InMemoryCatalog(
        new org.apache.spark.SparkConf(false), new org.apache.hadoop.conf.Configuration(false));
  }

  /**
   * Prepares the analyzer for one query. {@code tables} has an input for each table name, spelled
   * as in the query.
   */
  OfflineAnalyzer on(
      Tokens sql, Map<List<String>, Input> tables, Map<String, ExternalFunction> declared) {
    inputs = tables;
    functions = declared;
    pathsOnText.clear();
    String text = Name.key(sql.text());
    callsExternal = declared.values().stream().anyMatch(function -> function.mayBeCalledIn(text));
    usesCollation = mayCollate(text);
    return this;
  }

  LogicalPlan withAllRules(LogicalPlan parsed) {
    return Catalyst.run(() -> executeAndCheck(parsed, new QueryPlanningTracker(Option.empty())));
  }

  /**
   * The relation that a table name in the query refers to, with the columns of a change feed if the
   * query reads one.
   */
  private Optional<LogicalPlan> input(UnresolvedRelation table) {
    boolean changes =
        "true".equalsIgnoreCase(table.options().get(TableRead.Mode.CHANGE_FEED.option()));
    return input(Catalyst.list(table.multipartIdentifier()), changes, table.isStreaming());
  }

  private Optional<LogicalPlan> input(List<String> name, boolean changes, boolean stream) {
    return Optional.ofNullable(inputs.get(name))
        .map(
            input ->
                changes
                    ? new Input(
                        input.name(), Lists.concat(input.columns(), DeltaColumns.CHANGE_FEED))
                    : input)
        .map(input -> relation(input, stream));
  }

  /**
   * Whether the query may involve a collation. A collation comes from {@code COLLATE} in the query,
   * or from the type of an input or of an external function. The schema string of a function such
   * as {@code from_json} can spell the keyword in pieces, so any {@code from_} counts too.
   */
  private boolean mayCollate(String text) {
    Predicate<SqlType> collated =
        type -> type.withAllParts().stream().anyMatch(SqlType.Collated.class::isInstance);
    return text.contains("collat")
        || text.contains("from_")
        || inputs.values().stream()
            .anyMatch(input -> input.columns().stream().map(Column::type).anyMatch(collated))
        || functions.values().stream()
            .anyMatch(function -> function.types().stream().anyMatch(collated));
  }

  @Override
  public Seq<RuleExecutor<LogicalPlan>.Batch> batches() {
    return batches.computeIfAbsent(
        usesCollation,
        any ->
            Catalyst.seq(
                Catalyst.list(super.batches()).stream()
                    .map(
                        batch ->
                            this
                            .new Batch(
                                batch.name(),
                                batch.strategy(),
                                Catalyst.seq(
                                    List.of(
                                        new QueryRules(
                                            Catalyst.list(batch.rules()), usesCollation)))))
                    .map(batch -> (RuleExecutor<LogicalPlan>.Batch) batch)
                    .toList()));
  }

  /**
   * Resolves tables and external functions. Spark runs these rules after it has resolved the names
   * of CTEs, and before it asks any catalog.
   */
  @Override
  public Seq<Rule<LogicalPlan>> hintResolutionRules() {
    return Catalyst.seq(List.of(new ResolveInputs(), new ResolveExternalCalls()));
  }

  @Override
  public Seq<Rule<LogicalPlan>> extendedResolutionRules() {
    return Catalyst.seq(
        List.of(
            ResolveEventTimeWatermark$.MODULE$,
            new ResolvePathProbes(),
            ExtractSemiStructuredFields$.MODULE$));
  }

  /** What the probes of the query that was just analyzed have found. */
  Findings findings(LogicalPlan analyzed) {
    return Findings.in(analyzed, pathsOnText);
  }

  private final class ResolvePathProbes extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return !plan.containsPattern(TreePattern.SEMI_STRUCTURED_EXTRACT())
          ? plan
          : plan.resolveExpressions(
              new AbstractPartialFunction<>() {
                @Override
                public boolean isDefinedAt(Expression node) {
                  return node instanceof SemiStructuredExtract;
                }

                @Override
                public Expression apply(
                    Expression
                        node) { // A path may follow another, and Spark's own rule must see neither.
                  SemiStructuredExtract path = (SemiStructuredExtract) node;
                  Expression input = path.child().transform(this);
                  return Findings.standIn(
                      new SemiStructuredExtract(input, path.field()), pathsOnText);
                }
              });
    }
  }

  private final class ResolveExternalCalls extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return !callsExternal
          ? plan
          : plan.resolveExpressions(
              new AbstractPartialFunction<>() {
                @Override
                public boolean isDefinedAt(Expression node) {
                  return node instanceof UnresolvedFunction call
                      && functions.containsKey(nameOf(call));
                }

                @Override
                public Expression apply(Expression node) {
                  UnresolvedFunction call = (UnresolvedFunction) node;
                  List<Expression> arguments =
                      new ArrayList<>(List.of(Literal$.MODULE$.apply(nameOf(call))));
                  Catalyst.list(call.arguments())
                      .forEach(
                          argument ->
                              arguments.add(
                                  argument instanceof NamedArgumentExpression named
                                      ? named.value()
                                      : argument));
                  return UnresolvedFunction$.MODULE$.apply(
                      EXTERNAL_CALL, Catalyst.seq(arguments), false);
                }
              });
    }
  }

  private static String nameOf(UnresolvedFunction call) {
    return Name.key(String.join(".", Catalyst.list(call.nameParts())));
  }

  private final class ResolveInputs extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.resolveOperatorsUp(
          new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(LogicalPlan node) {
              return node instanceof UnresolvedRelation
                  || node instanceof RelationTimeTravel
                  || TableChanges.isCall(node);
            }

            @Override
            public LogicalPlan apply(LogicalPlan node) {
              if (node instanceof UnresolvedTableValuedFunction call) {
                return input(TableChanges.tableOf(call), true, false).orElse(node);
              }
              LogicalPlan table =
                  node instanceof RelationTimeTravel travel ? travel.relation() : node;
              return table instanceof UnresolvedRelation relation
                  ? input(relation).orElse(node)
                  : node;
            }
          });
    }
  }

  static LogicalPlan relation(Input input, boolean stream) {
    StructType schema = SparkTypes.toSpark(input.columns());
    Seq<AttributeReference> attributes = DataTypeUtils.toAttributes(schema);
    FileSetTable files =
        new FileSetTable(
            String.join(".", input.name()), schema, SparkTypes.toSpark(input.hidden()));
    LogicalPlan leaf;
    if (!input.files()) {
      leaf =
          new LocalRelation(
              Catalyst.seq(List.<Attribute>copyOf(Catalyst.list(attributes))),
              Catalyst.seq(List.of()),
              stream,
              Option.empty());
    } else if (stream) {
      leaf =
          new StreamingRelationV2(
              Option.empty(),
              files.name(),
              files,
              CaseInsensitiveStringMap.empty(),
              attributes,
              Option.empty(),
              Option.empty(),
              Option.empty());
    } else {
      leaf = DataSourceV2Relation.create(files, Option.empty(), Option.empty());
    }
    return SubqueryAlias$.MODULE$.apply(Catalyst.seq(input.name()), leaf);
  }
}
