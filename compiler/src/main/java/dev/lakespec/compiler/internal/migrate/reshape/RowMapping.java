package dev.lakespec.compiler.internal.migrate.reshape;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.semantics.typing.TypedExpression;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries that give a table's stored rows in its new shape, and find those that do not fit it.
 */
public final class RowMapping {
  private final Table from;
  private final Table to;
  private final String source;
  private final boolean recomputed;
  private final List<Refusal> refusals;
  private final ColumnHints hints;

  /** The conversion for each wanted column, except for the columns that Delta fills in itself. */
  private final Map<Column, Conversion> conversions = new LinkedHashMap<>();

  /** {@code source} names the table as it is before the plan, for the probes. */
  public RowMapping(
      Table from, Table to, String source, boolean recomputed, List<Refusal> refusals) {
    this.from = from;
    this.to = to;
    this.source = source;
    this.recomputed = recomputed;
    this.refusals = refusals;
    this.hints = to.hints().columns();
    FieldMatch match = new FieldMatch(List.of(), from.columns(), to.columns(), hints);
    for (Column wanted : to.columns()) {
      Column old = match.earlier(wanted);
      if (!(wanted.generation() instanceof Generation.Computed)
          && !(old == null && wanted.generation() instanceof Generation.Identity)) {
        conversions.put(wanted, convert(old, wanted));
      }
    }
  }

  private Conversion convert(@Nullable Column old, Column wanted) {
    List<String> path = List.of(wanted.name());
    String backfill =
        (old == null
                ? FieldMatch.filling(wanted, hints)
                : FieldMatch.conversion(old, wanted, hints))
            .orElse(null);
    Conversion conversion;
    if (backfill != null) {
      Optional<SqlType> type =
          typeOf(
              backfill,
              "the BACKFILL of `" + wanted.name() + "` is wrong",
              "it sees the row as it was: "
                  + Suggestions.oneOf(Column.names(from.columns())).replace(" or ", " and "));
      if (type.isEmpty()) {
        return Conversion.missing(wanted);
      }
      if (Conversion.dropsFields(type.get(), wanted.type())) {
        refuse(
            "the BACKFILL of `"
                + wanted.name()
                + "` gives "
                + type.get().sql()
                + ", with fields that the column does not have",
            "name the fields as the column does, with named_struct");
      }
      conversion =
          Conversion.ofColumn(
              "(" + backfill + ")",
              Column.of(wanted.name(), type.get()),
              wanted,
              path,
              ColumnHints.NONE);
    } else if (old == null) {
      if (!wanted.nullable()) {
        refuse(
            "the new column `"
                + wanted.name()
                + "` is NOT NULL, and existing rows have no value for it",
            "give it a BACKFILL (expression) or a DEFAULT");
      }
      return Conversion.missing(wanted);
    } else {
      conversion = Conversion.ofColumn(Quote.name(old.name()), old, wanted, path, hints);
      if (conversion.misfit() == null && conversion.value().equals(Quote.name(old.name()))) {
        return conversion;
      }
    }
    String hint =
        "convert it with BACKFILL "
            + (old == null ? "" : "FROM " + old.type().withoutComments().sql() + " ")
            + "(expression)";
    String problem = "Spark cannot convert `" + wanted.name() + "` safely";
    boolean sound =
        typeOf(conversion.value(), problem, hint).isPresent()
            && (conversion.misfit() == null
                || typeOf(conversion.misfit(), problem, hint).isPresent());
    return sound ? conversion : Conversion.missing(wanted);
  }

  private Optional<SqlType> typeOf(String sql, String problem, String hint) {
    Report report = new Report();
    Optional<SqlType> type =
        new Typer(List.of(), report)
            .expression(SqlScanner.tokens(sql), from.columns(), "a BACKFILL")
            .map(TypedExpression::type);
    report.sorted().stream()
        .findFirst()
        .ifPresent(found -> refuse(problem + ": " + found.message(), hint));
    return type;
  }

  /**
   * Adds a refusal, unless the table is recomputed: its next run computes the missing values from
   * its query.
   */
  private void refuse(String message, String hint) {
    if (!recomputed) {
      refusals.add(new Refusal(to.name(), message, hint));
    }
  }

