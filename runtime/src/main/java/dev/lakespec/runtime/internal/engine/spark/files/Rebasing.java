package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calendar of a file's old dates and times, chosen as Spark chooses it. Hive, and Spark before
 * version 3, count the days before October 1582 by the Julian calendar, and have other zone offsets
 * before 1900.
 *
 * @param option the name of the option that chooses the calendar if the file's metadata does not
 */
record Rebasing(DataFile file, String option, Mode mode, ZoneId zone) {
  static final String SPARK_VERSION = "org.apache.spark.version";

  private static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);
  private static final Instant FIRST_COMMON_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

  enum Mode {
    CORRECTED,
    LEGACY,
    EXCEPTION
  }

  /** {@code metadata} gives the values of the keys in the file's footer or header. */
  static Rebasing ofDatetimes(DataFile file, Function<String, @Nullable String> metadata) {
    return of(file, metadata, "datetimeRebaseMode", "3.0.0", "org.apache.spark.legacyDateTime");
  }

  static Rebasing ofInt96(DataFile file, Function<String, @Nullable String> metadata) {
    return of(file, metadata, "int96RebaseMode", "3.1.0", "org.apache.spark.legacyINT96");
  }

  private static Rebasing of(
      DataFile file,
      Function<String, @Nullable String> metadata,
      String option,
      String firstCorrected,
      String legacyKey) {
    String version = metadata.apply(SPARK_VERSION);
    Mode mode =
        version == null
            ? Mode.valueOf(file.shape().option(option, "CORRECTED").toUpperCase(Locale.ROOT))
            : version.compareTo(firstCorrected) < 0 || metadata.apply(legacyKey) != null
                ? Mode.LEGACY
                : Mode.CORRECTED;
    String zone = requireNonNullElse(metadata.apply("org.apache.spark.timeZone"), "UTC");
    return new Rebasing(file, option, mode, ZoneId.of(zone, ZoneId.SHORT_IDS));
  }

  LocalDate date(long days) {
    LocalDate date = LocalDate.ofEpochDay(days);
    return mode == Mode.CORRECTED || !date.isBefore(FIRST_GREGORIAN_DAY)
        ? date
        : legacy(date.atStartOfDay().toInstant(ZoneOffset.UTC), ZoneOffset.UTC).toLocalDate();
  }

  Instant instant(Instant stored) {
    return mode == Mode.CORRECTED || !stored.isBefore(FIRST_COMMON_INSTANT)
        ? stored
        : legacy(stored, zone).atZone(zone).toInstant();
  }

  /** Returns the local date and time of an instant under the legacy calendar and zone offsets. */
  private LocalDateTime legacy(Instant stored, ZoneId where) {
    if (mode == Mode.EXCEPTION) {
      throw file.fault(
          0,
          "it has a date before 1582-10-15 or a time before 1900, and does not say by which calendar",
          "set "
              + DataFile.setting(option + " = 'CORRECTED'")
              + ", or 'LEGACY' if Hive or Spark 2 wrote it");
    }
    Calendar old = new GregorianCalendar(TimeZone.getTimeZone(where), Locale.ROOT);
    old.setTimeInMillis(stored.toEpochMilli());
    // Add the days last, because the Julian calendar has leap days that the Gregorian calendar
    // lacks.
    return LocalDateTime.of(
            old.get(Calendar.YEAR),
            old.get(Calendar.MONTH) + 1,
            1,
            old.get(Calendar.HOUR_OF_DAY),
            old.get(Calendar.MINUTE),
            old.get(Calendar.SECOND),
            stored.get(ChronoField.NANO_OF_SECOND))
        .with(ChronoField.ERA, old.get(Calendar.ERA))
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L);
  }
}
