package dev.lakespec.compiler.internal.analysis.typing;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.analysis.Catalyst;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Name;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.ResolveEventTimeWatermark$;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractSemiStructuredFields$;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractPartialFunction;

/**
 * Spark's analyzer over the spec's entities in place of a catalog. One thread uses it at a time.
 */
final class OfflineAnalyzer extends Analyzer {
  private Map<List<String>, Input> inputs = Map.of();

  private final Map<String, ExternalFunction> functions;

  OfflineAnalyzer(Map<String, ExternalFunction> functions) {
    super(
        new SessionCatalog(
            emptyCatalog(), FunctionRegistry.builtin(), TableFunctionRegistry.builtin()));
    this.functions = functions;
  }

  private static InMemoryCatalog emptyCatalog() {
    return new InMemoryCatalog(
        new org.apache.spark.SparkConf(false), new org.apache.hadoop.conf.Configuration(false));
  }

  /** {@code tables} has an input for each name, spelled as the query spells it. */
  LogicalPlan analyze(LogicalPlan plan, Map<List<String>, Input> tables) {
    inputs = tables;
    return Catalyst.run(() -> executeAndCheck(plan, new QueryPlanningTracker(Option.empty())));
  }

  /** These run after CTEs have taken their names, and before Spark asks any catalog. */
  @Override
  public Seq<Rule<LogicalPlan>> hintResolutionRules() {
    return Catalyst.seq(List.of(new ResolveInputs(), new ResolveExternalCalls()));
  }

  @Override
  public Seq<Rule<LogicalPlan>> extendedResolutionRules() {
    return Catalyst.seq(
        List.of(ResolveEventTimeWatermark$.MODULE$, ExtractSemiStructuredFields$.MODULE$));
  }

  private final class ResolveExternalCalls extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return functions.isEmpty()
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
                  return requireNonNull(functions.get(nameOf(call)))
                      .standIn(
                          Catalyst.list(call.arguments()).stream()
                              .map(
                                  argument ->
                                      argument
                                              instanceof
                                              org.apache.spark.sql.catalyst.expressions
                                                      .NamedArgumentExpression
                                                  named
                                          ? named.value()
                                          : argument)
                              .toList());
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
              return node instanceof UnresolvedRelation || node instanceof RelationTimeTravel;
            }

            @Override
            public LogicalPlan apply(LogicalPlan node) {
              LogicalPlan table =
                  node instanceof RelationTimeTravel travel ? travel.relation() : node;
              if (table instanceof UnresolvedRelation relation) {
                Input input = inputs.get(Catalyst.list(relation.multipartIdentifier()));
                if (input != null
                    && "true"
                        .equalsIgnoreCase(
                            relation.options().get(TableRead.Mode.CHANGE_FEED.option()))) {
                  input =
                      new Input(
                          input.name(),
                          Lists.concat(input.columns(), DeltaColumns.CHANGE_FEED),
                          false);
                }
                return input == null ? node : relation(input, relation.isStreaming());
              }
              return node;
            }
          });
    }
  }

  static LogicalPlan relation(Input input, boolean stream) {
    StructType schema = SparkTypes.toSpark(input.columns());
    Seq<AttributeReference> attributes = DataTypeUtils.toAttributes(schema);
    FileSetTable files = new FileSetTable(String.join(".", input.name()), schema);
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
