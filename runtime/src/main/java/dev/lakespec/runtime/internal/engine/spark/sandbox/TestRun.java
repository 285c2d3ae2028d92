package dev.lakespec.runtime.internal.engine.spark.sandbox;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.testing.TestCase;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Runs one test: for each batch, it adds the given rows, runs the loads, and compares. */
final class TestRun {
  private final TestCase test;
  private final SandboxSession session;
  private final Path scratch;
  private final Writes writes;
  private final Map<Inflow, Batches> batches = new HashMap<>();
  private final List<TestResult.Problem> problems = new ArrayList<>();

  /**
   * {@code scratch} is a folder that does not exist yet, for the checkpoints of streams with state.
   */
  TestRun(TestCase test, SandboxSession session, Path scratch) {
    this.test = test;
    this.session = session;
    this.scratch = scratch;
    this.writes = new Writes(session);
  }

  TestResult run() {
    long start = System.nanoTime();
    attempt(test.place(), () -> session.begin(test));
    for (TestCase.Batch batch : test.batches()) {
      if (problems.isEmpty()) {
        batch.givens().forEach(given -> attempt(given.place(), () -> give(given)));
      }
      if (problems.isEmpty()) {
        loadAll(batch.failures());
      }
      if (problems.isEmpty()) {
        batch.expects().forEach(expect -> attempt(expect.place(), () -> compare(expect)));
      }
    }
    return new TestResult(
        test.name(),
        test.place(),
        List.copyOf(problems),
        Duration.ofNanos(System.nanoTime() - start));
  }

  private void attempt(String place, SparkErrors.Work work) {
    try {
      SparkErrors.run(work);
    } catch (LakeFailure failure) {
      fail(place, failure);
    }
  }

  private void fail(String place, LakeFailure failure) {
    // A test has no lake, and so no log that a hint could point to.
    boolean pointsToLog = String.valueOf(failure.hint()).contains("spark.log");
    problems.add(
        new TestResult.Failure(
            place,
            pointsToLog ? new LakeFailure(failure.getMessage(), null, failure.rows()) : failure));
  }

  private void give(TestCase.Given given) throws IOException {
    TestTable table = session.table(given.table());
    LogicalPlan query = session.analyze(prepare(given.rows()));
    List<InternalRow> rows = session.collect(query);
    List<TestTable.Edit> edits = new ArrayList<>();
    Map<List<Object>, Long> ids = new HashMap<>();
    table
        .rows()
        .forEach(
            (id, row) -> {
              if (given.replaces()) {
                edits.add(TestTable.Edit.deleting(id));
              } else if (!given.key().isEmpty()) {
                ids.put(keyOf(row, query.schema(), given.key()), id);
              }
            });
    rows.forEach(
        row ->
            edits.add(
                new TestTable.Edit(ids.remove(keyOf(row, query.schema(), given.key())), row)));
    table.commit(edits, session.nowInMicros());
  }

  private static List<Object> keyOf(InternalRow row, StructType schema, List<String> key) {
    return key.stream()
        .map(column -> row.get(schema.fieldIndex(column), schema.apply(column).dataType()))
        .toList();
  }

  /** Reads the file that the rows come from, if there is one, and returns their query. */
  private String prepare(TestCase.Literal rows) throws IOException {
    FileSource file = rows.file();
    session.addFiles(rows.query().files());
    if (file != null) {
      org.apache.hadoop.fs.Path path = session.statements().qualified(file.path());
      if (!session.statements().storageOf(path).exists(path)) {
        throw new LakeFailure(
            "there is no file " + session.statements().shown(file.path()),
            "give its path from the project folder");
      }
      try (Views views = new Views(session.statements())) {
        views.addFiles(List.of(file), Notices.IGNORED);
        Dataset<Row> read = session.spark().table(file.view());
        session.hold(file.view(), read.schema(), SandboxSession.collect(read));
      }
    }
    return rows.query().sql();
  }

