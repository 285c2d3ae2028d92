package dev.lakespec.program.stored;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.Audit;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Expectation;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.load.KeyQuery;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Reads a {@link StoredJob} back from the generated files of one environment, in any of its
 * formats.
 */
public final class JobReader {
  private final StatementFiles files;
  private final JobFormat format;

  private JobReader(StatementFiles files, JobFormat format) {
    this.files = files;
    this.format = format;
  }

  /**
   * Fails if the files are damaged, or if a newer Lakespec wrote them.
   *
   * @param folder the name of the folder, for messages
   * @param texts gives the text of a generated file, by its path
   */
  public static StoredJob read(String folder, UnaryOperator<String> texts) {
    JsonNode manifest = Json.read(texts.apply(GeneratedFile.MANIFEST)).orElseGet(Json::object);
    JsonNode job = manifest.path("job");
    int version = job.path("format").asInt();
    if (manifest.path("format").asInt() > GeneratedFile.MANIFEST_FORMAT
        || version > StoredJob.FORMAT) {
      throw new LakeFailure(
          "a newer Lakespec compiled " + folder, "use the runner of that version or a later one");
    }
    if (job.isMissingNode()) {
      throw damaged(folder, "its manifest has no job");
    }
    StatementFiles files = new StatementFiles(texts);
    try {
      return new JobReader(
              files, version == 1 ? new JobFormat.One(files) : new JobFormat.Two(files))
          .read(job);
    } catch (IllegalArgumentException wrong) {
      throw damaged(folder, String.valueOf(wrong.getMessage()));
    } catch (IndexOutOfBoundsException lacking) {
      throw damaged(folder, "a statement or a part of a `-- lakespec:` line is missing");
    }
  }

  private static LakeFailure damaged(String folder, String how) {
    return new LakeFailure(
        folder + " is damaged: " + how,
        "name a folder generated/<env> as `lakespec compile` wrote it");
  }

  private StoredJob read(JsonNode job) {
    Map<EntityName, FullRefresh> refreshes = new HashMap<>();
    job.path("refreshes")
        .properties()
        .forEach(
            each ->
                refreshes.put(EntityName.parse(each.getKey()), format.refresh(each.getValue())));
    return new StoredJob(
        job.path("definitions").valueStream().map(this::definition).toList(),
        new Job(
            job.path("flows").valueStream().map(this::flow).toList(),
            job.path("assertions").valueStream().map(this::assertion).toList(),
            refreshes,
            format.log(job.path("log")),
            job.has("records") ? Json.value(job.get("records"), Records.class) : Records.NONE),
        new StoredJob.Storage(
            job.has("lease") ? Location.of(job.get("lease").asText()) : null,
            job.path("readersOnly").asBoolean()));
  }

  private Definition definition(JsonNode stored) {
    ObjectNode whole = stored.deepCopy();
    return Json.value(
        whole.set("sql", Json.tree(files.statements(stored.path("sql")))), Definition.class);
  }

  private Flow flow(JsonNode stored) {
    Map<Companion, ObjectName> companions = new EnumMap<>(Companion.class);
    stored
        .path("companions")
        .properties()
        .forEach(
            each ->
                companions.put(
                    Companion.valueOf(each.getKey()), ObjectName.parse(each.getValue().asText())));
    JsonNode all = stored.path("inflows");
    List<Inflow> inflows = all.path("each").valueStream().map(this::inflow).toList();
    return new Flow(
        EntityName.parse(stored.path("entity").asText()),
        EntityKind.valueOf(stored.path("kind").asText()),
        list(stored.path("stored"), ObjectName.class),
        companions,
        list(stored.path("inputs"), EntityName.class),
        list(stored.path("streamedTables"), ObjectName.class),
        list(stored.path("changeFeeds"), ObjectName.class),
        list(stored.path("expectations"), Expectation.class),
        stored.has("load")
            ? format.load(stored.get("load"))
            : inflows.isEmpty() ? null : inflows.get(0).load(),
        inflows.isEmpty()
            ? null
            : new Inflow.All(Location.of(all.path("checkpoint").asText()), inflows),
        stored.has("copy") ? format.copy(stored.get("copy")) : null,
        stored.has("audit") ? audit(stored.get("audit")) : null,
        stored.path("keys").valueStream().map(this::key).toList(),
        list(stored.path("sensitive"), String.class),
        format.redactsErrors(stored),
        stored.has("sink") ? Json.value(stored.get("sink"), Flow.Sink.class) : null);
  }

  private Audit audit(JsonNode stored) {
    return new Audit(
        files.statement(stored.path("sql")),
        list(stored.path("checked"), Expectation.class),
        list(stored.path("unchecked"), Expectation.class));
  }

  private KeyQuery key(JsonNode stored) {
    return new KeyQuery(
        stored.path("name").asText(),
        KeyKind.valueOf(stored.path("kind").asText()),
        files.statement(stored.path("sql")));
  }

  private AssertionQuery assertion(JsonNode stored) {
    return new AssertionQuery(
        stored.path("name").asText(),
        format.fails(stored),
        list(stored.path("entities"), EntityName.class),
        format.queryOf(stored),
        format.evidenceOf(stored),
        list(stored.path("notes"), String.class),
        format.redactsErrors(stored));
  }

  /** Empty if the array is missing. */
  static <T> List<T> list(JsonNode array, Class<T> type) {
    return array.valueStream().map(item -> Json.value(item, type)).toList();
  }

  private Inflow inflow(JsonNode stored) {
    return new Inflow(
        stored.path("name").asText(),
        LoadText.isOnce(files.statements(stored.path("load").asText())),
        format.load(stored.path("load")),
        list(stored.path("streamedTables"), ObjectName.class),
        list(stored.path("changeFeeds"), ObjectName.class));
  }
}
