package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.topics.Topics;

/** One statement that a load runs for each batch, and what the runtime does with its result. */
@Unstable
public sealed interface BatchOperation {
  String sql();

  void accept(Visitor visitor);

  /** Has no default methods, so that code which forgets a kind does not compile. */
  interface Visitor {
    void count(Count count);

    void guard(Guard guard);

    void refuse(Refuse refusal);

    void sample(Sample sample);

    void warn(Warn warning);

    void hold(Hold hold);

    void write(Write write);

    void send(Send send);
  }

  /**
   * Counts the batch. The query returns one row: the numbers of all, good and quarantined rows, and
   * then the passed, failed and NULL counts of each expectation. An implied expectation has only a
   * failed count. Last comes the number of rows that each repair changed.
   */
  record Count(String sql) implements BatchOperation {
    /** The name of a repair's count is that of the repair, with this ending. */
    public static final String REPAIRED = "_repaired";

    @Override
    public void accept(Visitor visitor) {
      visitor.count(this);
    }
  }

  /**
   * The query returns the rows that violate the expectation. If there is any, the load fails before
   * it writes anything.
   */
  record Guard(String sql, String expectation) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.guard(this);
    }
  }

  /**
   * If the query has rows, the load fails and shows them.
   *
   * @param unlessAllowed whether {@code --allow data-loss} lifts this refusal
   */
  record Refuse(String sql, String message, String hint, boolean unlessAllowed)
      implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.refuse(this);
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
   * A statement that writes one Delta commit. In a stream it takes effect only once, however often
   * the batch is retried.
   */
  record Write(String sql) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.write(this);
    }
  }

  /** The query's rows go to a topic. If the batch is retried, they go there again. */
  record Send(String sql, Topics to) implements BatchOperation {
    @Override
    public void accept(Visitor visitor) {
      visitor.send(this);
    }
  }
}
