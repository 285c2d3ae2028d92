package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.QuarantineMode;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.names.Companion;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a query's rows on their way into the table.
 *
 * @param repairs in the order in which they apply
 * @param conform what becomes of a row that does not conform, if the entity says {@code CONFORM}
 * @param formats by a column's name in lower case: the pattern of its {@code FORMAT}
 * @param conversions by a column's name in lower case: the SQL for its value, which is NULL where
 *     the query's value does not convert
 * @param repeatable whether the same inputs always give the same rows and counts. That is not so if
 *     the query or a rule reads the clock, random values or an external function
 */
public record Loading(
    List<Repair> repairs,
    @Nullable Action conform,
    Map<String, String> formats,
    Map<String, String> conversions,
    QuarantineMode quarantine,
    WriteMode mode,
    List<Companion> companions,
    @Nullable PartialRefresh partialRefresh,
    boolean repeatable) {
  /** The name of the struct column in which a converted row keeps the row as the query gave it. */
  public static final String GIVEN = "_given";
}
