package dev.lakespec.compiler.internal.upkeep;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.PersonalMemory.Held;
import dev.lakespec.program.catalog.PersonalMemory.Kind;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The personal values of one subject that a table's mark records, beyond those that the current
 * spec declares.
 *
 * @param inRows the personal values that older rows may hold
 * @param inOlderFiles the values that are gone from the rows, but may remain in older files
 */
record FormerValues(List<Held> inRows, List<Held> inOlderFiles) {
  /**
   * {@code known} are the subjects of the current spec. A stored subject that is not among them may
   * have been renamed to {@code subject}, so its values are included.
   */
  static FormerValues of(
      PersonalMemory stored, PersonalMemory spec, String subject, List<String> known) {
    Predicate<String> mayBeThis = name -> name.equals(subject) || !known.contains(name);
    Set<String> subjects =
        Stream.of(stored.rows(), stored.olderFiles(), spec.rows())
            .flatMap(Set::stream)
            .map(Held::subject)
            .filter(name -> !name.isEmpty())
            .collect(toSet());
    // Sensitive values are taken to be about the people whom their table identifies.
    Predicate<Held> concerns =
        held ->
            held.subject().isEmpty()
                ? subjects.isEmpty() || subjects.stream().anyMatch(mayBeThis)
                : mayBeThis.test(held.subject());
    return new FormerValues(
        stored.rows().stream().filter(concerns).filter(held -> !isKnown(held, spec)).toList(),
        stored.olderFiles().stream().filter(concerns).toList());
  }

  /**
   * Whether the spec still declares the column personal in the same or a stronger way, so that the
   * usual erasure covers it.
   */
  private static boolean isKnown(Held held, PersonalMemory spec) {
    return held.kind() != Kind.ADDED
        && held.kind() != Kind.UNRELIABLE
        && spec.rows().stream()
            .anyMatch(
                now ->
                    now.column().equals(held.column())
                        && (held.subject().isEmpty()
                            ? now.subject().isEmpty()
                            : now.subject().equals(held.subject()))
                        && (held.kind() != Kind.SUBJECT || now.kind() == Kind.SUBJECT));
  }

  boolean isEmpty() {
    return inRows.isEmpty() && inOlderFiles.isEmpty();
  }

  /** The columns in which rows may hold values of these kinds. */
  List<String> columns(Kind... kinds) {
    return inRows.stream()
        .filter(held -> List.of(kinds).contains(held.kind()))
        .map(Held::column)
        .distinct()
        .toList();
  }

  /** The columns that have held values of these kinds at any time. */
  List<String> columnsEver(Kind... kinds) {
    return new FormerValues(Lists.concat(inRows, inOlderFiles), List.of()).columns(kinds);
  }
}
