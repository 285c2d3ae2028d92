package dev.lakespec.program.catalog;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.types.Column;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A table's record of which of its columns hold personal data. The spec alone cannot tell this: an
 * edit may remove the label {@code SENSITIVE} from a column while the stored rows keep their
 * sensitive values.
 *
 * @param rows the personal data that the table's current rows may hold
 * @param olderFiles the personal data that is no longer in the current rows, but may still be in
 *     the files of earlier table versions
 * @param general whether the table was general (allowed no sensitive values) when this record was
 *     last written
 */
public record PersonalMemory(
    NavigableSet<Held> rows, NavigableSet<Held> olderFiles, boolean general) {
  public static final PersonalMemory NONE = of(List.of(), false);

  /** The way in which a column holds personal data. */
  public enum Kind {
    SENSITIVE,
    /** A sensitive column further downstream is derived from the column. */
    SOURCE,
    /** The column identifies a person. */
    SUBJECT,
    /** The column is computed from a subject column, or a subject column is computed from it. */
    RELATED,
    /**
     * The column identifies a person, but was added to a table that already had rows. It is NULL in
     * those rows.
     */
    ADDED,
    /**
     * The column identifies a person under the current spec, but older rows got their value from a
     * different query or from a constant.
     */
    UNRELIABLE
  }

  /**
   * One kind of personal data in one column.
   *
   * @param column in lower case
   * @param subject the name of the subject; empty for {@code SENSITIVE} and {@code SOURCE}
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"column", "kind", "subject"})
  public record Held(String column, Kind kind, String subject) implements Comparable<Held> {
    public Held in(String otherColumn) {
      return new Held(otherColumn, kind, subject);
    }

    /** The personal data in another column that is computed from this column. */
    public Held computedInto(String otherColumn) {
      return new Held(otherColumn, kind == Kind.SUBJECT ? Kind.RELATED : kind, subject);
    }

    @Override
    public int compareTo(Held other) {
      return comparing(Held::column)
          .thenComparing(Held::kind)
          .thenComparing(Held::subject)
          .compare(this, other);
    }
  }

  public static PersonalMemory of(Collection<Held> rows, boolean general) {
    return new PersonalMemory(new TreeSet<>(rows), new TreeSet<>(), general);
  }

  public static PersonalMemory read(Map<String, String> properties) {
    return Optional.ofNullable(properties.get(Marks.PERSONAL))
        .flatMap(Json::read)
        .map(mark -> Json.value(mark, PersonalMemory.class))
        .orElse(NONE);
  }

  /**
   * Reads a table's record. Entries for columns that the table no longer has are moved to {@link
   * #olderFiles}.
   */
  public static PersonalMemory read(Table table) {
    PersonalMemory stored = read(table.properties());
    Set<String> columns = Column.index(table.columns()).keySet();
    return stored.keeping(held -> columns.contains(held.column()));
  }

  public boolean isEmpty() {
    return rows.isEmpty() && olderFiles.isEmpty();
  }

  /**
   * The union of this record and {@code other}. The flag {@link #general} is taken from {@code
   * other}.
   */
  public PersonalMemory plus(PersonalMemory other) {
    return new PersonalMemory(
        union(rows, other.rows), union(olderFiles, other.olderFiles), other.general);
  }

  /**
   * This record with only the entries that match {@code kept} in {@link #rows}. The other entries
   * are moved to {@link #olderFiles}.
   */
  public PersonalMemory keeping(Predicate<Held> kept) {
    return new PersonalMemory(
        new TreeSet<>(rows.stream().filter(kept).toList()),
        union(olderFiles, rows.stream().filter(kept.negate()).toList()),
        general);
  }

  /**
   * The record of a table that goes back to the rows which it had when this record was written. It
   * keeps all that was learnt since.
   *
   * @param earlierName gives the name that a column had then
   */
  public PersonalMemory despite(PersonalMemory later, UnaryOperator<String> earlierName) {
    List<Held> learnt =
        Stream.concat(
                later.rows.stream(),
                later.olderFiles.stream().filter(held -> !olderFiles.contains(held)))
            .flatMap(held -> Stream.of(held, held.in(earlierName.apply(held.column()))))
            .toList();
    return later.isEmpty()
        ? this
        : new PersonalMemory(
            union(rows, learnt), union(olderFiles, later.olderFiles), later.general);
  }

  public PersonalMemory withoutOlderFiles() {
    return of(rows, general);
  }

  /** The mark that stores this record, as a map of one key and its value. */
  public Map<String, String> mark() {
    return Map.of(Marks.PERSONAL, Marks.json(Json.tree(this)));
  }

  private static NavigableSet<Held> union(Collection<Held> some, Collection<Held> others) {
    NavigableSet<Held> all = new TreeSet<>(some);
    all.addAll(others);
    return all;
  }
}
