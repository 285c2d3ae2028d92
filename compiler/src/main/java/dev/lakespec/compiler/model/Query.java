package dev.lakespec.compiler.model;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The author's query with its macros inlined, and the places in it that an environment fills in.
 *
 * @param columns empty if an error in the spec leaves the columns unknown
 * @param qualifiers where a column is named with its table's layer, as in {@code raw.orders.id}
 * @param aliases the alias for a table whose name is replaced, if the query already uses the
 *     table's own name for something else
 * @param usesMetadata whether the query uses {@code _metadata} of a file set
 * @param rescued the file sets whose {@code _rescued_data} the query uses
 * @param original the query as the author wrote it, if this one is its translation for open-source
 *     Spark
 */
public record Query(
    String text,
    Span span,
    List<Column> columns,
    List<TableRead> reads,
    List<TableRead> qualifiers,
    Map<Relation, String> aliases,
    List<Star> stars,
    boolean usesMetadata,
    Set<EntityName> rescued,
    boolean keepsState,
    Uses uses,
    @Nullable Query original) {

  /**
   * A {@code *} that stands for the columns of file sets.
   *
   * @param offset where to insert an {@code EXCEPT} list or, if {@code hasList} is true, where the
   *     first item of the existing list starts
   */
  public record Star(int offset, boolean hasList, List<Covered> covers) {}

  /**
   * A file set whose columns a {@code *} includes, and the qualifier that goes before their names
   * in an {@code EXCEPT} list.
   */
  public record Covered(EntityName files, String qualifier) {}

  /** New text for a range of the query. */
  public record Edit(int start, int end, String text) {}

  public Query typed(List<Column> found, Set<EntityName> rescuing, boolean stateful, Uses used) {
    return new Query(
        text,
        span,
        found,
        reads,
        qualifiers,
        aliases,
        stars,
        usesMetadata,
        rescuing,
        stateful,
        used,
        original);
  }

  public Query translating(Query written) {
    return new Query(
        text,
        span,
        columns,
        reads,
        qualifiers,
        aliases,
        stars,
        usesMetadata,
        rescued,
        keepsState,
        uses,
        written);
  }

  /** The query's text up to an offset, and then another ending, which reads no table. */
  public Query cut(int end, String ending) {
    return new Query(
        text.substring(0, end) + ending,
        span,
        List.of(),
        reads.stream().filter(read -> read.start() < end).toList(),
        qualifiers.stream().filter(read -> read.start() < end).toList(),
        aliases,
        stars.stream().filter(star -> star.offset() < end).toList(),
        usesMetadata,
        rescued,
        keepsState,
        Uses.NONE,
        null);
  }

  /** The hidden columns of a file set that the query uses. */
  public List<String> hiddenColumnsOf(EntityName files) {
    return Stream.of(FileSource.METADATA, FileSource.RESCUED_DATA)
        .filter(name -> name.equals(FileSource.METADATA) ? usesMetadata : rescued.contains(files))
        .toList();
  }

  /**
   * The edits that keep hidden columns out of each {@code *}. {@code visible} says which hidden
   * columns of a file set the target's reader exposes as ordinary columns.
   */
  public List<Edit> exclusions(BiPredicate<EntityName, String> visible) {
    List<Edit> edits = new ArrayList<>();
    for (Star star : stars) {
      String excluded =
          star.covers().stream()
              .flatMap(
                  each ->
                      hiddenColumnsOf(each.files()).stream()
                          .filter(name -> visible.test(each.files(), name))
                          .map(name -> each.qualifier() + name))
              .collect(joining(", "));
      if (!excluded.isEmpty()) {
        edits.add(
            new Edit(
                star.offset(),
                star.offset(),
                star.hasList() ? excluded + ", " : " EXCEPT (" + excluded + ")"));
      }
    }
    return edits;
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

  /**
   * The text with a {@code ?} in place of each streamed table's name, so that renaming such a table
   * does not count as a change to the query. It is the author's text, so that a better translation
   * is no change either. A read of a topic loses its options too, since those do not change what
   * the query computes.
   */
  public String withoutStreamNames(Predicate<TableRead> isOfTopic) {
    return original != null
        ? original.withoutStreamNames(isOfTopic)
        : edited(
            reads.stream()
                .filter(TableRead::stream)
                .map(
                    read ->
                        isOfTopic.test(read)
                            ? new Edit(read.from(), read.to(), "STREAM ?")
                            : new Edit(read.start(), read.end(), "?"))
                .toList());
  }
}
