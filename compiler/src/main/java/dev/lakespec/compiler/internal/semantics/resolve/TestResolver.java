package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.typing.Input;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.UnitTest;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.TestStep;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks a unit test, and works out which entities it loads.
 *
 * @param entities each after the entities that it reads
 */
record TestResolver(
    Map<EntityName, Entity> entities, QueryTyping queries, TestRowsResolver rows, Report report) {
  /** Empty if the test, or a table that it names, has an error. */
  Optional<UnitTest> resolve(Statement.Test syntax) {
    int errors = report.errorCount();
    Instant at = syntax.at() == null ? null : timeOf(syntax.at()).orElse(null);
    List<UnitTest.Step> steps =
        syntax.steps().stream().flatMap(step -> step(step).stream()).toList();
    if (Lists.last(syntax.steps()) instanceof TestStep.Given last) {
      report.add(
          Code.TEST.at(
              last.table().span(),
              "the test ends with a GIVEN, so nothing checks these rows",
              "add an EXPECT after it"));
    }
    if (steps.size() < syntax.steps().size() || report.errorCount() > errors) {
      return Optional.empty();
    }
    TestScope scope = new TestScope(entities, steps, report);
    scope.check();
    return Optional.of(
        new UnitTest(syntax.name().text(), syntax.name().span(), at, steps, scope.loaded()));
  }

  private Optional<Instant> timeOf(Literal text) {
    String value = text.value().strip().replace(' ', 'T');
    try {
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              value.contains("T") ? value : value + "T00:00",
              OffsetDateTime::from,
              LocalDateTime::from);
      return Optional.of(
          time instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : Instant.from(time));
    } catch (DateTimeParseException wrong) {
      report.add(
          Code.TEST.at(
              text.span(),
              "`" + text.value() + "` is not a time",
              "write it as '2025-01-02 03:04:05', which is in UTC"));
      return Optional.empty();
    }
  }

  private Optional<UnitTest.Step> step(TestStep step) {
    Relation table =
        queries.resolver().resolve(step.table(), null).map(TableRead::relation).orElse(null);
    if (table == null || queries.columns().apply(table).columns().isEmpty()) {
      return Optional.empty();
    }
    Input input = queries.columns().apply(table);
    Span span = step.table().span();
    boolean isTopic =
        table instanceof Relation.Own own && requireNonNull(entities.get(own.entity())).isTopic();
    if (isTopic
        && !(step instanceof TestStep.Given given
            && !(given.rows() instanceof TestStep.Rows.File))) {
      report.add(
          Code.TEST.at(
              span,
              "a test can only give rows to the topic `" + table + "`, and not from a file",
              "write GIVEN with VALUES or AS"));
      return Optional.empty();
    }
    if (step instanceof TestStep.Given given) {
      return listed(given.columns(), input)
          .flatMap(
              columns ->
                  rows.resolve(given.rows(), columns, input.files())
                      .map(found -> new UnitTest.Given(table, span, columns, found)));
    }
    if (step instanceof TestStep.Expect expect) {
      return listed(expect.columns(), input)
          .flatMap(
              columns ->
                  rows.resolve(expect.rows(), columns, input.files())
                      .map(found -> new UnitTest.Expect(table, span, columns, found)));
    }
    return failure(table, span, ((TestStep.Fails) step).rule());
  }

  private Optional<List<Column>> listed(List<Name> names, Input table) {
    Map<String, Column> all = Column.index(table.columns());
    Map<String, Name> seen = new HashMap<>();
    List<Column> columns = new ArrayList<>();
    for (Name name : names) {
      Name other = seen.putIfAbsent(name.key(), name);
      Column column = all.get(name.key());
      if (other != null) {
        report.add(
            Code.REPEATED.at(
                name.span(), "`" + name.text() + "` is given twice", "keep one of them"));
      } else if (column == null) {
        report.add(
            Code.UNKNOWN_COLUMN.at(
                name.span(),
                "`" + String.join(".", table.name()) + "` has no column `" + name.text() + "`",
                Suggestions.didYouMean(
                    name.text(),
                    Column.names(table.columns()),
                    "it has "
                        + Display.shortened(Quote.names(Column.names(table.columns())), 300))));
      } else {
        columns.add(column);
      }
    }
    return columns.size() < names.size()
        ? Optional.empty()
        : Optional.of(names.isEmpty() ? table.columns() : columns);
  }

  private Optional<UnitTest.Step> failure(Relation table, Span span, Name rule) {
    if (!(table instanceof Relation.Own own)
        || own.companion().isPresent()
        || requireNonNull(entities.get(own.entity())).query() == null) {
      report.add(
          Code.TEST.at(
              span,
              "`" + table + "` has no load that could fail",
              "name an entity that has a query"));
      return Optional.empty();
    }
    Entity entity = requireNonNull(entities.get(own.entity()));
    List<String> failing =
        Stream.concat(
                entity.constraints().stream()
                    .filter(each -> each.action() == null || each.action() == Action.FAIL)
                    .map(Constraint::name),
                entity.columns().stream()
                    .filter(column -> !column.nullable())
                    .map(column -> column.name() + "_not_null"))
            .map(Name::key)
            .distinct()
            .toList();
    Optional<Action> milder =
        entity.expectations().stream()
            .filter(
                each -> each.name().equalsIgnoreCase(rule.text()) && each.action() != Action.FAIL)
            .findFirst()
            .map(Constraint::action);
    if (milder.isPresent()) {
      report.add(
          Code.TEST.at(
              rule.span(),
              "a row that violates `" + rule.text() + "` does not fail the load",
              milder.get() == Action.QUARANTINE
                  ? "it is quarantined, so write `EXPECT "
                      + Companion.ERROR.of(entity.name())
                      + " (_violations) VALUES (array("
                      + Quote.string(rule.key())
                      + "))`"
                  : "expect the rows that are left in `" + table + "`"));
    } else if (!failing.contains(rule.key())) {
      report.add(
          Code.TEST.at(
              rule.span(),
              "`" + table + "` has no rule `" + rule.text() + "` that can fail its load",
              Suggestions.didYouMean(
                  rule.text(),
                  failing,
                  "name a CHECK, or an expectation with ON VIOLATION FAIL UPDATE")));
    } else {
      return Optional.of(new UnitTest.Fails(own, span, rule.key()));
    }
    return Optional.empty();
  }
}
