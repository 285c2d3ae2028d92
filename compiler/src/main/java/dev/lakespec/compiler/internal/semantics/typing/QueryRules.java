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
 * Runs one batch of the analyzer's rules as a single rule, and skips the rules that cannot apply.
 * After each rule Spark records timings, logs and compares the plan, which takes longer than most
 * rules do.
 */
final class QueryRules extends Rule<LogicalPlan> {
  /**
   * These rules act only on commands and on Scala's encoders, and a spec contains neither. The list
   * names what to skip, so a rule that a later version of Spark adds will still run.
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

  /** Spark's type coercions for expressions, without the coercions for collations. */
  private static final AnsiTypeCoercion.AnsiCombinedTypeCoercionRule COERCION = coercion();

  private final List<UnaryOperator<LogicalPlan>> rules = new ArrayList<>();

  /**
   * The rules about collations visit every expression, so they are left out unless {@code
   * usesCollation} is set.
   */
  QueryRules(List<Rule<LogicalPlan>> batch, boolean usesCollation) {
    for (Rule<LogicalPlan> rule : batch) {
      String name = rule.ruleName().replaceFirst(".*[.$]", "");
      if (!usesCollation && rule instanceof AnsiTypeCoercion.AnsiCombinedTypeCoercionRule) {
        rules.add(COERCION::apply);
      } else if (!usesCollation && name.equals("ResolveAliases")) {
        // ResolveAliases starts by running the collation rules, so skip it when there is no alias
        // to resolve.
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

  /** Builds {@link #COERCION} by reflection, since Spark has no accessor for the combined rules. */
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
