package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How {@code REFRESH BY} replaces only the rows whose columns have a value that a changed input row
 * had or has.
 *
 * @param feeds one for each input whose changes can be followed
 * @param writes they take the place of the load's writes, in order, and read the batch and the view
 *     {@link #CHANGED}
 * @param count it takes the place of the load's count, if that one counts the table and not the
 *     batch
 */
@Unstable
public record Increment(List<Feed> feeds, List<String> writes, @Nullable String count) {
  /** The view of one input's change feed, from the first commit that the entity has not seen. */
  public static final String CHANGES = "changes";

  /**
   * The view of the distinct values that all feeds give. Its columns are those of {@code REFRESH
   * BY}.
   */
  public static final String CHANGED = "changed";

  /**
   * The runtime replaces this condition with one on literal values, by which Delta skips the
   * target's other files.
   */
  public static final String BOUNDS = "true /* lakespec: the bounds of the changed values */";

  /**
   * One input whose changes are followed.
   *
   * @param table the input, as SQL
   * @param values the query of {@link #CHANGES} for the values that the input's changes reach
   */
  public record Feed(String table, String values) {}

  /** The operations of the whole load, with these statements in place of its own. */
  public List<BatchOperation> inPlaceOf(List<BatchOperation> whole) {
    Iterator<String> next = writes.iterator();
    return whole.stream()
        .map(
            operation ->
                operation instanceof BatchOperation.Write
                    ? new BatchOperation.Write(next.next())
                    : operation instanceof BatchOperation.Count && count != null
                        ? new BatchOperation.Count(count)
                        : operation)
        .toList();
  }
}
