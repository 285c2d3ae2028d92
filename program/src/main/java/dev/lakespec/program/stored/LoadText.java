package dev.lakespec.program.stored;

import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Inputs;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.Snapshots;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes a load or a full refresh as statements, each under a {@code -- lakespec:} line that says
 * what the runtime does with it, and reads them back.
 */
final class LoadText implements BatchOperation.Visitor {
  private final List<String> written = new ArrayList<>();

  private LoadText() {}

  static List<String> write(LoadScript load, boolean once) {
    List<String> statements = new ArrayList<>();
    if (load.batch() != null) {
      statements.add(lineOfBatch(load, once) + "\n" + load.batch());
    }
    if (load.snapshots() != null) {
      load.snapshots()
          .files()
          .forEach(
              files ->
                  statements.add(
                      Directive.line(
                              "snapshots in the files of ? that are not taken yet", files.view())
                          + "\n"
                          + files.sql()));
    }
    statements.addAll(write(load.operations()));
    Inputs inputs = load.inputs();
    if (inputs != null && inputs.increment() != null) {
      statements.addAll(InputsText.statements(inputs.increment()));
    }
    statements.set(
        0,
        (inputs == null ? "" : InputsText.lines(inputs))
            + FileSetText.write(load.files())
            + statements.get(0));
    return statements;
  }

  /** Whether a load's query runs only once. */
  static boolean isOnce(List<String> statements) {
    return Lists.last(Directive.above(statements.get(0))).says("once");
  }

  private static String lineOfBatch(LoadScript load, boolean once) {
    if (load.checkpoint() == null) {
      return Directive.line("batch");
    }
    return load.snapshots() == null
        ? Directive.line(
            "batch, " + (once ? "only once" : "as a stream") + ", checkpoint ?", load.checkpoint())
        : Directive.line(
            "batch, checkpoint ?, for each new value of ? as ?",
            load.checkpoint(),
            load.snapshots().column(),
            load.snapshots().type());
  }

  static LoadScript readLoad(List<String> statements) {
    List<Directive> first = Directive.above(statements.get(0));
    boolean hasBatch = verbOf(first).equals("batch");
    List<String> ofBatch = FileSetText.argumentsOf("batch", first);
    List<Snapshots.InFiles> snapshotFiles = new ArrayList<>();
    List<BatchOperation> operations = new ArrayList<>();
    for (String statement : Lists.from(statements, hasBatch ? 1 : 0)) {
      List<Directive> lines = Directive.above(statement);
      if (verbOf(lines).equals("snapshots")) {
        snapshotFiles.add(
            new Snapshots.InFiles(
                Lists.last(lines).arguments().get(0), Directive.below(statement)));
      } else if (!InputsText.isOfIncrement(statement)) {
        operations.add(readOperation(statement));
      }
    }
    return new LoadScript(
        FileSetText.read(first),
        hasBatch ? Directive.below(statements.get(0)) : null,
        ofBatch.stream().findFirst().orElse(null),
        operations,
        InputsText.read(statements),
        ofBatch.size() > 1 ? new Snapshots(ofBatch.get(1), ofBatch.get(2), snapshotFiles) : null);
  }

  static List<String> write(FullRefresh refresh) {
    return Stream.of(
            under("before the first batch", refresh.before()),
            write(refresh.firstBatch()),
            under("if there is no batch", refresh.withoutBatch()),
            under("after the last batch", refresh.after()))
        .flatMap(List::stream)
        .toList();
  }

  static FullRefresh readRefresh(List<String> statements) {
    List<String> before = new ArrayList<>();
    List<BatchOperation> firstBatch = new ArrayList<>();
    List<String> withoutBatch = new ArrayList<>();
    List<String> after = new ArrayList<>();
    for (String statement : statements) {
      switch (verbOf(Directive.above(statement))) {
        case "before" -> before.add(Directive.below(statement));
        case "if" -> withoutBatch.add(Directive.below(statement));
        case "after" -> after.add(Directive.below(statement));
        default -> firstBatch.add(readOperation(statement));
      }
    }
    return new FullRefresh(before, firstBatch, withoutBatch, after);
  }

  private static List<String> under(String words, List<String> statements) {
    return statements.stream().map(sql -> Directive.line(words) + "\n" + sql).toList();
  }

  private static List<String> write(List<BatchOperation> operations) {
    LoadText text = new LoadText();
    operations.forEach(operation -> operation.accept(text));
    return text.written;
  }

  private void add(String directive, BatchOperation operation) {
    written.add(directive + "\n" + operation.sql());
  }

  @Override
  public void count(BatchOperation.Count count) {
    add(Directive.line("count"), count);
  }

  @Override
  public void guard(BatchOperation.Guard guard) {
    add(Directive.line("fail on any row, for the expectation ?", guard.expectation()), guard);
  }

  @Override
  public void refuse(BatchOperation.Refuse refusal) {
    add(
        Directive.line(
            "refuse any row"
                + (refusal.unlessAllowed() ? ", unless data loss is allowed," : "")
                + " ? with the hint ?",
            refusal.message(),
            refusal.hint()),
        refusal);
  }

  @Override
  public void sample(BatchOperation.Sample sample) {
    add(Directive.line("show"), sample);
  }

  @Override
  public void warn(BatchOperation.Warn warning) {
    add(
        Directive.line("warn on any row ? with the hint ?", warning.message(), warning.hint()),
        warning);
  }

  @Override
  public void hold(BatchOperation.Hold hold) {
    add(Directive.line("hold as ?", hold.view()), hold);
  }

  @Override
  public void write(BatchOperation.Write write) {
    add(Directive.line("write once"), write);
  }

  @Override
  public void send(BatchOperation.Send send) {
    add(
        Directive.line("send at least once")
            + "\n"
            + String.join("\n", TopicsText.linesOf(send.to())),
        send);
  }

  private static BatchOperation readOperation(String statement) {
    List<Directive> directives = Directive.above(statement);
    if (!directives.isEmpty() && directives.get(0).verb().equals("send")) {
      return new BatchOperation.Send(
          Directive.below(statement),
          TopicsText.read(directives)
              .orElseThrow(() -> new IllegalArgumentException("a sink has no connection")));
    }
    String verb = verbOf(directives);
    List<String> given = FileSetText.argumentsOf(verb, directives);
    String sql = Directive.below(statement);
    return switch (verb) {
      case "count" -> new BatchOperation.Count(sql);
      case "fail" -> new BatchOperation.Guard(sql, given.get(0));
      case "refuse" ->
          new BatchOperation.Refuse(
              sql, given.get(0), given.get(1), Lists.last(directives).says("unless"));
      case "show" -> new BatchOperation.Sample(sql);
      case "warn" -> new BatchOperation.Warn(sql, given.get(0), given.get(1));
      case "hold" -> new BatchOperation.Hold(sql, given.get(0));
      case "write" -> new BatchOperation.Write(sql);
      default ->
          throw new IllegalArgumentException(
              "a statement has no `-- lakespec:` line that is understood");
    };
  }

  /**
   * The line directly above a statement is about that statement. Earlier lines describe file sets.
   */
  static String verbOf(List<Directive> directives) {
    return directives.isEmpty() ? "" : Lists.last(directives).verb();
  }
}
