package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.AnsiTypeCoercion;
import org.apache.spark.sql.catalyst.analysis.CollationTypeCasts$;
import org.apache.spark.sql.catalyst.analysis.TypeCoercionRule;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.collection.immutable.Seq;

/**
 * One batch of the analyzer's rules as a single rule, without those that cannot apply. Spark times,
 * logs and compares the plan after each rule, which takes longer than most of them do.
 */
final class QueryRules extends Rule<LogicalPlan> {
  /**
   * They act only on commands and on Scala's encoders, and a spec holds neither. A rule that a new
   * Spark adds is kept.
   */
  private static final Set<String> NOT_FOR_QUERIES =
      Set.of(
          "ResolveInsertInto",
          "ResolvePartitionSpec",
          "ResolveFieldNameAndPosition",
          "ResolveMergeIntoSchemaEvolution",
          "ResolveDeserializer",
          "ResolveNewInstance",
          "ResolveProcedures",
          "BindProcedures",
          "ResolveTableSpec",
          "ResolveOutputRelation",
          "ResolveTableConstraints",
          "ResolveSetVariable",
          "ResolveRowLevelCommandAssignments",
          "RewriteDeleteFromTable",
          "RewriteUpdateTable",
          "RewriteMergeIntoTable",
          "ProcedureArgumentCoercion",
          "DefaultValueExpressionCoercion",
          "ResolveCommandsWithIfExists",
          "KeepLegacyOutputs",
          "HandleSpecialCommand",
          "ResolveEncodersInUDF",
          "HandleNullInputsForUDF",
          "ApplyDefaultCollationToStringType");

  /** Spark's coercions of an expression, but for those of collations. */
  static final AnsiTypeCoercion.AnsiCombinedTypeCoercionRule COERCION = coercion();

  private final List<UnaryOperator<LogicalPlan>> rules = new ArrayList<>();

  /**
   * The rules about collations look at every expression, so they are left out unless the query
   * {@code collates}.
   */
  QueryRules(List<Rule<LogicalPlan>> batch, boolean collates) {
    for (Rule<LogicalPlan> rule : batch) {
      String name = rule.ruleName().replaceFirst(".*[.$]", "");
      if (!collates && rule instanceof AnsiTypeCoercion.AnsiCombinedTypeCoercionRule) {
        rules.add(COERCION::apply);
      } else if (!collates && name.equals("ResolveAliases")) {
        // It starts by running the collation rules.
        rules.add(
            plan -> plan.containsPattern(TreePattern.UNRESOLVED_ALIAS()) ? rule.apply(plan) : plan);
      } else if (!NOT_FOR_QUERIES.contains(name)) {
        rules.add(rule::apply);
      }
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan result = plan;
    for (UnaryOperator<LogicalPlan> rule : rules) {
      result = rule.apply(result);
    }
    return result;
  }

  /** Spark has no accessor for the rules that it combines. */
  private static AnsiTypeCoercion.AnsiCombinedTypeCoercionRule coercion() {
    Rule<LogicalPlan> combined =
        Catalyst.list(AnsiTypeCoercion.typeCoercionRules()).stream()
            .filter(AnsiTypeCoercion.AnsiCombinedTypeCoercionRule.class::isInstance)
            .findFirst()
            .orElseThrow();
    try {
      @SuppressWarnings("unchecked")
      Seq<TypeCoercionRule> parts =
          (Seq<TypeCoercionRule>)
              org.apache.commons.lang3.reflect.FieldUtils.readField(combined, "rules", true);
      return new AnsiTypeCoercion.AnsiCombinedTypeCoercionRule(
          Catalyst.seq(
              Catalyst.list(parts).stream()
                  .filter(part -> !(part instanceof CollationTypeCasts$))
                  .toList()));
    } catch (IllegalAccessException impossible) {
      throw new LinkageError("Spark's type coercion has changed", impossible);
    }
  }
}
