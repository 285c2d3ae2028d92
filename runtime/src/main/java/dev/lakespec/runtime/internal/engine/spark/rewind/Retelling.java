package dev.lakespec.runtime.internal.engine.spark.rewind;

import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaVersions;
import dev.lakespec.runtime.internal.engine.spark.migrate.StreamOffsets;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.stream.DeltaOffset;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * Brings a table to one version of itself, or of the table that it is a clone of, so that its
 * streams can go on. If a stream had not read that version's last commits, the table goes to an
 * earlier one first, and then gets those commits again.
 */
final class Retelling {
  private final DeltaInternals source;
  private final DeltaVersions sourceVersions;
  private final long version;
  private final long base;

  /** {@code offsets} are those of all streams in the source. */
  Retelling(SparkSession session, DeltaInternals source, long version, List<DeltaOffset> offsets) {
    this.source = source;
    this.sourceVersions = new DeltaVersions(session, source);
    this.version = version;
    this.base =
        offsets.stream()
            .flatMap(offset -> behind(offset).stream())
            .mapToLong(offset -> offset.isInSnapshot() ? offset.version() : offset.version() - 1)
            .min()
            .orElse(version);
  }

  /** Where a stream's unread rows start, if the version has any. */
  private Optional<DeltaOffset> behind(DeltaOffset offset) {
    return StreamOffsets.unread(offset, source).stream()
        .filter(commit -> commit.version() <= version && commit.isForStreams())
        .findFirst()
        .map(
            commit ->
                commit.version() == offset.version() ? offset : offset.atStartOf(commit.version()));
  }

  /** Those of the source. */
  DeltaVersions versions() {
    return sourceVersions;
  }

  /** The version that the table goes to first. */
  long base() {
    return base;
  }

  /** Why the source can no longer be read from the base on, if it cannot. */
  Optional<String> loss(Folders folders) throws IOException {
    if (source.definitionAt(base).isEmpty()) {
      return Optional.of("its log no longer has version " + base);
    }
    Set<Path> needed = new HashSet<>(sourceVersions.filesAt(base));
    LongStream.rangeClosed(base + 1, version)
        .forEach(later -> needed.addAll(sourceVersions.filesAddedIn(later)));
    needed.removeAll(sourceVersions.currentFiles());
    for (Path file : needed) {
      if (!folders.exists(file)) {
        return Optional.of("files of its version " + base + " have been vacuumed");
      }
    }
    return Optional.empty();
  }

  /**
   * The commits that follow the one which brought {@code table} to the base. The last is empty, so
   * that a stream's last batch can start there.
   */
  List<Runnable> rest(
      DeltaVersions table, UnaryOperator<Map<String, String>> properties, String label) {
    return Lists.plus(
        LongStream.rangeClosed(base + 1, version)
            .<Runnable>mapToObj(
                later -> () -> table.repeat(sourceVersions, later, properties, label))
            .toList(),
        () -> table.commitNothing(label));
  }

  /**
   * Where a stream goes on in the table with this id. {@code last} is the version of the empty
   * commit.
   */
  DeltaOffset.Move moved(DeltaOffset offset, String tableId, long last) {
    DeltaOffset atEnd = offset.in(tableId, last).atStartOf(last);
    return behind(offset)
        .map(unread -> unread.in(tableId, last - 1 - (version - unread.version())))
        .map(unread -> new DeltaOffset.Move(unread, unread))
        .orElse(new DeltaOffset.Move(atEnd, atEnd.atStartOf(last + 1)));
  }
}
