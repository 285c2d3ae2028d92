package dev.lakespec.compiler.internal.migrate.diff;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Matches each wanted column or struct field to the existing one whose values it keeps. The differ
 * and rewrites both use this match.
 */
public final class FieldMatch {
  private final Map<String, Column> earlier = new HashMap<>();
  private final List<Column> dropped;

  /**
   * {@code parent} is the path of the struct that holds the fields, spelled with the wanted names.
   * It is empty for a table's columns.
   */
  public FieldMatch(
      List<String> parent, List<Column> before, List<Column> after, ColumnHints hints) {
    Map<String, Column> unmatched = Column.index(before);
    List<String> parentKeys = parent.stream().map(Name::key).toList();
    for (Column wanted : after) {
      String key =
          unmatched.containsKey(wanted.key())
              ? wanted.key()
              : hints.renames().getOrDefault(Lists.plus(parentKeys, wanted.key()), wanted.key());
      Column found = unmatched.remove(key);
      if (found != null) {
        earlier.put(wanted.key(), found);
      }
    }
    this.dropped = List.copyOf(unmatched.values());
  }

  /** The existing column that becomes {@code wanted}, or null if {@code wanted} is new. */
  public @Nullable Column earlier(Column wanted) {
    return earlier.get(wanted.key());
  }

  public List<Column> dropped() {
    return dropped;
  }

  /**
   * The {@code BACKFILL FROM} expression to use in place of a cast, if the spec has one for the
   * column's current type.
   */
  public static Optional<String> conversion(Column before, Column after, ColumnHints hints) {
    return Optional.ofNullable(hints.backfills().get(after.key()))
        .filter(
            backfill ->
                backfill.from() != null
                    && backfill.from().withoutComments().equals(before.type().withoutComments()))
        .filter(
            backfill ->
                backfill.overwrites()
                    || !before.type().withoutComments().equals(after.type().withoutComments()))
        .map(ColumnHints.Backfill::expression);
  }

  /**
   * The expression that gives the existing rows a value for a new column: its {@code BACKFILL}, or
   * else the default of a {@code NOT NULL} column.
   */
  public static Optional<String> filling(Column added, ColumnHints hints) {
    ColumnHints.Backfill backfill = hints.backfills().get(added.key());
    if (backfill != null && backfill.from() == null) {
      return Optional.of(backfill.expression());
    }
    return !added.nullable() && added.generation() instanceof Generation.Default value
        ? Optional.of(value.expression())
        : Optional.empty();
  }
}
