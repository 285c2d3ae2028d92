package dev.lakespec.compiler.internal.model;

import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.text.Span;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How events become rows. Columns are spelled and typed as they are stored or, if they are not, as
 * the query gives them.
 *
 * @param sequence empty if the first row of each key is kept
 * @param followsCommits whether events are in the order of the commits of a change feed
 */
public record Merge(
    Span span,
    List<Column> keys,
    List<Column> sequence,
    @Nullable Deletion deletion,
    @Nullable History history,
    boolean followsCommits) {
  public static final String START = "__START_AT";
  public static final String END = "__END_AT";

  /** Whether an event is a delete. */
  public static final Column DELETES = Column.of("_deletes", Types.BOOLEAN);

  /** {@code DELETE WHEN}, and the columns that it uses, in lower case. */
  public record Deletion(String condition, Set<String> columns) {}

  /**
   * {@code HISTORY}.
   *
   * @param on the columns that it lists, if any
   * @param tracked the columns whose change starts a new version
   */
  public record History(List<Column> on, List<Column> tracked) {}

  /** What identifies an event, and all that a delete needs. */
  public List<Column> keysAndSequence() {
    return Stream.concat(keys.stream(), sequence.stream()).toList();
  }

  public boolean identifiesBy(String columnKey) {
    return keysAndSequence().stream().anyMatch(column -> column.key().equals(columnKey));
  }

  /** The columns that it needs of a row, in lower case. */
  public Set<String> uses() {
    Set<String> used = new HashSet<>(Column.index(keysAndSequence()).keySet());
    used.addAll(deletion == null ? Set.of() : deletion.columns());
    return used;
  }

  public List<Column> historyColumns() {
    if (history == null) {
      return List.of();
    }
    SqlType type = sequence.size() == 1 ? sequence.get(0).type() : new SqlType.StructOf(sequence);
    return List.of(Column.of(START, type), Column.of(END, type));
  }
}
