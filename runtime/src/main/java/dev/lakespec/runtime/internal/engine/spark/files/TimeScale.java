package dev.lakespec.runtime.internal.engine.spark.files;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The units in which Parquet and Avro count time. */
enum TimeScale {
  MILLIS(1_000_000),
  MICROS(1_000),
  NANOS(1);

  private final long nanos;

  TimeScale(long nanos) {
    this.nanos = nanos;
  }

  StoredType timestampType(boolean isInstant) {
    DataType type = isInstant ? DataTypes.TimestampType : DataTypes.TimestampNTZType;
    return this == NANOS ? StoredType.foreign(type.sql() + inUnits(), type) : StoredType.of(type);
  }

  StoredType timeType() {
    return StoredType.foreign("TIME" + inUnits(), DataTypes.StringType);
  }

  private String inUnits() {
    return " in " + name().toLowerCase(Locale.ROOT) + "econds";
  }

  Object timestamp(long count, boolean isInstant, Rebasing calendar) {
    long perSecond = 1_000_000_000 / nanos;
    Instant instant =
        Instant.ofEpochSecond(
            Math.floorDiv(count, perSecond), Math.floorMod(count, perSecond) * nanos);
    if (this == NANOS) {
      return new Stored.Counted(isInstant ? instant : local(instant), count);
    }
    return isInstant ? calendar.instant(instant) : local(instant);
  }

  private static LocalDateTime local(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  /** Converts a count to a time of day. A count outside the range of one day stays a number. */
  Object time(long count) {
    return count < 0 || count > LocalTime.MAX.toNanoOfDay() / nanos
        ? count
        : new Stored.Counted(LocalTime.ofNanoOfDay(count * nanos), count);
  }
}
