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
 * The statements that erase persons of one subject from a lake. No statement contains a person's
 * identifying value, because Delta would keep the condition of a {@code DELETE} in its log. The
 * statements join the view {@link #VALUES} instead.
 *
 * @param types the types of the columns that are labelled with the subject
 * @param loadedFirst the entities to load before erasing, so that no stream still has an unread row
 *     of the person
 * @param targets the entities to erase from, in dependency order
 * @param leftovers the places that may still hold the person afterwards, as far as they are known
 *     without reading the lake's rows
 */
public record Erasure(
    Set<SqlType> types,
    Set<EntityName> loadedFirst,
    List<Target> targets,
    List<Holdback> sinks,
    List<FileSearch> files,
    List<Leftover> leftovers,
    InUse inUse) {
  /**
   * The view of the values that identify the persons to erase. It has one text column, {@code
   * value}.
   */
  public static final String VALUES = "lakespec_erased";

  /**
   * A sink that streams from a table which the erasure rewrites. The rows that it has not sent yet
   * must be set aside first.
   *
   * @param query the sink's query over its inputs without the person's rows
   */
  public record Holdback(EntityName sink, String query) {
    /** The folder in a sink's checkpoint that holds the rows. */
    public static final String FOLDER = "unsent";
  }

  /**
   * The tables of one entity.
   *
   * @param recomputed whether the entity is recomputed before rows are deleted from its tables
   */
  public record Target(EntityName entity, boolean recomputed, List<Cleaning> tables) {}

  /**
   * The statements that erase a person from one table.
   *
   * @param appendOnly whether {@code delete} turns the property {@code delta.appendOnly} off, and
   *     on again afterwards
   * @param count the query for the number of the person's rows; null if the table has no subject
   *     column
   * @param doubts other rows that may be the person's
   * @param purge the statements that remove deleted rows from the table's files
   * @param subjectPaths the paths of the current and former subject columns, in lower case
   * @param sensitive the table's other personal columns, in lower case
   * @param formerlySensitive the columns that were sensitive under an earlier spec, in lower case
   */
  public record Cleaning(
      ObjectName table,
      boolean appendOnly,
      @Nullable String count,
      List<String> delete,
      List<Doubt> doubts,
      List<String> purge,
      List<List<String>> subjectPaths,
      List<String> sensitive,
      List<String> formerlySensitive) {}

  /**
   * Rows that the subject columns do not match, but that may still belong to the person.
   *
   * @param count the query for the number of rows in which {@code column} contains an erased value
   *     or, with {@code olderThanLabel}, is NULL
   * @param olderThanLabel whether these are the rows that were stored before the subject column was
   *     added
   */
  public record Doubt(String column, String count, boolean olderThanLabel) {}

  /**
   * A type of a subject column to which this value cannot be cast exactly, if there is one. A
   * decimal would round the value, and a date would add the missing month or day, so that the value
   * could match a different person.
   */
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
   * The query for the files of a file set that hold the person. It returns a few paths, each with
   * the total number of such files.
   */
  public record FileSearch(EntityName files, BoundQuery query) {}

  /**
   * The statements that turn {@code delta.appendOnly} on or off. The property must be off while the
   * person's rows are deleted.
   */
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