  /**
   * The query for the rows of a rewrite. For a recomputed table, it selects only the rows that fit
   * the new columns and pass {@code checks}.
   */
  String select(List<TableChange.AddCheck> checks) {
    List<String> fits = new ArrayList<>();
    conversions.forEach(
        (column, conversion) -> {
          if (conversion.misfit() != null) {
            String fit = "(" + conversion.misfit() + ") IS NOT TRUE";
            // Check again during the rewrite, since a row may have been written after the probe
            // ran.
            fits.add(
                recomputed
                    ? fit
                    : "assert_true("
                        + fit
                        + ", "
                        + Quote.string("a stored value does not fit " + column.name())
                        + ") IS NULL");
          }
        });
    String rows =
        converted(to.name().sql())
            + (fits.isEmpty() ? "" : "\n" + SqlFormat.condition("WHERE", "AND", fits));
    if (checks.isEmpty()) {
      return rows;
    }
    return SqlFormat.clause(
            "SELECT",
            conversions.keySet().stream().map(column -> Quote.name(column.name())).toList())
        + "\nFROM "
        + SqlFormat.block(List.of(completed(rows)))
        + "\n"
        + SqlFormat.condition(
            "WHERE", "AND", checks.stream().map(check -> "(" + check.condition() + ")").toList());
  }

  private String converted(String table) {
    List<String> items =
        conversions.entrySet().stream()
            .map(
                each -> {
                  String name = Quote.name(each.getKey().name());
                  return each.getValue().value().equals(name)
                      ? name
                      : each.getValue().value() + " AS " + name;
                })
            .toList();
    return SqlFormat.clause("SELECT", items) + "\nFROM " + table;
  }

  /** Adds to a query the generated and identity columns that Delta would fill in. */
  private String completed(String rows) {
    List<String> items = new ArrayList<>(List.of("*"));
    for (Column column : to.columns()) {
      if (column.generation() instanceof Generation.Identity identity
          && !conversions.containsKey(column)) {
        items.add(identity.start() + "L AS " + Quote.name(column.name()));
      }
    }
    for (Column column : to.columns()) {
      if (column.generation() instanceof Generation.Computed computed) {
        items.add(computed.expression() + " AS " + Quote.name(column.name()));
      }
    }
    return items.size() == 1
        ? rows
        : SqlFormat.clause("SELECT", items) + "\nFROM " + SqlFormat.block(List.of(rows));
  }

  List<Step.Probe> probes() {
    return to.columns().stream().flatMap(column -> probes(column.name()).stream()).toList();
  }

  /** The probe of one column, if any of its values might not fit. */
  List<Step.Probe> probes(String name) {
    Column column = Column.find(to.columns(), name).orElse(null);
    Conversion conversion = conversions.get(column);
    return column == null || conversion == null || conversion.misfit() == null
        ? List.of()
        : List.of(
            new Step.Probe(
                offenders(source, from.columns(), conversion.misfit()),
                "stored values do not fit `"
                    + column.withComment(null).withGeneration(null).sql()
                    + "` as they are"));
  }

  /**
   * A table name or subquery that gives the rows from before the plan, converted to the wanted
   * columns.
   */
  public String inNewShape() {
    boolean sameColumns =
        from.columns().stream()
                .map(Column::bare)
                .toList()
                .equals(to.columns().stream().map(Column::bare).toList())
            && to.columns().stream()
                .noneMatch(column -> column.generation() instanceof Generation.Computed);
    return sameColumns ? source : SqlFormat.block(List.of(completed(converted(source))));
  }

  Step.Probe probe(TableChange.AddCheck check) {
    return new Step.Probe(
        offenders(inNewShape(), to.columns(), "(" + check.condition() + ") IS NOT TRUE"),
        "stored rows violate the check `" + check.name() + "`, as NULL does too");
  }

  /**
   * The query for a few rows that meet the condition, with sensitive values hidden. If the table
   * has any personal column, the columns that the plan removes are hidden too, since they may have
   * been sensitive.
   */
  private String offenders(String rows, List<Column> columns, String condition) {
    Set<String> sensitive = new HashSet<>(to.remarks().sensitive());
    Stream.of(from, to)
        .flatMap(table -> PersonalMemory.read(table).rows().stream())
        .filter(held -> held.kind() == PersonalMemory.Kind.SENSITIVE)
        .forEach(held -> sensitive.add(held.column()));
    boolean personal = !sensitive.isEmpty() || from.mark(DeltaProperty.STATISTICS_COLUMNS) != null;
    Predicate<Column> hidden =
        column ->
            personal
                && (sensitive.contains(column.key())
                    || Column.find(to.columns(), column.name()).isEmpty());
    String select =
        columns.stream().noneMatch(hidden)
            ? "SELECT * "
            : SqlFormat.clause(
                    "SELECT",
                    columns.stream()
                        .map(
                            column ->
                                (hidden.test(column) ? Quote.string(Display.HIDDEN) + " AS " : "")
                                    + Quote.name(column.name()))
                        .toList())
                + "\n";
    return select + "FROM " + rows + "\nWHERE " + condition + "\nLIMIT 5";
  }
}
