package dev.lakespec.program.upkeep;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one table fast and small.
 *
 * @param analyze null on open-source Delta, which refuses it
 * @param vacuum it keeps to the table's own retention
 * @param partitions null if the table has none
 */
public record Maintenance(
    ObjectName table,
    String optimize,
    @Nullable String analyze,
    String vacuum,
    @Nullable PartitionAdvice partitions) {

  /** Its one row has {@code numFiles} and {@code sizeInBytes}. */
  public String detail() {
    return "DESCRIBE DETAIL " + table.sql();
  }

  /** The statements that delete no file. */
  public List<String> compaction() {
    return Stream.of(optimize, analyze).filter(Objects::nonNull).toList();
  }

  public List<String> statements() {
    return Lists.plus(compaction(), vacuum);
  }
}
