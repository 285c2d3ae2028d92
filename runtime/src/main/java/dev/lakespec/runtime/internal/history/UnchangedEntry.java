package dev.lakespec.runtime.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The history's entry for a run that changes nothing. It is prepared while an engine runs, and
 * written without one.
 */
public final class UnchangedEntry {
  private final Entry entry;
  private final TableVersion log;

  UnchangedEntry(Entry entry) {
    this.entry = entry;
    this.log = requireNonNull(entry.log());
  }

  /** The inverse of {@link #json}. */
  public static UnchangedEntry of(JsonNode stored) {
    return new UnchangedEntry(Json.value(stored, Entry.class));
  }

  public JsonNode json() {
    return Json.tree(entry);
  }

  /** The folder of the run log, as a spec would write it. */
  public String logFolder() {
    return log.folder();
  }

  public List<TableVersion> tables() {
    return entry.tables().values().stream().map(table -> requireNonNull(table.version())).toList();
  }

  /** Adds the entry for one run. {@code logVersion} is that of the run log before the run. */
  public void write(
      StateFiles files,
      LakeAddress address,
      Results results,
      Instant start,
      @Nullable String commit,
      long logVersion) {
    Map<ObjectName, TableVersion> versions = new HashMap<>();
    entry.tables().forEach((name, table) -> versions.put(name, requireNonNull(table.version())));
    Entry.End end =
        new Entry.End(
            false,
            versions,
            results.entities().stream()
                .collect(toMap(outcome -> outcome.entity().toString(), any -> 0L)),
            results.assertions().stream().collect(toMap(Verdict::name, any -> true)));
    new Journal(files, address.historyFolder())
        .write(
            new Entry(
                Entry.FORMAT,
                requireNonNull(results.runId()),
                Entry.Kind.RUN,
                start.toEpochMilli(),
                commit,
                entry.tables(),
                Map.of(),
                entry.inputs(),
                new TableVersion(log.id(), logVersion, log.folder()),
                null,
                end));
  }
}
