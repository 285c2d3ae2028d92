package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} executes for one entity.
 *
 * @param batch the query whose rows are evaluated once and kept as the view {@link #BATCH}, if any
 * @param checkpoint set if that query is a stream; the statements then run once for each batch
 */
public record LoadScript(
    List<FileSource> files, @Nullable String batch, @Nullable String checkpoint, List<Part> parts) {
  public static final String BATCH = "batch";

  /** What the runtime does with a statement beyond running it. */
  public enum Role {
    /**
     * Its one row holds the counts: all, good and quarantined rows, then the passed, failed and
     * NULL rows of each expectation. Of an implied one, only the failed.
     */
    COUNT("count"),
    /** Any row that it gives fails the load, before anything is written. */
    GUARD("fail on any row, for the expectation"),
    /** Its rows are shown to the user. */
    SAMPLE("show"),
    /** Any row that it gives is told to the user, under a message. */
    WARN("warn on any row"),
    /**
     * Its rows are evaluated once, as a view for the writes. They are stored until the batch ends,
     * so that a run which finishes another's batch writes the rows as they were first sorted.
     */
    HOLD("hold as"),
    /** It is one commit. Of a stream's batch, it happens once however often the batch is tried. */
    WRITE("write once");

    private final String directive;

    Role(String directive) {
      this.directive = directive;
    }
  }

  /**
   * One statement. The {@code label} is a guard's expectation, a warning's message or a view's
   * name.
   *
   * @param hint what to do about a warning; null in the warning of tied events, which is the only
   *     one that older generated files have
   */
  public record Part(Role role, String sql, @Nullable String label, @Nullable String hint) {
    Part(Role role, String sql, @Nullable String label) {
      this(role, sql, label, null);
    }

    Part(Role role, String sql) {
      this(role, sql, null);
    }

    String statement() {
      return "-- lakespec: "
          + role.directive
          + (label == null ? "" : " " + Quote.string(label))
          + "\n"
          + sql;
    }
  }

  /** The statements, each under the {@code -- lakespec:} line that says what SQL cannot. */
  public List<String> statements() {
    List<String> statements = new ArrayList<>(files.stream().map(FileSource::sql).toList());
    if (batch != null) {
      statements.add(
          "-- lakespec: batch"
              + (checkpoint == null ? "" : ", as a stream, checkpoint " + Quote.path(checkpoint))
              + "\n"
              + batch);
    }
    parts.forEach(part -> statements.add(part.statement()));
    return statements;
  }
}
