package dev.lakespec.runtime.internal.quiet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.lake.RunInputs;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.internal.engine.spark.LocalDisk;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaAppender;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.history.UnchangedEntry;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * After a whole run without any problem, a note in the local folder says how the spec, the input
 * files and the lake were. While all three stay so, another run would load nothing and reach the
 * same verdicts. The note is only a cache: without it, Spark finds the same.
 */
public final class QuietRun {
  private static final int FORMAT = 1;

  private final Program program;
  private final LocalFiles files;

  /**
   * @param inputs the digest of the spec and of the input files, taken before the run read them
   * @param tables the digest of the tables and checkpoints, as the last run with an engine left
   *     them
   * @param records the digest of the run log and the history
   * @param entities in the order of the run's report
   */
  record Note(
      int format,
      String inputs,
      String tables,
      String records,
      List<EntityName> entities,
      List<String> assertions,
      JsonNode entry) {}

  /** {@code project} is the real path of the project folder. */
  public QuietRun(Program program, Path project) {
    this.program = program;
    this.files = new LocalFiles(project);
  }

  private static String noteOf(LakeAddress address) {
    return Location.of(address.localFolder() + "/quiet.json");
  }

  /**
   * Whoever is about to use an engine calls this, since a change to the metastore shows in no
   * listing.
   */
  public static void forget(Path project, LakeAddress address) {
    new LocalFiles(project).delete(noteOf(address));
  }

  public boolean hasNote() {
    return files.exists(noteOf(program.address()));
  }

  /**
   * The digest of the spec and the input files. Empty for a lake that always needs an engine, or if
   * a folder cannot be listed.
   */
  public Optional<String> inputs() {
    RunInputs inputs = files.exists(metastore()) ? program.runInputs().orElse(null) : null;
    try {
      return inputs == null
          ? Optional.empty()
          : Optional.of(inputs.digest() + files.digestOf(inputs.folders(), Integer.MAX_VALUE));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** A file that Derby writes once, when it creates the embedded metastore. */
  private String metastore() {
    return Location.of(program.address().localFolder() + "/metastore/service.properties");
  }

  private String tables(UnchangedEntry entry) throws IOException {
    String state = program.address().stateFolder();
    return files.digestOf(
        Lists.concat(
            entry.tables().stream().map(table -> Location.of(table.folder())).toList(),
            List.of(metastore(), state + "/checkpoints", state + "/copied")),
        Integer.MAX_VALUE);
  }

  private String records(UnchangedEntry entry) throws IOException {
    return files.digestOf(
        List.of(Location.of(entry.logFolder()) + "/_delta_log", program.address().historyFolder()),
        1);
  }

  private boolean hasLaterCommit(TableVersion table) {
    return files.exists(
        Location.of(table.folder())
            + String.format(Locale.ROOT, "/_delta_log/%020d.json", table.version() + 1));
  }

  /**
   * Writes the note after a run of all entities, unless the next run would have something to say.
   */
  public void remember(String inputs, Plan applied, Results results, History history) {
    if (!applied.notes().isEmpty()
        || !applied.refresh().isEmpty()
        || !results.problems().isEmpty()
        || results.assertions().stream().anyMatch(verdict -> verdict.state() != Verdict.State.OK)
        || results.entities().stream()
            .anyMatch(
                outcome ->
                    outcome.status() != Outcome.Status.OK
                        || (outcome.flow().kind() != EntityKind.RECOMPUTED
                            && !outcome.notes().isEmpty()))) {
      return;
    }
    UnchangedEntry entry =
        history.unchangedAfter(requireNonNull(results.runId()), applied).orElse(null);
    if (entry == null
        || !Location.isOnLocalDisk(entry.logFolder())
        || !entry.tables().stream().map(TableVersion::folder).allMatch(Location::isOnLocalDisk)) {
      return;
    }
    try {
      // The listing comes first, so that it cannot have a commit which the run has not seen.
      String tables = tables(entry);
      if (entry.tables().stream().noneMatch(this::hasLaterCommit)) {
        keep(inputs, tables, results, entry);
      }
    } catch (IOException unreadable) {
      // Without a note, the next run starts Spark.
    }
  }

  private void keep(String inputs, String tables, Results results, UnchangedEntry entry)
      throws IOException {
    Note note =
        new Note(
            FORMAT,
            inputs,
            tables,
            records(entry),
            results.entities().stream().map(Outcome::entity).toList(),
            results.assertions().stream().map(Verdict::name).toList(),
            entry.json());
    files.write(noteOf(program.address()), Json.line(Json.tree(note)));
  }

  /**
   * Records a run that loads nothing, if the note still holds. The caller holds the lake's locks.
   */
  public Optional<Results> run(Supplier<Optional<String>> commit) throws IOException {
    Instant start = Instant.now();
    Note note =
        files
            .read(noteOf(program.address()))
            .flatMap(Json::read)
            .filter(stored -> stored.path("format").asInt() == FORMAT)
            .map(stored -> Json.value(stored, Note.class))
            .filter(stored -> inputs().equals(Optional.of(stored.inputs())))
            .orElse(null);
    UnchangedEntry entry = note == null ? null : UnchangedEntry.of(note.entry());
    if (note == null || entry == null || !holds(note, entry)) {
      return Optional.empty();
    }
    Results results = resultsOf(note);
    OptionalLong version =
        new DeltaAppender(LocalDisk.SETTINGS)
            .append(
                files.pathOf(Location.of(entry.logFolder())).toString(),
                program
                    .runLog()
                    .rows(requireNonNull(results.runId()), start, RunRecorder.entriesOf(results)));
    if (version.isEmpty()) {
      return Optional.empty();
    }
    entry.write(
        files,
        program.address(),
        results,
        start,
        commit.get().orElse(null),
        version.getAsLong() - 1);
    keep(note.inputs(), note.tables(), results, entry);
    return Optional.of(results);
  }

  private boolean holds(Note note, UnchangedEntry entry) {
    try {
      return tables(entry).equals(note.tables()) && records(entry).equals(note.records());
    } catch (IOException unreadable) {
      return false;
    }
  }

  private Results resultsOf(Note note) {
    Map<EntityName, Flow> flows =
        program.job(Set.of()).flows().stream().collect(toMap(Flow::entity, flow -> flow));
    return new Results(
        note.entities().stream()
            .map(entity -> outcomeOf(requireNonNull(flows.get(entity))))
            .toList(),
        note.assertions().stream().map(QuietRun::held).toList(),
        null,
        RunLog.newId());
  }

  private static Outcome outcomeOf(Flow flow) {
    return new Outcome(
        flow,
        Outcome.Status.OK,
        0,
        0,
        0,
        0,
        flow.expectations().stream().map(each -> new Outcome.Count(each, 0, 0, 0)).toList(),
        Map.of(),
        flow.keys().stream().map(key -> held(key.name())).toList(),
        Rows.NONE,
        flow.kind() == EntityKind.RECOMPUTED ? List.of(Notices.LEFT_ALONE) : List.of(),
        List.of(),
        null);
  }

  private static Verdict held(String name) {
    return new Verdict(name, Verdict.State.OK, 0, null, false);
  }
}
