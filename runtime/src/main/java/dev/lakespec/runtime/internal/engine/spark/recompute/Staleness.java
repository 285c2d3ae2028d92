package dev.lakespec.runtime.internal.engine.spark.recompute;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.TableLog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** How much of a recomputed entity is out of date. */
sealed interface Staleness {
  /** {@code reason} completes the sentence "it is recomputed whole, since ...". */
  record Whole(String reason) implements Staleness {}

  /**
   * Only inputs whose changes can be followed have changed, each from this version on. With none,
   * the entity is up to date.
   */
  record Since(Map<String, Long> versions) implements Staleness {}

  /**
   * Compares each of the entity's tables with the inputs. The tables have different stamps if a
   * load was interrupted between their commits.
   *
   * @param followed the inputs whose changes {@code REFRESH BY} can follow
   */
  static Staleness of(
      Map<ObjectName, TableLog> own,
      Stamp now,
      Map<String, TableLog> inputs,
      Set<String> followed) {
    Map<String, Long> versions = new TreeMap<>();
    Set<Stamp> stamps = new LinkedHashSet<>();
    for (Map.Entry<ObjectName, TableLog> table : own.entrySet()) {
      Optional<HistoryEntry> last = lastChangeIn(table.getValue());
      Optional<Stamp> stamp = last.flatMap(Stamp::of);
      if (stamp.isEmpty()) {
        return new Whole(
            last.filter(commit -> commit.version() > 0)
                .map(
                    commit ->
                        commit.label().equals(HistoryEntry.ERASURE)
                            ? "an erasure changed it"
                            : commit.isRewind()
                                ? "it was restored"
                                : table.getKey()
                                    + " was last changed by another "
                                    + commit.operation())
                .orElse("it has no record of an earlier load"));
      }
      stamps.add(stamp.get());
    }
    for (Stamp earlier : stamps) {
      if (!earlier.load().equals(now.load())
          || !earlier.tables().keySet().equals(now.tables().keySet())) {
        return new Whole("its query, its rules or a setting has changed");
      }
      for (String files : now.files().keySet()) {
        if (!Objects.equals(earlier.files().get(files), now.files().get(files))) {
          return new Whole("the files of " + files + " have changed");
        }
      }
      for (Map.Entry<String, TableLog> input : inputs.entrySet()) {
        String name = input.getKey();
        Staleness found =
            ofInput(
                name,
                requireNonNull(earlier.tables().get(name)),
                requireNonNull(now.tables().get(name)),
                input.getValue(),
                followed.contains(name));
        if (!(found instanceof Since since)) {
          return found;
        }
        since.versions().forEach((table, version) -> versions.merge(table, version, Math::min));
      }
    }
    return new Since(versions);
  }

  private static Staleness ofInput(
      String name, Stamp.State earlier, Stamp.State now, TableLog log, boolean followed) {
    if (earlier.equals(now)) {
      return new Since(Map.of());
    }
    if (!earlier.id().equals(now.id()) || now.version() < earlier.version()) {
      return new Whole(name + " was replaced");
    }
    List<HistoryEntry> commits =
        log.from(earlier.version() + 1).stream()
            .filter(commit -> commit.version() <= now.version())
            .toList();
    if (commits.size() != now.version() - earlier.version()) {
      return new Whole("the history of " + name + " no longer has its changes");
    }
    List<HistoryEntry> changes = commits.stream().filter(commit -> !commit.keepsRows()).toList();
    if (changes.isEmpty()) {
      return new Since(Map.of());
    }
    if (!followed) {
      return new Whole(name + " has changed, and its changes cannot be followed");
    }
    return changes.stream()
        .filter(commit -> !commit.changesSomeRows())
        .findFirst()
        .<Staleness>map(
            commit ->
                new Whole(
                    commit.label().equals(HistoryEntry.ERASURE)
                        ? "an erasure changed " + name
                        : "version "
                            + commit.version()
                            + " of "
                            + name
                            + " may have changed all its rows"))
        .orElse(new Since(Map.of(name, changes.get(0).version())));
  }

  /**
   * The latest commit that may have changed rows. It reads ever more of the log's end, since that
   * commit is usually among the last.
   */
  private static Optional<HistoryEntry> lastChangeIn(TableLog log) {
    long latest = log.version();
    for (long count = 4; ; count *= 8) {
      List<HistoryEntry> commits = log.from(Math.max(0, latest - count));
      Optional<HistoryEntry> last =
          commits.stream().filter(commit -> !commit.keepsRows()).reduce((earlier, later) -> later);
      if (last.isPresent() || commits.size() <= count) {
        return last;
      }
    }
  }
}
