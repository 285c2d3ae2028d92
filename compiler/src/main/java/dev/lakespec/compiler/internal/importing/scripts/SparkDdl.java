package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.typing.SparkTypes;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.ColumnDefinition;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** Hands Spark's parser what is left of a statement once Databricks' own clauses are taken out. */
final class SparkDdl {
  private SparkDdl() {}

  static LogicalPlan parse(List<Token> statement) {
    Report report = new Report();
    return Catalyst.parseStatement(new Tokens(statement), report)
        .orElseThrow(() -> new NotUnderstood(report.sorted().get(0)));
  }

  static Column column(ColumnDefinition column) {
    Generation generation = null;
    if (column.identityColumnSpec().isDefined()) {
      var identity = column.identityColumnSpec().get();
      generation =
          new Generation.Identity(
              !identity.isAllowExplicitInsert(), identity.getStart(), identity.getStep());
    } else if (column.generationExpression().isDefined()) {
      generation = new Generation.Computed(column.generationExpression().get());
    } else if (column.defaultValue().isDefined()) {
      generation = new Generation.Default(column.defaultValue().get().originalSQL());
    }
    return new Column(
        column.name(),
        SparkTypes.fromSpark(column.dataType()),
        column.nullable(),
        orNull(column.comment()),
        generation);
  }

  static List<List<String>> paths(Seq<NamedReference> columns) {
    return Catalyst.list(columns).stream().map(NamedReference::fieldNames).map(List::of).toList();
  }

  static @Nullable String orNull(Option<String> text) {
    return text.isDefined() && !text.get().isEmpty() ? text.get() : null;
  }
}
