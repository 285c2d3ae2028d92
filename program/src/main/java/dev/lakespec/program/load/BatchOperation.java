package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;

/** One statement that a load runs for each batch, and what the runtime does with its result. */
@Unstable
public sealed interface BatchOperation {
  String sql();

  void accept(Visitor visitor);

  /** Has no default methods, so that code which forgets a kind does not compile. */
  interface Visitor {
    void count(Count count);

    void guard(Guard guard);

    void sample(Sample sample);

    void warn(Warn warning);

    void hold(Hold hold);

    void write(Write write);
  }

  /**
   * The query's one row has the numbers of all, good and quarantined rows, and then the passed,
   * failed and NULL rows of each expectation. An implied expectation has only its failed rows.
   */
  record Count(String sql) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.count(this);
    }
  }

  /**
   * Any row of the query violates the expectation, and fails the load before anything is written.
   */
  record Guard(String sql, String expectation) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.guard(this);
    }
  }

  /** The query's rows are shown to the user. */
  record Sample(String sql) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.sample(this);
    }
  }

  /** If the query has rows, the user gets a warning that shows them. */
  record Warn(String sql, String message, String hint) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.warn(this);
    }
  }

  /**
   * The query is evaluated once, as a view for the writes. Its rows are saved until the batch ends,
   * so that a run which finishes an interrupted batch sends each row to the same table as the first
   * run would have.
   */
  record Hold(String sql, String view) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.hold(this);
    }
  }

  /**
   * The statement is one commit. In a stream it takes effect once, however often the batch is
   * tried.
   */
  record Write(String sql) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.write(this);
    }
  }
}
