package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.Snapshots;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileListing;
import dev.lakespec.runtime.internal.engine.spark.filesets.HiddenFiles;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which snapshots the files hold that a load has not finished with. It opens no other
 * file.
 */
final class SnapshotFiles {
  private final SparkStatements spark;
  private final LoadScript script;
  private final Snapshots snapshots;
  private final List<Path> all = new ArrayList<>();

  /** By their paths. */
  private final Map<String, Unread> unread = new TreeMap<>();

  /** {@code name} stays the same when the project moves. */
  record Unread(String name, Path path, String state) {}

  /**
   * {@code value} is null for the rows that have none. {@code isNew} says whether it is above the
   * last snapshot taken.
   */
  record Snapshot(@Nullable String value, boolean isNew, Map<Unread, Long> rows) {}

  SnapshotFiles(SparkStatements spark, LoadScript script, SnapshotLog.Taken taken)
      throws IOException {
    this.spark = spark;
    this.script = script;
    this.snapshots = requireNonNull(script.snapshots());
    for (FileSource set : ownSets()) {
      FileListing listing = FileListing.of(set, spark);
      listing
          .files()
          .forEach(
              (path, file) -> {
                all.add(file.getPath());
                Unread found =
                    new Unread(listing.nameOf(path), file.getPath(), FileListing.stateOf(file));
                SnapshotLog.SeenFile seen = taken.files().get(found.name());
                if (file.getLen() > 0 && (seen == null || !seen.state().equals(found.state()))) {
                  unread.put(file.getPath().toUri().getPath(), found);
                }
              });
    }
  }

  private List<FileSource> ownSets() {
    return script.files().stream()
        .filter(set -> snapshots.files().stream().anyMatch(each -> each.view().equals(set.view())))
        .toList();
  }

  List<Unread> unread() {
    return List.copyOf(unread.values());
  }

  /**
   * The snapshots that the unread files have rows of, in order. {@code isNew} is SQL over the
   * column {@code snapshot}.
   */
  List<Snapshot> index(String isNew, Notices notices) throws IOException {
    if (unread.isEmpty() && !all.isEmpty()) {
      return List.of();
    }
    try (Views views = new Views(spark)) {
      open(ownSets().stream().map(FileSource::withMetadata).toList(), unread(), views, notices);
      Map<Optional<String>, Snapshot> found = new LinkedHashMap<>();
      for (Row row :
          snapshots.files().stream()
              .map(files -> spark.frame(files.sql()))
              .reduce(Dataset::union)
              .orElseThrow()
              .orderBy("snapshot", "file")
              .selectExpr("string(snapshot)", isNew, "file", "row_count")
              .collectAsList()) {
        found
            .computeIfAbsent(
                Optional.ofNullable(row.getString(0)),
                any -> new Snapshot(row.getString(0), row.getBoolean(1), new LinkedHashMap<>()))
            .rows()
            .merge(
                requireNonNull(unread.get(URI.create(row.getString(2)).getPath())),
                row.getLong(3),
                Long::sum);
      }
      return List.copyOf(found.values());
    }
  }

  /** Makes the views of these file sets. Those that hold snapshots show only the given files. */
  void open(List<FileSource> sets, Collection<Unread> shown, Views views, Notices notices)
      throws IOException {
    Set<Path> visible = shown.stream().map(Unread::path).collect(toSet());
    try (SessionSettings hiding =
        new SessionSettings(
            spark.session(),
            HiddenFiles.settings(all.stream().filter(path -> !visible.contains(path)).toList()))) {
      views.addFiles(sets, notices);
    }
  }
}
