package dev.lakespec.program.testing;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.Column;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One unit test, with all the SQL that it runs.
 *
 * @param place the file and line of the test
 * @param at the time at which the clock stands, or null
 * @param tables every table, view and file set that the test reads or writes
 * @param loads in dependency order. They all run once for each batch
 */
public record TestCase(
    String name,
    String place,
    @Nullable Instant at,
    List<Shape> tables,
    List<Load> loads,
    List<Batch> batches) {
  /**
   * A table of the test.
   *
   * @param checks the condition of each {@code CHECK}, by its name
   */
  public record Shape(ObjectName name, List<Column> columns, Map<String, String> checks) {}

  /**
   * What fills one entity.
   *
   * @param inflows the generated loads; none for a view
   * @param keepsState whether a stream among them keeps rows between batches
   * @param views the views to work out afterwards: the entity itself, or the views of its flagged
   *     table
   */
  public record Load(
      EntityName entity,
      List<EntityName> inputs,
      List<Inflow> inflows,
      boolean keepsState,
      List<ViewRows> views) {}

  /**
   * The query of a view.
   *
   * @param guards they find the rows that violate an expectation with {@code FAIL UPDATE}
   */
  public record ViewRows(ObjectName view, String query, List<BatchOperation.Guard> guards) {}

  /** Rows that arrive together, and what must hold once they are loaded. */
  public record Batch(List<Given> givens, List<Expect> expects, List<Fails> failures) {}

  /**
   * A query for rows that a test spells out.
   *
   * @param file a real file, which the query reads under the name of its view
   */
  public record Literal(@Nullable FileSource file, BoundQuery query) {}

  /**
   * Rows that arrive in a table. They have all its columns.
   *
   * @param replaces whether they replace all earlier rows
   * @param key the columns by which they replace single rows, if any
   */
  public record Given(
      ObjectName table, String place, Literal rows, boolean replaces, List<String> key) {}

  /** {@code actual} is the query for the compared columns of the table. */
  public record Expect(String table, String place, String actual, Literal rows) {}

  public record Fails(EntityName entity, String place, String rule) {}

  /** The real files that the test reads. */
  public List<FileSource> files() {
    return batches.stream()
        .flatMap(
            batch ->
                Stream.concat(
                    batch.givens().stream().map(Given::rows),
                    batch.expects().stream().map(Expect::rows)))
        .flatMap(rows -> Stream.ofNullable(rows.file()))
        .toList();
  }
}
