package dev.lakespec.runtime.internal.apply;

import dev.lakespec.program.plan.Operation;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Migrator;
import java.util.List;

/** Carries out the operations of a plan or a script on an engine. */
final class OperationRunner implements Operation.Visitor {
  private final Engine engine;

  OperationRunner(Engine engine) {
    this.engine = engine;
  }

  void run(List<? extends Operation> operations) {
    operations.forEach(operation -> operation.accept(this));
  }

  @Override
  public void sql(Operation.Sql sql) {
    engine.execute(sql.statement());
  }

  @Override
  public void probe(Operation.Probe probe) {
    Rows offenders = engine.execute(probe.query());
    if (!offenders.isEmpty()) {
      throw new LakeFailure(
          probe.table() + ": " + probe.problem() + "; nothing was changed",
          "change the spec, where BACKFILL FROM converts values your own way; or mend those rows first, after which a stream that reads the table needs a full refresh",
          offenders);
    }
  }

  @Override
  public void rewrite(Operation.Rewrite rewrite) {
    Migrator migrator = migrator("rewrite " + rewrite.table() + " in one commit");
    rewrite.define().forEach(engine::execute);
    try {
      migrator.rewrite(rewrite.table(), rewrite.table().workingTable(), rewrite.rows());
    } catch (LakeFailure failure) {
      engine.execute(rewrite.drop());
      throw failure;
    }
    engine.execute(rewrite.drop());
  }

  @Override
  public void relocate(Operation.Relocate move) {
    migrator("copy the folder of " + move.table())
        .relocation(move.table(), move.newName(), move.location(), move.withHistory())
        .forEach(Runnable::run);
  }

  @Override
  public void manage(Operation.Manage manage) {
    migrator("copy the folder of " + manage.table())
        .relocation(manage.table(), manage.table(), null, true)
        .forEach(Runnable::run);
    engine.execute(manage.then());
  }

  @Override
  public void moveCheckpoint(Operation.MoveCheckpoint move) {
    migrator("move a checkpoint").moveFolder(move.from(), move.to());
    engine.execute(move.then());
  }

  private Migrator migrator(String work) {
    return engine.migrator().orElseThrow(() -> LakeFailure.needsSession(work));
  }
}
