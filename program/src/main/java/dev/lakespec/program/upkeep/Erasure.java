package dev.lakespec.program.upkeep;

import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What removes one kind of person from a lake. No statement holds a value: they join the view
 * {@link #VALUES}, since Delta would keep a {@code DELETE}'s condition in its log.
 *
 * @param types those of the columns where the subject is declared
 * @param loadedFirst what must be up to date, so that no stream has a row of the person unread
 * @param targets each after those that it reads
 * @param leftovers those that the spec alone tells of
 */
public record Erasure(
    Set<SqlType> types,
    Set<EntityName> loadedFirst,
    List<Target> targets,
    List<FileSearch> files,
    List<Leftover> leftovers,
    InUse inUse) {
  /** It has the one column {@code value}, of text. */
  public static final String VALUES = "lakespec_erased";

  /** An entity's tables. If it is {@code recomputed}, that comes before the deletes. */
  public record Target(EntityName entity, boolean recomputed, List<Cleaning> tables) {}

  /**
   * One table.
   *
   * @param appendOnly whether {@code delete} lifts the property {@code delta.appendOnly} for a
   *     moment
   * @param count gives the number of the person's rows; null if no column has the mark
   * @param doubts other rows that may be the person's
   * @param purge removes from the files what is no longer in the table
   * @param marked the paths of the columns with the mark, in lower case
   * @param sensitive its other personal columns, in lower case
   * @param formerlySensitive the columns that were sensitive under an earlier spec, in lower case
   */
  public record Cleaning(
      ObjectName table,
      boolean appendOnly,
      @Nullable String count,
      List<String> delete,
      List<Doubt> doubts,
      List<String> purge,
      List<List<String>> marked,
      List<String> sensitive,
      List<String> formerlySensitive) {}

  /**
   * Rows that the mark does not find, and that may be the person's.
   *
   * @param count gives those whose column holds a value or, if they are {@code olderThanMark}, is
   *     NULL
   */
  public record Doubt(String column, String count, boolean olderThanMark) {}

  /** The type that would round this value, or fill it up, to somebody else's. */
  public Optional<SqlType> blurring(String value) {
    String text = value.strip();
    return types.stream()
        .filter(
            type ->
                type instanceof SqlType.Decimal decimal
                    ? text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?")
                        && new BigDecimal(text).stripTrailingZeros().scale() > decimal.scale()
                    : type.kind() == TypeKind.DATE && text.matches("[+-]?\\d{4,}(-\\d\\d?)?"))
        .findFirst();
  }

  /**
   * The query for the files of a set that hold the person: a few paths, each with the number of all
   * such files.
   */
  public record FileSearch(EntityName files, BoundQuery query) {}

  /** Makes a table append-only again, which it is not while the person is deleted. */
  public static List<String> appendOnly(ObjectName table, boolean on) {
    return Ddl.changeProperties(
        table, Map.of(DeltaProperty.APPEND_ONLY, String.valueOf(on)), List.of());
  }

  /**
   * The lake's storage that is in use. Any other Delta folder of the lake was left behind by a
   * migration, and may still hold the person.
   */
  public record InUse(
      List<ObjectName> schemas, List<ObjectName> tables, List<String> fileSetFolders) {}
}
