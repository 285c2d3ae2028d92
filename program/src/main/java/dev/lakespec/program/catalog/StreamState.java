package dev.lakespec.program.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a streamed table's marks say about its stream. A plan compares two of these to decide
 * whether the stream can go on from its checkpoint.
 *
 * @param sources the tables and folders that the stream reads, in the order of its checkpoint
 * @param queryDigest a digest of the query, without the names of those sources
 * @param keepsState whether the query keeps state between batches, as an aggregate does
 * @param merge null unless the stream is merged into the table
 */
public record StreamState(
    List<String> sources, String queryDigest, boolean keepsState, @Nullable MergeShape merge) {
  private static final String IGNORES_NULLS = "ignoring nulls";
  private static final String NO_QUERY = "none";
  private static final String STATEFUL = "stateful ";

  /**
   * The parts of a merge that its stored events depend on. Columns are named in lower case.
   *
   * @param types the types of the key and sequence columns, separated by spaces
   * @param historyOn the columns after {@code HISTORY ON}
   */
  public record MergeShape(
      List<String> keys,
      List<String> sequence,
      String types,
      boolean ignoresNulls,
      boolean history,
      List<String> historyOn) {
    public MergeShape withColumnsRenamed(UnaryOperator<String> newName) {
      return new MergeShape(
          keys.stream().map(newName).toList(),
          sequence.stream().map(newName).toList(),
          types,
          ignoresNulls,
          history,
          historyOn.stream().map(newName).toList());
    }

    private String mark() {
      List<String> parts = new ArrayList<>();
      keys.forEach(column -> parts.add("key=" + column));
      sequence.forEach(column -> parts.add("sequence=" + column));
      parts.add("as " + types);
      if (ignoresNulls) {
        parts.add(IGNORES_NULLS);
      }
      if (history) {
        parts.add("history");
      }
      historyOn.forEach(column -> parts.add("on=" + column));
      return Marks.join(parts);
    }

    private static MergeShape read(String mark) {
      List<String> parts = Marks.split(mark);
      return new MergeShape(
          after("key=", parts),
          after("sequence=", parts),
          String.join("", after("as ", parts)),
          parts.contains(IGNORES_NULLS),
          parts.contains("history"),
          after("on=", parts));
    }

    private static List<String> after(String prefix, List<String> parts) {
      return parts.stream()
          .filter(part -> part.startsWith(prefix))
          .map(part -> part.substring(prefix.length()))
          .toList();
    }
  }

  /** Reads the state from a table's marks. Empty if no stream loads the table. */
  public static Optional<StreamState> of(Table table) {
    String merge = table.mark(Marks.MERGE);
    return Optional.ofNullable(table.mark(Marks.QUERY))
        .map(
            query ->
                new StreamState(
                    Marks.split(table.mark(Marks.STREAMS)),
                    query.startsWith(STATEFUL) ? query.substring(STATEFUL.length()) : query,
                    query.startsWith(STATEFUL),
                    merge == null ? null : MergeShape.read(merge)));
  }

  /** The tables and folders that the table's streams read. Empty if no stream loads the table. */
  public static List<String> sourcesOf(Table table) {
    return Stream.concat(
            Marks.split(table.mark(Marks.STREAMS)).stream(),
            FlowState.allOf(table).values().stream()
                .filter(flow -> !flow.once())
                .flatMap(flow -> flow.sources().stream()))
        .distinct()
        .toList();
  }

  /** The state of an entity that only its flows feed. */
  public static StreamState withoutQuery(@Nullable MergeShape merge) {
    return new StreamState(List.of("flows"), NO_QUERY, false, merge);
  }

  public boolean hasQuery() {
    return !queryDigest.equals(NO_QUERY);
  }

  /** The inverse of {@link #of}. */
  public Map<String, String> marks() {
    Map<String, String> marks = new TreeMap<>();
    marks.put(Marks.STREAMS, Marks.join(sources));
    marks.put(Marks.QUERY, (keepsState ? STATEFUL : "") + queryDigest);
    if (merge != null) {
      marks.put(Marks.MERGE, merge.mark());
    }
    return marks;
  }
}
