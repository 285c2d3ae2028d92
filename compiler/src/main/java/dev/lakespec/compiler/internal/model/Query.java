package dev.lakespec.compiler.internal.model;

import static java.util.Comparator.comparingInt;

import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.text.Span;
import java.util.List;

/**
 * The author's query with its macros inlined, and the places in it that an environment fills in.
 *
 * @param columns empty if an error hides them
 * @param qualifiers where a column is named with its table's layer, as in {@code raw.orders.id}
 * @param usesMetadata whether it names the hidden column of a file set
 * @param metadataExclusions what keeps that column out of each {@code *}, where it is not hidden
 */
public record Query(
    String text,
    Span span,
    List<Column> columns,
    List<TableRead> reads,
    List<TableRead> qualifiers,
    boolean usesMetadata,
    List<Edit> metadataExclusions,
    boolean keepsState) {
  /** New text for a range of the query. */
  public record Edit(int start, int end, String text) {}

  public Query typed(List<Column> found, boolean stateful) {
    return new Query(
        text, span, found, reads, qualifiers, usesMetadata, metadataExclusions, stateful);
  }

  public String edited(List<Edit> edits) {
    StringBuilder edited = new StringBuilder();
    int copied = 0;
    for (Edit edit : edits.stream().sorted(comparingInt(Edit::start)).toList()) {
      edited.append(text, copied, edit.start()).append(edit.text());
      copied = edit.end();
    }
    return edited.append(text, copied, text.length()).toString();
  }

  /** The text with a {@code ?} for each streamed table, whose renaming changes nothing. */
  public String withoutStreamNames() {
    return edited(
        reads.stream()
            .filter(TableRead::stream)
            .map(read -> new Edit(read.start(), read.end(), "?"))
            .toList());
  }
}
