package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.conversion.StrictCast;
import dev.lakespec.compiler.internal.semantics.delta.PartitionValues;
import dev.lakespec.compiler.internal.semantics.typing.ValueFormats;
import dev.lakespec.compiler.internal.sql.Conditions;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Loading;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out how {@code CONFORM} converts each column, and which expectations {@code CONFORM} and
 * {@code MERGE BY} add to the entity.
 */
final class Conformer {
  private final Statement.Entity syntax;
  private final List<Entity.Field> fields;
  private final Map<String, Column> given;
  private final Report report;
  private final Map<String, String> conversions = new HashMap<>();

  Conformer(Statement.Entity syntax, List<Entity.Field> fields, List<Column> given, Report report) {
    this.syntax = syntax;
    this.fields = fields;
    this.given = Column.index(given);
    this.report = report;
    for (int at = 0; at < syntax.columns().size() && syntax.clauses().has(Clause.CONFORM); at++) {
      Column column = fields.get(at).column();
      conversion(column, syntax.columns().get(at).options().get(Clause.VALUE_FORMAT).orElse(null))
          .ifPresent(sql -> conversions.put(column.key(), sql));
    }
  }

  /** The SQL that converts each column; see {@link Loading#conversions}. */
  Map<String, String> conversions() {
    return Map.copyOf(conversions);
  }

  private Optional<String> conversion(Column column, @Nullable Literal format) {
    Column source = given.get(column.key());
    String value = Quote.name(column.name());
    if (format == null) {
      return source == null || StrictCast.isNeedless(source.type(), column.type())
          ? Optional.empty()
          : StrictCast.of(value, source.type(), column.type());
    }
    String pattern = format.value();
    if (source == null || !source.type().isText()) {
      return refuse(
          format,
          "FORMAT reads text, and the query gives "
              + (source == null ? "no such column" : source.type().sql()),
          "remove it");
    }
    if (column.type().kind().isDateOrTimestamp()) {
      return ValueFormats.faultOfDatetime(pattern)
          .map(fault -> refuse(format, "this is not a valid pattern for a date or time", fault))
          .orElseGet(
              () -> Optional.of(StrictCast.byDatetimePattern(value, pattern, column.type())));
    }
    if (!column.type().kind().isNumber()) {
      return refuse(
          format,
          "a " + column.type().bare().sql() + " has no FORMAT",
          "remove it; only numbers, dates and timestamps have one");
    }
    return ValueFormats.typeOfNumber(pattern)
        .map(parsed -> StrictCast.byNumberPattern(value, pattern, parsed, column.type()))
        .or(
            () ->
                refuse(
                    format,
                    "this is not a valid pattern for a number",
                    "write one as for to_number, such as 'S999,999.99'; for a decimal comma, use translate() in the query"));
  }

  /**
   * Reports a wrong {@code FORMAT}, and returns a placeholder conversion. The column then counts as
   * converted, so that it does not also get an error about its type.
   */
  private Optional<String> refuse(Literal format, String message, String hint) {
    report.add(Code.INVALID_VALUE.at(format.span(), message, hint));
    return Optional.of("NULL");
  }

  /** The expectations that {@code CONFORM} and the merge imply, in the order of the columns. */
  List<Constraint> expectations(@Nullable Merge merge) {
    List<Constraint> implied = new ArrayList<>();
    List<Column> stored = fields.stream().map(Entity.Field::column).toList();
    for (Column column :
        Lists.concat(stored, merge == null ? List.of() : Column.except(merge.sequence(), stored))) {
      Column source = given.get(column.key());
      if (source == null) {
        continue;
      }
      String value = Quote.name(column.name());
      if (conversions.containsKey(column.key())) {
        String before = Loading.GIVEN + "." + value;
        implied.add(
            expectation(
                column,
                merge,
                "_converts",
                StrictCast.converts(value, before, source.type(), column.type())));
        // A value that does not convert becomes NULL, but it was not missing. So the test for NULL
        // looks at the value before the conversion.
        value = StrictCast.orNull(before, source.type(), column.type());
      }
      boolean conforms = syntax.clauses().has(Clause.CONFORM);
      boolean required =
          (conforms && !column.nullable()) || (merge != null && merge.identifiesBy(column.key()));
      String notLost = unlessStoredAsNull(column, value, merge);
      Conditions.hasRequiredValues(column, required ? value : null, conforms)
          .ifPresent(
              condition ->
                  implied.add(expectation(column, merge, "_not_null", condition + notLost)));
    }
    return implied;
  }

  /**
   * An extra condition, starting with {@code AND}, that rejects the values which Delta stores as
   * NULL in a partition column, such as the empty string. Such a value would violate NOT NULL. As a
   * merge key it would never match again, so each batch would add another row. The result is empty
   * if the column needs no such condition.
   */
  private String unlessStoredAsNull(Column column, String value, @Nullable Merge merge) {
    boolean partitions =
        syntax.clauses().list(Clause.PARTITIONED_BY).stream()
            .anyMatch(name -> name.key().equals(column.key()));
    boolean isKey = merge != null && Column.find(merge.keys(), column.name()).isPresent();
    return PartitionValues.lost(column.type())
        .filter(any -> partitions && (isKey || !column.nullable()))
        .map(lost -> " AND " + value + " NOT IN " + lost)
        .orElse("");
  }

  private Constraint expectation(
      Column column, @Nullable Merge merge, String suffix, String condition) {
    String name = column.name() + suffix;
    syntax.constraints().stream()
        .filter(own -> own.action() != null && own.name().key().equals(Name.key(name)))
        .forEach(
            own ->
                report.add(
                    Code.DUPLICATE.at(
                        own.name().span(),
                        (syntax.clauses().has(Clause.CONFORM) ? "CONFORM" : "MERGE BY")
                            + " already gives the expectation `"
                            + name
                            + "`",
                        "remove this one, or rename it")));
    // A snapshot's row without a usable key cannot be set aside: its key would count as absent, and
    // be deleted.
    boolean mustFail = merge != null && merge.takesSnapshots() && merge.identifiesBy(column.key());
    return new Constraint(
        name,
        syntax.name().span(),
        condition,
        mustFail ? Action.FAIL : syntax.clauses().get(Clause.CONFORM).orElse(Action.FAIL),
        Set.of(column.key()),
        List.of(),
        true);
  }
}
