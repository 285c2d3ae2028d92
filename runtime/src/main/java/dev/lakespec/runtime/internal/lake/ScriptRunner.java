package dev.lakespec.runtime.internal.lake;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.plan.Directive;
import dev.lakespec.compiler.internal.plan.Step;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Rows;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Executes the statements of a plan or a script, and obeys the {@code -- lakespec:} lines above
 * them.
 */
final class ScriptRunner {
  private static final Map<String, Integer> ARGUMENTS =
      Map.of(
          "rewrite", 1, "relocate", 3, "transfer", 3, "manage", 1, "move", 2, "stop", 2, "end", 0);

  /** These stand for all the statements up to the next {@code end}. */
  private static final Set<String> GROUPS = Set.of("rewrite", "relocate", "transfer");

  private static final Set<String> HEADER = Set.of("plan", "expects", "others", "needs");

  private final Engine engine;

  ScriptRunner(Engine engine) {
    this.engine = engine;
  }

  /** Fails before anything runs if a line is not understood, or a group has lost its end. */
  static void checkDirectives(List<String> statements) {
    boolean inGroup = false;
    for (String statement : statements) {
      for (Directive directive : Directive.above(statement)) {
        if (!HEADER.contains(directive.verb())
            && ARGUMENTS.getOrDefault(directive.verb(), -1) != directive.arguments().size()) {
          throw new LakeFailure(
              "the line `-- lakespec: " + directive.verb() + " ...` is not understood",
              "write the script again with `lakespec plan --format sql`");
        }
        inGroup = GROUPS.contains(directive.verb()) || (inGroup && !directive.verb().equals("end"));
      }
    }
    if (inGroup) {
      throw new LakeFailure(
          "the script stops in the middle of a rewrite or a relocation",
          "write it again with `lakespec plan --format sql`");
    }
  }

  void run(List<String> statements) {
    int at = 0;
    while (at < statements.size()) {
      String statement = statements.get(at);
      Directive directive = directiveOf(statement);
      List<String> given = directive.arguments();
      int last = GROUPS.contains(directive.verb()) ? endOfGroup(statements, at) : at;
      switch (directive.verb()) {
        case "rewrite" -> rewrite(ObjectName.parse(given.get(0)), statements.subList(at, last + 1));
        case "relocate", "transfer" ->
            engine
                .relocation(
                    ObjectName.parse(given.get(0)),
                    ObjectName.parse(given.get(1)),
                    given.get(2).isEmpty() ? null : given.get(2),
                    directive.verb().equals("relocate"))
                .forEach(Runnable::run);
        case "manage" -> {
          ObjectName table = ObjectName.parse(given.get(0));
          engine.relocation(table, table, null, true).forEach(Runnable::run);
          engine.execute(statement);
        }
        case "stop" -> probe(given.get(0), new Step.Probe(statement, given.get(1)));
        case "move" -> {
          engine.moveFolder(given.get(0), given.get(1));
          engine.execute(statement);
        }
        default -> engine.execute(statement);
      }
      at = last + 1;
    }
  }

  void probe(String table, Step.Probe probe) {
    Rows offenders = engine.execute(probe.sql());
    if (!offenders.isEmpty()) {
      throw new LakeFailure(
          table + ": " + probe.problem() + "; nothing was changed",
          "change the spec, where BACKFILL FROM converts values your own way; or mend those rows first, after which a stream that reads the table needs a full refresh",
          offenders);
    }
  }

  private static Directive directiveOf(String statement) {
    return Directive.above(statement).stream()
        .filter(directive -> !HEADER.contains(directive.verb()))
        .findFirst()
        .orElse(new Directive("", List.of()));
  }

  private static int endOfGroup(List<String> statements, int first) {
    return IntStream.range(first, statements.size())
        .filter(at -> directiveOf(statements.get(at)).verb().equals("end"))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Of the plain statements, those that define the working table and the one that drops it are run.
   */
  private void rewrite(ObjectName table, List<String> group) {
    ObjectName copy = table.workingTable();
    int filling =
        IntStream.range(0, group.size())
            .filter(at -> Directive.rowsFor(copy, group.get(at)).isPresent())
            .findFirst()
            .orElseThrow(
                () ->
                    new LakeFailure(
                        "the rewrite of " + table + " has no `INSERT INTO " + copy + " BY NAME`",
                        "write the script again with `lakespec plan --format sql`"));
    group.subList(0, filling).forEach(engine::execute);
    try {
      engine.rewrite(table, copy, Directive.rowsFor(copy, group.get(filling)).orElseThrow());
    } catch (LakeFailure failure) {
      engine.execute(Lists.last(group));
      throw failure;
    }
    engine.execute(Lists.last(group));
  }
}
