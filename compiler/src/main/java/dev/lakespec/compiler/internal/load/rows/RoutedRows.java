package dev.lakespec.compiler.internal.load.rows;

import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Loading;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The queries that route {@link CheckedRows} to the table or to quarantine, and that count them.
 */
public final class RoutedRows {
  private static final String GOOD = CheckedRows.is(CheckedRows.GOOD);
  private static final String QUARANTINED = CheckedRows.is(CheckedRows.QUARANTINED);

  private final Entity entity;
  private final String from;

  /** {@code from} is the SQL for the table or view that has the checked rows. */
  public RoutedRows(Entity entity, String from) {
    this.entity = entity;
    this.from = "FROM " + from;
  }

  /** The good rows, with those of the table's columns that the query gives. */
  public String good() {
    return good(Column.quotedNames(entity.written()));
  }

  public String good(List<String> items) {
    return CheckedRows.mayRejectRows(entity) ? select(items, "WHERE " + GOOD) : select(items);
  }

  /** The condition that a row is good, if any can be rejected. */
  public Optional<String> isGood() {
    return Optional.of(GOOD).filter(any -> CheckedRows.mayRejectRows(entity));
  }

  /** The quarantined rows, with the columns of the error table. */
  public String quarantined() {
    return quarantined(
        Lists.concat(asGiven(), List.of("_violations", "current_timestamp() AS _rejected_at")));
  }

  public String quarantined(List<String> items) {
    return select(items, "WHERE " + QUARANTINED);
  }

  /** A few quarantined rows, with the reasons first. */
  String quarantinedSample() {
    return select(
        Lists.concat(List.of("_violations"), asGiven()), "WHERE " + QUARANTINED, "LIMIT 5");
  }

  /** Every row, as the query gave it. */
  public String all() {
    return select(asGiven());
  }

  /** The good and the quarantined rows together, with the columns that tell them apart. */
  public String flagged() {
    return select(
        Lists.concat(
            entity.converted().stream().map(this::inFlagged).toList(),
            List.of(
                "IF(" + QUARANTINED + ", 1, 0) AS " + Entity.FLAG.name(),
                "_violations",
                "IF(" + QUARANTINED + ", current_timestamp(), NULL) AS _rejected_at")),
        "WHERE " + GOOD + " OR " + QUARANTINED);
  }

  /**
   * The select item for a column of {@link #flagged}, in which a quarantined row is not repaired.
   */
  private String inFlagged(Column column) {
    String name = Quote.name(column.name());
    return isRepaired(column)
        ? "IF(" + QUARANTINED + ", " + Repair.ORIGINAL + "." + name + ", " + name + ") AS " + name
        : name;
  }

  private boolean isRepaired(Column column) {
    return entity.loading().repairs().stream().anyMatch(repair -> repair.sets(column.key()));
  }

  /** The struct that has the row as the query gave it. */
  private String original() {
    return entity.loading().repairs().isEmpty() ? Loading.GIVEN : Repair.ORIGINAL;
  }

  /** A few rows that violate one expectation. */
  String offenders(Constraint expectation) {
    return select(asGiven(), "WHERE " + CheckedRows.violated(expectation), "LIMIT 5");
  }

  /** The query for a {@link BatchOperation.Count}. */
  public String counts() {
    List<String> items =
        new ArrayList<>(
            List.of(
                "count(*) AS total_rows",
                (CheckedRows.mayRejectRows(entity) ? "count_if(" + GOOD + ")" : "count(*)")
                    + " AS good_rows",
                (entity.has(Companion.ERROR) ? "count_if(" + QUARANTINED + ")" : "0")
                    + " AS quarantined_rows"));
    entity.expectations().forEach(each -> items.addAll(counts(each, CheckedRows.result(each))));
    entity
        .loading()
        .repairs()
        .forEach(
            each ->
                items.add(
                    "count_if("
                        + Repair.CHANGES
                        + "."
                        + Quote.name(each.name())
                        + ") AS "
                        + Quote.name(each.name() + BatchOperation.Count.REPAIRED)));
    return SqlFormat.query(SqlFormat.clause("SELECT", items), from);
  }

  /**
   * The select items that count the rows on which an expectation passed, failed or was NULL. An
   * implied expectation is never NULL, and only its failures are counted.
   */
  public static List<String> counts(Constraint expectation, String result) {
    String name = expectation.name();
    String failed = "count_if(NOT " + result + ") AS " + Quote.name(name + "_failed");
    return expectation.implied()
        ? List.of(failed)
        : List.of(
            "count_if(" + result + ") AS " + Quote.name(name + "_passed"),
            failed,
            "count_if(" + result + " IS NULL) AS " + Quote.name(name + "_null"));
  }

  private String select(List<String> items, String... rest) {
    return SqlFormat.query(
        Lists.concat(List.of(SqlFormat.filled("SELECT", items), from), List.of(rest))
            .toArray(String[]::new));
  }

  /** The select items for a row as the query gave it. */
  public List<String> asGiven() {
    if (!CheckedRows.changesValues(entity)) {
      return Column.quotedNames(entity.given());
    }
    return entity.given().stream().anyMatch(this::isDeclassifiedByConversion)
        ? entity.given().stream().map(this::asGiven).toList()
        : List.of(original() + ".*");
  }

  /**
   * The select item for one column as the query gave it. {@code DECLASSIFIED} covers only the
   * converted value, and the original may hold anything. So the original of such a column is
   * withheld if it did not convert, and text that a {@code FORMAT} parsed is replaced by the parsed
   * value.
   */
  private String asGiven(Column given) {
    String name = Quote.name(given.name());
    if (!isDeclassifiedByConversion(given)) {
      return original() + "." + name;
    }
    String before = Loading.GIVEN + "." + name;
    return (given.type().isText() && entity.loading().formats().containsKey(given.key())
            ? "CAST(" + name + " AS STRING)"
            : "IF(" + name + " IS NULL, NULL, " + before + ")")
        + " AS "
        + name;
  }

  public boolean isDeclassifiedByConversion(Column given) {
    return entity.loading().conversions().containsKey(given.key())
        && entity.lineage().labels().declassified().contains(given.key());
  }
}
