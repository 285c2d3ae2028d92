package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.internal.sql.Volatility;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what makes an entity's result differ from one run to the next, although its inputs are the
 * same.
 */
record Repeatability(Set<String> externalFunctions, Map<EntityName, Entity> resolved) {

  /** {@code changesRows} is false if only counts or a failure depend on it. */
  record Cause(Span span, String what, boolean changesRows) {}

  List<Cause> causesIn(
      ReadResolver.Reads reads,
      boolean castsRelativeTime,
      Query query,
      List<Entity.Field> fields,
      List<Constraint> constraints,
      List<Repair> repairs) {
    List<Cause> causes = new ArrayList<>();
    Volatility.firstIn(reads.parsed().sql(), externalFunctions, castsRelativeTime)
        .ifPresent(token -> causes.add(new Cause(token.span(), "`" + token.text() + "`", true)));
    for (TableRead read : reads.query().reads()) {
      read.entity()
          .map(resolved::get)
          .filter(source -> source.kind() == EntityKind.VIEW && !source.loading().repeatable())
          .ifPresent(
              view -> causes.add(new Cause(read.span(), "the view `" + view.name() + "`", true)));
    }
    for (Entity.Field field : fields) {
      if (field.column().generation() instanceof Generation.Default value
          && Column.find(query.columns(), field.column().name()).isEmpty()) {
        causeIn(value.expression(), field.span(), true).ifPresent(causes::add);
      }
    }
    for (Constraint rule : constraints) {
      causeIn(
              rule.condition(),
              rule.span(),
              rule.action() == Action.DROP || rule.action() == Action.QUARANTINE)
          .ifPresent(causes::add);
    }
    for (Repair repair : repairs) {
      Stream.concat(
              Stream.of(repair.condition()),
              repair.assignments().stream().map(Repair.Assignment::value))
          .forEach(sql -> causeIn(sql, repair.span(), true).ifPresent(causes::add));
    }
    return causes;
  }

  private Optional<Cause> causeIn(String sql, Span span, boolean changesRows) {
    return Volatility.firstIn(SqlScanner.tokens(sql), externalFunctions, true)
        .map(token -> new Cause(span, "`" + token.text() + "`", changesRows));
  }
}
