package dev.lakespec.program.stored;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.Audit;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.KeyQuery;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Writes a {@link StoredJob}: its SQL into files, and the other facts into the manifest's {@code
 * job}, one object to a line.
 */
public final class JobWriter {
  private final SortedMap<String, String> files = new TreeMap<>();
  private final ObjectNode stored = Json.object().put("format", StoredJob.FORMAT_WITHOUT_KAFKA);
  private final ArrayNode definitions = stored.putArray("definitions");
  private final ArrayNode flows = stored.putArray("flows");
  private final ObjectNode refreshes = stored.putObject("refreshes");
  private final ArrayNode assertions = stored.putArray("assertions");

  /** The text of each file so far, by its path. */
  public SortedMap<String, String> files() {
    return files;
  }

  /** The manifest's {@code job}. */
  public ObjectNode json() {
    return stored;
  }

  /** Appends the definitions, flows and refreshes that another thread has written. */
  public void addAll(JobWriter other) {
    files.putAll(other.files);
    stored.put(
        "format", Math.max(stored.path("format").asInt(), other.stored.path("format").asInt()));
    definitions.addAll(other.definitions);
    flows.addAll(other.flows);
    refreshes.setAll(other.refreshes);
  }

  public void define(String path, List<Definition> objects) {
    List<String> statements = new ArrayList<>();
    for (Definition object : objects) {
      ObjectNode node = (ObjectNode) Json.tree(object);
      node.properties().removeIf(property -> property.getValue().isNull());
      ArrayNode references = node.putArray("sql");
      object.sql().forEach(sql -> references.add(append(sql, statements, path)));
      definitions.addRawValue(line(node));
    }
    put(path, statements);
  }

  public void add(Flow flow) {
    ObjectNode node =
        Json.object().put("entity", flow.entity().toString()).put("kind", flow.kind().name());
    node.set("stored", Json.tree(flow.stored()));
    node.set("companions", Json.tree(flow.companions()));
    node.set("inputs", Json.tree(flow.inputs()));
    node.set("streamedTables", Json.tree(flow.streamedTables()));
    node.set("changeFeeds", Json.tree(flow.changeFeeds()));
    node.set("expectations", Json.tree(flow.expectations()));
    String path = GeneratedFile.path("load", flow.entity());
    if (flow.inflows() != null) {
      ArrayNode queries =
          node.putObject("inflows")
              .put("checkpoint", Location.written(flow.inflows().checkpoint()))
              .putArray("each");
      for (Inflow inflow : flow.queries()) {
        ObjectNode query =
            queries
                .addObject()
                .put("name", inflow.name())
                .put(
                    "load",
                    put(
                        GeneratedFile.pathOfLoad(flow.entity(), inflow.name()),
                        LoadText.write(inflow.load(), inflow.once())));
        query.set("streamedTables", Json.tree(inflow.streamedTables()));
        query.set("changeFeeds", Json.tree(inflow.changeFeeds()));
      }
    } else if (flow.load() != null) {
      node.put("load", put(path, LoadText.write(flow.load(), false)));
    }
    if (flow.copy() != null) {
      files.put(path, GeneratedFile.header(path) + "\n" + FileSetText.write(flow.copy()));
      node.put("copy", path);
    }
    if (flow.audit() != null) {
      addAudit(flow, flow.audit(), node);
    }
    if (flow.sink() != null) {
      node.set("sink", Json.tree(flow.sink()));
    }
    if (flow.sink() != null || !flow.topics().isEmpty()) {
      stored.put("format", StoredJob.FORMAT);
    }
    node.set("sensitive", Json.tree(flow.sensitive()));
    flows.addRawValue(line(node.put("redactsErrors", flow.redactsErrors())));
  }

  private void addAudit(Flow flow, Audit audit, ObjectNode node) {
    String path = GeneratedFile.path("expectations", flow.entity());
    List<String> statements = new ArrayList<>();
    ObjectNode counts = node.putObject("audit").put("sql", append(audit.sql(), statements, path));
    counts.set("checked", Json.tree(audit.checked()));
    counts.set("unchecked", Json.tree(audit.unchecked()));
    ArrayNode keys = node.putArray("keys");
    for (KeyQuery key : flow.keys()) {
      String statement =
          Directive.line("report any row, for the key ?", key.name()) + "\n" + key.sql();
      keys.addObject()
          .put("name", key.name())
          .put("kind", key.kind().name())
          .put("sql", append(statement, statements, path));
    }
    put(path, statements);
  }

  public void add(EntityName entity, FullRefresh refresh) {
    refreshes.put(
        entity.toString(), put(GeneratedFile.path("refresh", entity), LoadText.write(refresh)));
  }

  public void add(AssertionQuery assertion) {
    String statement =
        FileSetText.write(assertion.query().files())
            + SqlFormat.noted(
                assertion.notes(),
                Directive.line((assertion.fails() ? "fail" : "warn") + " unless true")
                    + "\n"
                    + assertion.query().sql());
    List<String> statements = new ArrayList<>(List.of(statement));
    for (AssertionQuery.Evidence evidence : assertion.evidence()) {
      List<String> hidden = evidence.sensitive();
      statements.add(
          FileSetText.write(evidence.query().files())
              + Directive.line(
                  "show any row, if the assertion is violated"
                      + (hidden.isEmpty() ? "" : ", and hide ?" + ", ?".repeat(hidden.size() - 1)),
                  hidden.toArray(String[]::new))
              + "\n"
              + evidence.query().sql());
    }
    ObjectNode node = Json.object().put("name", assertion.name());
    node.set("entities", Json.tree(assertion.entities()));
    node.put("query", put(GeneratedFile.pathOfAssertion(assertion.name()), statements));
    node.set("notes", Json.tree(assertion.notes()));
    assertions.addRawValue(line(node.put("redactsErrors", assertion.redactsErrors())));
  }

  public void add(RunLog log) {
    String insert =
        Directive.line("after each run, with its counts as the rows of ?", RunLog.COUNTS)
            + "\n"
            + log.insert();
    stored.putRawValue(
        "log",
        line(
            Json.object()
                .put("lake", log.lake())
                .put("table", log.table().toString())
                .put("sql", put(GeneratedFile.RUN_LOG, Lists.plus(log.create(), insert)))));
  }

  public void add(StoredJob.Storage storage) {
    if (storage.lease() != null) {
      stored.put("lease", Location.written(storage.lease()));
    }
    if (storage.readersOnly()) {
      stored.put("readersOnly", true);
    }
  }

  public void add(Records records) {
    if (records.equals(Records.NONE)) {
      return;
    }
    ObjectNode node = stored.putObject("records");
    ObjectNode rules = node.putObject("rules").putObject("byObject");
    records
        .rules()
        .byObject()
        .forEach((object, own) -> rules.putRawValue(object, line(Json.tree(own))));
    ObjectNode personal = node.putObject("personal");
    records.personal().entrySet().stream()
        .sorted(comparing(each -> each.getKey().toString()))
        .forEach(
            each ->
                personal.putRawValue(each.getKey().toString(), line(Json.tree(each.getValue()))));
  }

  /** Adds a statement to those of a file, and returns the reference to it, {@code path#number}. */
  private static String append(String statement, List<String> statements, String path) {
    statements.add(statement);
    return path + "#" + statements.size();
  }

  /** Adds a file of statements, and returns its path. */
  public String put(String path, List<String> statements) {
    files.put(path, GeneratedFile.script(path, statements));
    return path;
  }

  private static RawValue line(JsonNode node) {
    return new RawValue(Json.line(node));
  }
}
