package dev.lakespec.runtime.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.flow.AssertionQuery;
import dev.lakespec.compiler.internal.flow.KeyQuery;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Loader;
import dev.lakespec.runtime.internal.engine.Notices;
import dev.lakespec.runtime.internal.engine.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the check of a key or an assertion found.
 *
 * @param rows how many break a key
 * @param problem set if it is violated, or could not be checked
 * @param fatal whether that problem fails the command
 */
public record Verdict(
    String name, State state, long rows, @Nullable LakeFailure problem, boolean fatal) {
  /** An assertion is skipped when something that it names has failed. */
  public enum State {
    OK,
    VIOLATED,
    FAILED,
    SKIPPED;

    public String id() {
      return Name.key(name());
    }
  }

  static Verdict of(String name, State state) {
    return new Verdict(name, state, 0, null, false);
  }

  static Verdict ofKey(KeyQuery key, Loader engine, boolean fatal) {
    String subject = "the key `" + key.name() + "`";
    Rows found;
    try {
      found = engine.execute(key.sql());
    } catch (LakeFailure failure) {
      return new Verdict(key.name(), State.FAILED, 0, failure.in("cannot check " + subject), fatal);
    }
    if (found.isEmpty()) {
      return of(key.name(), State.OK);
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
        State.VIOLATED,
        rows,
        new LakeFailure(subject + " is violated by " + Display.count(rows, "row"), hint, sample),
        fatal);
  }

  static Verdict ofAssertion(AssertionQuery assertion, Loader engine, boolean fatal) {
    String subject = "the assertion `" + assertion.name() + "`";
    JsonNode holds;
    try {
      holds = engine.query(assertion.query(), Notices.IGNORED).values().get(0).get(0);
    } catch (LakeFailure failure) {
      return new Verdict(
          assertion.name(),
          State.FAILED,
          0,
          (assertion.discreet() ? failure.hiding(List.of()) : failure)
              .in("cannot check " + subject),
          fatal);
    }
    return holds.asBoolean()
        ? of(assertion.name(), State.OK)
        : new Verdict(
            assertion.name(),
            State.VIOLATED,
            0,
            new LakeFailure(
                subject + " does not hold" + (holds.isNull() ? ": it is NULL" : ""),
                "run its subqueries with `lakespec sql` to see why"),
            fatal);
  }

  Verdict hiding(List<String> columns) {
    return new Verdict(name, state, rows, problem == null ? null : problem.hiding(columns), fatal);
  }
}
