package dev.lakespec.program.stored;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import java.util.List;

/** The parts of a stored job that differ from one of its formats to the next. */
sealed interface JobFormat {
  LoadScript load(JsonNode stored);

  FileCopy copy(JsonNode stored);

  FullRefresh refresh(JsonNode stored);

  BoundQuery queryOf(JsonNode assertion);

  List<AssertionQuery.Evidence> evidenceOf(JsonNode assertion);

  boolean fails(JsonNode assertion);

  RunLog log(JsonNode stored);

  boolean redactsErrors(JsonNode flowOrAssertion);

  /**
   * Formats 2 and 3: the manifest names a SQL file, and the {@code -- lakespec:} lines in that file
   * have the other facts.
   */
  record Two(StatementFiles files) implements JobFormat {
    @Override
    public LoadScript load(JsonNode stored) {
      return LoadText.readLoad(files.statements(stored.asText()));
    }

    @Override
    public FileCopy copy(JsonNode stored) {
      return FileSetText.readCopy(files.text(stored.asText()));
    }

    @Override
    public FullRefresh refresh(JsonNode stored) {
      return LoadText.readRefresh(files.statements(stored.asText()));
    }

    @Override
    public BoundQuery queryOf(JsonNode assertion) {
      return bound(statementOf(assertion));
    }

    private static BoundQuery bound(String statement) {
      return new BoundQuery(
          FileSetText.read(Directive.above(statement)), Directive.below(statement));
    }

    @Override
    public List<AssertionQuery.Evidence> evidenceOf(JsonNode assertion) {
      return files.statements(assertion.path("query").asText()).stream()
          .skip(1)
          .map(
              statement ->
                  new AssertionQuery.Evidence(
                      bound(statement), Lists.last(Directive.above(statement)).arguments()))
          .toList();
    }

    @Override
    public boolean fails(JsonNode assertion) {
      return Lists.last(Directive.above(statementOf(assertion))).verb().equals("fail");
    }

    private String statementOf(JsonNode assertion) {
      return files.statements(assertion.path("query").asText()).get(0);
    }

    @Override
    public RunLog log(JsonNode stored) {
      List<String> statements = files.statements(stored.path("sql").asText());
      return new RunLog(
          stored.path("lake").asText(),
          ObjectName.parse(stored.path("table").asText()),
          statements.subList(0, statements.size() - 1),
          Directive.below(Lists.last(statements)));
    }

    @Override
    public boolean redactsErrors(JsonNode flowOrAssertion) {
      return flowOrAssertion.path("redactsErrors").asBoolean();
    }
  }

  /** Format 1: the manifest has every fact, and refers to single statements of the SQL files. */
  record One(StatementFiles files) implements JobFormat {
    @Override
    public LoadScript load(JsonNode stored) {
      return new LoadScript(
          fileSetsOf(stored),
          stored.has("batch") ? files.statement(stored.get("batch")) : null,
          stored.path("checkpoint").textValue(),
          operations(stored.path("parts")),
          null,
          null);
    }

    @Override
    public FileCopy copy(JsonNode stored) {
      return Json.value(stored, FileCopy.class);
    }

    @Override
    public FullRefresh refresh(JsonNode stored) {
      return new FullRefresh(
          files.statements(stored.path("before")),
          operations(stored.path("firstBatch")),
          files.statements(stored.path("withoutBatch")),
          files.statements(stored.path("after")));
    }

    @Override
    public BoundQuery queryOf(JsonNode assertion) {
      JsonNode query = assertion.path("query");
      return new BoundQuery(fileSetsOf(query), files.statement(query.path("sql")));
    }

    @Override
    public List<AssertionQuery.Evidence> evidenceOf(JsonNode assertion) {
      return List.of();
    }

    @Override
    public boolean fails(JsonNode assertion) {
      return assertion.path("fails").asBoolean();
    }

    @Override
    public RunLog log(JsonNode stored) {
      return RunLog.at(
          stored.path("lake").asText(),
          ObjectName.parse(stored.path("table").asText()),
          stored.path("location").textValue());
    }

    @Override
    public boolean redactsErrors(JsonNode flowOrAssertion) {
      return flowOrAssertion.path("discreet").asBoolean();
    }

    private static List<FileSource> fileSetsOf(JsonNode stored) {
      return JobReader.list(stored.path("files"), FileSource.class);
    }

    private List<BatchOperation> operations(JsonNode parts) {
      return parts.valueStream().map(this::operation).toList();
    }

    private BatchOperation operation(JsonNode part) {
      String sql = files.statement(part.path("sql"));
      String label = part.path("label").asText();
      return switch (part.path("role").asText()) {
        case "COUNT" -> new BatchOperation.Count(sql);
        case "GUARD" -> new BatchOperation.Guard(sql, label);
        case "SAMPLE" -> new BatchOperation.Sample(sql);
        case "WARN" ->
            new BatchOperation.Warn(
                sql,
                label,
                part.path("hint").asText("add a column to SEQUENCE BY that tells them apart"));
        case "HOLD" -> new BatchOperation.Hold(sql, label);
        case "WRITE" -> new BatchOperation.Write(sql);
        default ->
            throw new IllegalArgumentException(
                "a statement has the unknown role " + part.path("role"));
      };
    }
  }
}
