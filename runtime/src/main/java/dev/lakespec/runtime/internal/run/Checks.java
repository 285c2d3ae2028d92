package dev.lakespec.runtime.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.KeyQuery;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Verdict;
import java.util.List;

/** Checks keys and assertions on the stored rows. */
final class Checks {
  private Checks() {}

  static Verdict verdict(String name, Verdict.State state) {
    return new Verdict(name, state, 0, null, false);
  }

  static Verdict ofKey(KeyQuery key, Loader engine, boolean fatal) {
    String subject = "the key `" + key.name() + "`";
    Rows found;
    try {
      found = engine.execute(key.sql());
    } catch (LakeFailure failure) {
      return new Verdict(
          key.name(), Verdict.State.FAILED, 0, failure.in("cannot check " + subject), fatal);
    }
    if (found.isEmpty()) {
      return verdict(key.name(), Verdict.State.OK);
    }
    int total = found.columns().size() - 1;
    long rows = found.values().get(0).get(total).asLong();
    String hint =
        switch (key.kind()) {
          case PRIMARY -> "these values are repeated or NULL; MERGE BY keeps one row a key";
          case UNIQUE -> "these values are repeated; MERGE BY keeps one row a key";
          case FOREIGN ->
              "the entity that it refers to lacks these values; look in its quarantine too";
        };
    Rows sample =
        new Rows(
            found.columns().subList(0, total),
            found.values().stream().map(row -> row.subList(0, total)).toList());
    return new Verdict(
        key.name(),
        Verdict.State.VIOLATED,
        rows,
        new LakeFailure(subject + " is violated by " + Display.count(rows, "row"), hint, sample),
        fatal);
  }

  static Verdict ofAssertion(AssertionQuery assertion, Loader engine, boolean fatal) {
    String subject = "the assertion `" + assertion.name() + "`";
    JsonNode holds;
    try {
      holds = query(assertion.query(), engine).values().get(0).get(0);
    } catch (LakeFailure failure) {
      return new Verdict(
          assertion.name(),
          Verdict.State.FAILED,
          0,
          (assertion.redactsErrors() ? failure.hiding(List.of()) : failure)
              .in("cannot check " + subject),
          fatal);
    }
    if (holds.asBoolean()) {
      return verdict(assertion.name(), Verdict.State.OK);
    }
    Rows evidence = evidenceOf(assertion, engine);
    return new Verdict(
        assertion.name(),
        Verdict.State.VIOLATED,
        0,
        new LakeFailure(
            subject + " does not hold" + (holds.isNull() ? ": it is NULL" : ""),
            evidence.isEmpty() ? "run its subqueries with `lakespec sql` to see why" : null,
            evidence),
        fatal);
  }

  /**
   * The rows that show the first violated part of an assertion. The verdict stands even if they
   * cannot be read.
   */
  private static Rows evidenceOf(AssertionQuery assertion, Loader engine) {
    try {
      return assertion.evidence().stream()
          .map(each -> query(each.query(), engine).hiding(each.sensitive()))
          .filter(rows -> !rows.isEmpty())
          .findFirst()
          .orElse(Rows.NONE);
    } catch (LakeFailure unreadable) {
      return Rows.NONE;
    }
  }

  private static Rows query(BoundQuery query, Loader engine) {
    return query.files().isEmpty()
        ? engine.execute(query.sql())
        : engine
            .sources()
            .orElseThrow(() -> LakeFailure.needsSession("read a file set"))
            .query(query, Notices.IGNORED);
  }

  /**
   * Checks the keys of an outcome's entity, and returns the outcome with the verdicts. If {@code
   * fatal} is true, a violation fails the entity.
   */
  static Outcome withKeys(Outcome outcome, Loader engine, boolean fatal) {
    return outcome.withKeys(
        outcome.flow().keys().stream().map(key -> ofKey(key, engine, fatal)).toList());
  }
}
