package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Loading;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;

/** The SQL that sorts {@link CheckedRows} into good and quarantined ones, and counts them. */
final class SortedRows {
  private static final String GOOD = CheckedRows.is(CheckedRows.GOOD);
  private static final String QUARANTINED = CheckedRows.is(CheckedRows.QUARANTINED);

  private final Entity entity;
  private final String from;

  /** {@code from} is where the checked rows are read. */
  SortedRows(Entity entity, String from) {
    this.entity = entity;
    this.from = "\nFROM " + from;
  }

  /** The table's columns that the query gives. */
  String good() {
    return good(Column.quotedNames(entity.written()));
  }

  String good(List<String> items) {
    return Layout.clause("SELECT", items)
        + from
        + (CheckedRows.setsAside(entity) ? "\nWHERE " + GOOD : "");
  }

  /** The columns of the error table. */
  String quarantined() {
    return Layout.clause(
            "SELECT",
            Lists.concat(asGiven(), List.of("_violations", "current_timestamp() AS _rejected_at")))
        + from
        + "\nWHERE "
        + QUARANTINED;
  }

  /** A few quarantined rows, with the reasons first. */
  String quarantinedSample() {
    return Layout.clause("SELECT", Lists.concat(List.of("_violations"), asGiven()))
        + from
        + "\nWHERE "
        + QUARANTINED
        + "\nLIMIT 5";
  }

  /** Every row, as the query gave it. */
  String all() {
    return Layout.clause("SELECT", asGiven()) + from;
  }

  /** The good and the quarantined rows together, with the columns that tell them apart. */
  String flagged() {
    return Layout.clause(
            "SELECT",
            Lists.concat(
                Column.quotedNames(entity.converted()),
                List.of(
                    "IF(" + QUARANTINED + ", 1, 0) AS " + Entity.FLAG.name(),
                    "_violations",
                    "IF(" + QUARANTINED + ", current_timestamp(), NULL) AS _rejected_at")))
        + from
        + "\nWHERE "
        + GOOD
        + " OR "
        + QUARANTINED;
  }

  /** A few rows that violate one expectation. */
  String offenders(Constraint expectation) {
    return Layout.clause("SELECT", asGiven())
        + from
        + "\nWHERE "
        + CheckedRows.violated(expectation)
        + "\nLIMIT 5";
  }

  /** As {@link LoadScript.Role#COUNT} says. */
  String counts() {
    List<String> items =
        new ArrayList<>(
            List.of(
                "count(*) AS total_rows",
                (CheckedRows.setsAside(entity) ? "count_if(" + GOOD + ")" : "count(*)")
                    + " AS good_rows",
                (entity.has(Companion.ERROR) ? "count_if(" + QUARANTINED + ")" : "0")
                    + " AS quarantined_rows"));
    entity.expectations().forEach(each -> items.addAll(counts(each, CheckedRows.result(each))));
    return Layout.clause("SELECT", items) + from;
  }

  /**
   * The passed, failed and NULL rows; or only the failed ones of an implied expectation, which is
   * never NULL.
   */
  static List<String> counts(Constraint expectation, String result) {
    String name = expectation.name();
    String failed = "count_if(NOT " + result + ") AS " + Quote.name(name + "_failed");
    return expectation.implied()
        ? List.of(failed)
        : List.of(
            "count_if(" + result + ") AS " + Quote.name(name + "_passed"),
            failed,
            "count_if(" + result + " IS NULL) AS " + Quote.name(name + "_null"));
  }

  private List<String> asGiven() {
    if (!CheckedRows.changesValues(entity)) {
      return Column.quotedNames(entity.given());
    }
    return entity.given().stream().anyMatch(this::isDeclassifiedByConversion)
        ? entity.given().stream().map(this::asGiven).toList()
        : List.of(Loading.GIVEN + ".*");
  }

  /** Only the converted value was declassified. What it was made from may be anything. */
  private String asGiven(Column given) {
    String name = Quote.name(given.name());
    String before = Loading.GIVEN + "." + name;
    if (!isDeclassifiedByConversion(given)) {
      return before;
    }
    return (given.type().isText() && entity.loading().formats().containsKey(given.key())
            ? "CAST(" + name + " AS STRING)"
            : "IF(" + name + " IS NULL, NULL, " + before + ")")
        + " AS "
        + name;
  }

  private boolean isDeclassifiedByConversion(Column given) {
    return entity.loading().conversions().containsKey(given.key())
        && entity.lineage().marking().declassified().contains(given.key());
  }
}