  private void compare(TestCase.Expect expect) throws IOException {
    TestResult.Mismatch.between(
            expect, session.query(prepare(expect.rows())), session.query(expect.actual()))
        .ifPresent(problems::add);
  }

  /** As in a run, the readers of an entity that failed are skipped. */
  private void loadAll(List<TestCase.Fails> expected) {
    Set<EntityName> stopped = new HashSet<>();
    for (TestCase.Load load : test.loads()) {
      List<TestCase.Fails> wanted =
          expected.stream().filter(fails -> fails.entity().equals(load.entity())).toList();
      boolean isSkipped = load.inputs().stream().anyMatch(stopped::contains);
      Map<String, Rows> violated;
      try {
        violated = isSkipped ? Map.of() : SparkErrors.guard(() -> violationsOf(load));
      } catch (LakeFailure failure) {
        fail(test.place(), failure.in(load.entity().toString()));
        return;
      }
      if (isSkipped || !violated.isEmpty()) {
        stopped.add(load.entity());
      }
      if (!violated.isEmpty()
          && wanted.stream().noneMatch(fails -> violated.containsKey(fails.rule()))) {
        String rule = violated.keySet().iterator().next();
        fail(
            wanted.isEmpty() ? test.place() : wanted.get(0).place(),
            new LakeFailure(
                "the load of " + load.entity() + " fails, since these rows violate `" + rule + "`",
                "if it should, write `EXPECT " + load.entity() + " FAILS " + Quote.name(rule) + "`",
                requireNonNull(violated.get(rule))));
        return;
      }
      wanted.stream()
          .filter(fails -> !violated.containsKey(fails.rule()))
          .forEach(
              fails ->
                  fail(
                      fails.place(),
                      new LakeFailure(
                          load.entity()
                              + (isSkipped
                                  ? " was not loaded, since an input failed"
                                  : " has no row that violates `" + fails.rule() + "`"),
                          null)));
    }
  }

  private Map<String, Rows> violationsOf(TestCase.Load load) throws Exception {
    try {
      for (Inflow inflow : load.inflows()) {
        batches
            .computeIfAbsent(
                inflow,
                any ->
                    new Batches(
                        session,
                        inflow,
                        load.keepsState(),
                        scratch.resolve(String.valueOf(batches.size()))))
            .forEachNew(
                () -> {
                  List<BatchOperation> operations = inflow.load().operations();
                  Violation.check(
                      operations.stream()
                          .filter(BatchOperation.Guard.class::isInstance)
                          .map(BatchOperation.Guard.class::cast)
                          .toList(),
                      session);
                  operations.forEach(operation -> operation.accept(new Operations()));
                });
      }
      for (TestCase.ViewRows view : load.views()) {
        give(
            new TestCase.Given(
                view.view(),
                test.place(),
                new TestCase.Literal(null, new BoundQuery(List.of(), view.query())),
                true,
                List.of()));
        Violation.check(view.guards(), session);
      }
      return Map.of();
    } catch (Violation violation) {
      return violation.rules;
    }
  }

  /** Leaves out what only a run's report needs. The guards have already been run, all together. */
  private final class Operations implements BatchOperation.Visitor {
    @Override
    public void count(BatchOperation.Count count) {}

    @Override
    public void guard(BatchOperation.Guard guard) {}

    @Override
    public void sample(BatchOperation.Sample sample) {}

    @Override
    public void warn(BatchOperation.Warn warning) {}

    @Override
    public void refuse(BatchOperation.Refuse refusal) {
      Rows found = session.query(refusal.sql());
      if (!found.isEmpty()) {
        throw new LakeFailure(refusal.message(), null, found);
      }
    }

    @Override
    public void hold(BatchOperation.Hold hold) {
      LogicalPlan query = session.analyze(hold.sql());
      session.hold(hold.view(), query.schema(), session.collect(query));
    }

    @Override
    public void write(BatchOperation.Write write) {
      writes.write(write.sql());
    }

    @Override
    public void send(BatchOperation.Send send) {
      throw new IllegalStateException("no test loads a sink");
    }
  }
}
