package dev.lakespec.compiler.model;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How events become rows. Each column has the name and type that it has in the table or, if it is
 * not stored, in the query.
 *
 * @param sequence empty if the first row of each key is kept
 * @param followsCommits whether events are in the order of the commits of a change feed
 * @param ignoresNulls whether a NULL in an event leaves the column as it was
 * @param snapshots null unless the rows are whole snapshots. The sequence is then the one column
 *     that tells them apart
 */
public record Merge(
    Span span,
    List<Column> keys,
    List<Column> sequence,
    @Nullable Deletion deletion,
    @Nullable History history,
    boolean followsCommits,
    boolean ignoresNulls,
    @Nullable Snapshots snapshots)
    implements WriteMode {
  public static final String START = "__START_AT";
  public static final String END = "__END_AT";

  /** Whether an event is a delete. */
  public static final Column DELETES = Column.of("_deletes", Types.BOOLEAN);

  /** {@code DELETE WHEN}, and the columns that it uses, in lower case. */
  public record Deletion(String condition, Set<String> columns) {}

  /**
   * {@code HISTORY}.
   *
   * @param on the columns listed after {@code ON}, if any
   * @param tracked the columns whose change starts a new version
   */
  public record History(List<Column> on, List<Column> tracked) {}

  /**
   * {@code SNAPSHOT BY}.
   *
   * @param files for each file set that the snapshots come from, the SQL for the snapshot of one of
   *     its rows. It is empty unless they come from file sets alone
   */
  public record Snapshots(Map<EntityName, List<String>> files) {}

  public Merge with(Snapshots found) {
    return new Merge(span, keys, sequence, deletion, history, followsCommits, ignoresNulls, found);
  }

  /**
   * Whether a key's row depends on all its events, so that they are all stored, and not only the
   * latest.
   */
  public boolean keepsAllEvents() {
    return history != null || ignoresNulls;
  }

  @Override
  public boolean takesSnapshots() {
    return snapshots != null;
  }

  /** The columns that the merge reads from each event, in lower case. */
  public Set<String> uses() {
    Set<String> used = new HashSet<>(Column.index(keysAndSequence()).keySet());
    used.addAll(deletion == null ? Set.of() : deletion.columns());
    return used;
  }

  /**
   * The columns whose change starts a new version. With none but keys, they are the keys. Without
   * history, there are none.
   */
  public List<Column> trackedOrKeys() {
    return history == null ? List.of() : history.tracked().isEmpty() ? keys : history.tracked();
  }

  public List<Column> historyColumns() {
    if (history == null) {
      return List.of();
    }
    SqlType type = sequence.size() == 1 ? sequence.get(0).type() : new SqlType.StructOf(sequence);
    return List.of(Column.of(START, type), Column.of(END, type));
  }

  @Override
  public boolean keepsHistory() {
    return history != null;
  }

  @Override
  public boolean dependsOnRowOrder() {
    return sequence.isEmpty();
  }
}
