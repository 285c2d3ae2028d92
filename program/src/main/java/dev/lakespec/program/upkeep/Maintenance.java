package dev.lakespec.program.upkeep;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that compact, analyze and vacuum one table.
 *
 * @param analyze null on open-source Delta, which does not support the statement
 * @param vacuum the {@code VACUUM} statement, which uses the table's own retention period
 * @param partitions null if the table is not partitioned
 */
public record Maintenance(
    ObjectName table,
    String optimize,
    @Nullable String analyze,
    String vacuum,
    @Nullable PartitionAdvice partitions) {

  /**
   * The query for the table's size. It returns one row, with {@code numFiles} and {@code
   * sizeInBytes}.
   */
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
