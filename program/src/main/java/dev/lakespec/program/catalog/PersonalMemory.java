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

/**
 * What a table remembers of the personal data in it. Stored values outlive the spec: an edit may
 * take the last {@code SENSITIVE} off a column whose old rows are as they were.
 *
 * @param rows what the current rows may hold
 * @param olderFiles what has left the rows, and may still be in the table's files
 * @param general whether the table was general when this was last written
 */
public record PersonalMemory(
    NavigableSet<Held> rows, NavigableSet<Held> olderFiles, boolean general) {
  public static final PersonalMemory NONE = of(List.of(), false);

  /** How a column is personal. */
  public enum Kind {
    SENSITIVE,
    /** A sensitive column further downstream is made from it. */
    SOURCE,
    /** It identifies a person. */
    SUBJECT,
    /** It is computed from a column that identifies a person, or into one. */
    RELATED,
    /** It identifies a person, but was added when the table had rows, which are NULL there. */
    ADDED,
    /**
     * It identifies a person now, but older rows got its value from another query or from a
     * constant.
     */
    UNRELIABLE
  }

  /**
   * One kind of personal data in one column.
   *
   * @param column in lower case
   * @param subject empty for a kind that has none
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"column", "kind", "subject"})
  public record Held(String column, Kind kind, String subject) implements Comparable<Held> {
    public Held in(String otherColumn) {
      return new Held(otherColumn, kind, subject);
    }

    /** What a column holds that is computed from this one. */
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

  /** What was remembered of a column that the table no longer has is only in its files. */
  public static PersonalMemory read(Table table) {
    PersonalMemory stored = read(table.properties());
    Set<String> columns = Column.index(table.columns()).keySet();
    return stored.keeping(held -> columns.contains(held.column()));
  }

  public boolean isEmpty() {
    return rows.isEmpty() && olderFiles.isEmpty();
  }

  /** After the other's values have been added. The other says whether the table is general now. */
  public PersonalMemory plus(PersonalMemory other) {
    return new PersonalMemory(
        union(rows, other.rows), union(olderFiles, other.olderFiles), other.general);
  }

  /** After everything but this has left the rows. */
  public PersonalMemory keeping(Predicate<Held> kept) {
    return new PersonalMemory(
        new TreeSet<>(rows.stream().filter(kept).toList()),
        union(olderFiles, rows.stream().filter(kept.negate()).toList()),
        general);
  }

  public PersonalMemory withoutOlderFiles() {
    return of(rows, general);
  }

  /** The property that holds it. */
  public Map<String, String> mark() {
    return Map.of(Marks.PERSONAL, Marks.json(Json.tree(this)));
  }

  private static NavigableSet<Held> union(Collection<Held> some, Collection<Held> others) {
    NavigableSet<Held> all = new TreeSet<>(some);
    all.addAll(others);
    return all;
  }
}
