package dev.lakespec.program.plan;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the runtime does to carry out a step. {@link OperationText} is its form in a script. */
@Unstable
public sealed interface Operation {
  void accept(Visitor visitor);

  static List<Operation> of(List<String> statements) {
    return statements.stream().<Operation>map(Sql::new).toList();
  }

  /** Has no default methods, so that code which forgets a kind does not compile. */
  interface Visitor {
    void sql(Sql sql);

    void probe(Probe probe);

    void rewrite(Rewrite rewrite);

    void relocate(Relocate relocate);

    void manage(Manage manage);

    void moveCheckpoint(MoveCheckpoint move);
  }

  /** A plain statement. */
  record Sql(String statement) implements Operation {
    @Override
    public void accept(Visitor visitor) {
      visitor.sql(this);
    }
  }

  /**
   * A query for stored rows on which a later operation would fail or lose data. If it returns any
   * row, the plan stops.
   */
  record Probe(ObjectName table, String query, String problem) implements Operation {
    @Override
    public void accept(Visitor visitor) {
      visitor.probe(this);
    }
  }

  /**
   * Gives a table a new definition and new rows in one commit.
   *
   * @param define makes the empty working table that has the new definition
   * @param rows the query for the new rows
   * @param fallback the statements that a SQL client other than Lakespec runs after it has inserted
   *     the rows into the working table
   * @param drop drops the working table
   */
  record Rewrite(
      ObjectName table, List<String> define, String rows, List<String> fallback, String drop)
      implements Operation {
    @Override
    public void accept(Visitor visitor) {
      visitor.rewrite(this);
    }
  }

  /**
   * Copies a table's files to another folder, and points the table there.
   *
   * @param location null for the folder that the catalog manages
   * @param withHistory false to copy only the files of the current version
   * @param fallback the statements that a SQL client other than Lakespec runs instead
   */
  record Relocate(
      ObjectName table,
      ObjectName newName,
      @Nullable String location,
      boolean withHistory,
      List<String> fallback)
      implements Operation {
    @Override
    public void accept(Visitor visitor) {
      visitor.relocate(this);
    }
  }

  /**
   * Turns a table into a managed table, and then runs the statement {@code then}. The table's files
   * must already be in the folder that the catalog would choose.
   */
  record Manage(ObjectName table, String then) implements Operation {
    @Override
    public void accept(Visitor visitor) {
      visitor.manage(this);
    }
  }

  /** Moves a stream's checkpoint, and then runs the statement that records its new place. */
  record MoveCheckpoint(String from, String to, String then) implements Operation {
    @Override
    public void accept(Visitor visitor) {
      visitor.moveCheckpoint(this);
    }
  }
}
