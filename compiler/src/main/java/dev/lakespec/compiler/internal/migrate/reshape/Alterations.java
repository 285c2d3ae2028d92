package dev.lakespec.compiler.internal.migrate.reshape;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each change to a table a summary, its risks, and the {@code ALTER} statements that make the
 * change, if it can be made in place.
 */
public final class Alterations implements TableChange.Visitor<Alterations.Way> {
  private static final List<String> REWRITE = List.of();

  private final Table from;
  private final Table to;
  private final String alter;
  private final boolean mapsColumns;
  private final boolean widensTypes;
  private final boolean canSetNotNull;
  private final boolean canFillInPlace;

  /** How one change is made. If {@code sql} is empty, only a rewrite can make the change. */
  public record Way(String summary, List<Risk> risks, List<String> sql) {}

  /**
   * {@code canSetNotNull} says whether the engine can set {@code NOT NULL} on a column of a table
   * that has rows.
   */
  public Alterations(Table from, Table to, List<TableChange> changes, boolean canSetNotNull) {
    this.canSetNotNull = canSetNotNull;
    // A BACKFILL must see the row as it was before the plan. An UPDATE cannot, once a column has
    // been dropped, renamed or retyped.
    this.canFillInPlace =
        canSetNotNull
            && Stream.of(from, to)
                .noneMatch(
                    table -> DeltaProperty.isOn(table.properties(), DeltaProperty.APPEND_ONLY))
            && changes.stream()
                .noneMatch(
                    each ->
                        each instanceof TableChange.DropColumn
                            || each instanceof TableChange.RenameColumn
                            || each instanceof TableChange.Retype);
    this.from = from;
    this.to = to;
    this.alter = "ALTER TABLE " + to.name().sql() + " ";
    Table withProperties = from;
    for (TableChange change : changes) {
      if (change instanceof TableChange.SetProperties set) {
        withProperties = withProperties.with(set.set(), set.removed());
      }
    }
    this.mapsColumns = DeltaProperty.mapsColumns(withProperties.properties());
    this.widensTypes = DeltaProperty.isOn(withProperties.properties(), DeltaProperty.TYPE_WIDENING);
  }

  @Override
  public Way setProperties(TableChange.SetProperties change) {
    String summary =
        Stream.concat(change.set().keySet().stream(), change.removed().stream())
            .filter(key -> !Marks.isMark(key))
            .map(key -> "property " + key + ": " + fromTo(from.mark(key), to.mark(key)))
            .collect(joining("; "));
    boolean breaks =
        change.set().entrySet().stream()
            .anyMatch(each -> DeltaProperty.needsNewerReader(each.getKey(), each.getValue()));
    // The only change of column mapping that Delta makes in place is from none to mapping by name.
    String mode =
        from.with(change.set(), change.removed())
            .properties()
            .getOrDefault(DeltaProperty.COLUMN_MAPPING, "none");
    String oldMode = from.properties().getOrDefault(DeltaProperty.COLUMN_MAPPING, "none");
    boolean remaps =
        !mode.equalsIgnoreCase(oldMode)
            && !(oldMode.equalsIgnoreCase("none") && mode.equals("name"));
    return new Way(
        summary.isEmpty() ? "update the marks" : summary,
        Risk.BREAKS_READERS.when(breaks),
        remaps ? REWRITE : Ddl.changeProperties(to.name(), change.set(), change.removed()));
  }

  @Override
  public Way commentTable(TableChange.CommentTable change) {
    return harmless(
        "comment: " + fromTo(change.from(), change.to()),
        "COMMENT ON TABLE "
            + to.name().sql()
            + " IS "
            + Quote.string(requireNonNullElse(change.to(), "")));
  }

  @Override
  public Way addColumn(TableChange.AddColumn change) {
    Column column = change.column();
    String name = Quote.dottedName(Lists.plus(change.parent(), column.name()));
    boolean topLevel = change.parent().isEmpty();
    Optional<String> filling =
        topLevel ? FieldMatch.filling(column, to.hints().columns()) : Optional.empty();
    String summary =
        "add column "
            + name
            + " "
            + column.type().withoutComments().sql()
            + column.withComment(null).optionsSql()
            + filling.map(value -> ", filled with " + oneLine(value)).orElse("");
    List<Risk> risks = Risk.BREAKS_READERS.when(!newTypes(column.type()).isEmpty());
    boolean allNullable =
        (column.nullable() || filling.isPresent())
            && column
                .type()
                .withoutComments()
                .equals(column.type().withFields(field -> Column.of(field.name(), field.type())));
    if ((filling.isPresent() && !canFillInPlace)
        || !allNullable
        || (column.generation() != null && !(column.generation() instanceof Generation.Default))) {
      return new Way(summary, risks, REWRITE);
    }
    List<String> sql = enableFeaturesFor(column.type());
    String added =
        alter
            + "ADD COLUMNS ("
            + name
            + " "
            + column.type().sql()
            + Column.of(column.name(), column.type()).withComment(column.comment()).optionsSql()
            + (change.last() ? "" : position(change.after()))
            + ")";
    sql.add(SqlFormat.noted(topLevel ? to.remarks().on(column) : List.of(), added));
    if (column.generation() != null) {
      sql.add(alter + "ALTER COLUMN " + name + " SET " + column.generation().sql());
    }
    if (filling.isPresent()) {
      sql.addAll(
          0, Ddl.changeProperties(to.name(), Map.of(Marks.FILLING, column.name()), List.of()));
      sql.addAll(fill(to.name(), column, filling.get()));
      sql.addAll(Ddl.changeProperties(to.name(), Map.of(), List.of(Marks.FILLING)));
      return new Way(summary, risks, sql);
    }
    return new Way(
        summary + (column.generation() == null ? "" : ", NULL in existing rows"), risks, sql);
  }

  /**
   * The statements that give the existing rows a value in a new column. They are safe to run again.
   */
  public static List<String> fill(ObjectName table, Column column, String value) {
    String name = Quote.name(column.name());
    return Lists.concat(
        List.of(
            "UPDATE "
                + table.sql()
                + " SET "
                + name
                + " = "
                + value
                + " WHERE "
                + name
                + " IS NULL"),
        column.nullable()
            ? List.of()
            : List.of("ALTER TABLE " + table.sql() + " ALTER COLUMN " + name + " SET NOT NULL"));
  }

  private Set<String> newTypes(SqlType type) {
    Set<String> types = DeltaColumns.typesNeedingNewerReader(List.of(Column.of("", type)));
    types.removeAll(DeltaColumns.typesNeedingNewerReader(from.columns()));
    return types;
  }

  private List<String> enableFeaturesFor(SqlType type) {
    return new ArrayList<>(
        newTypes(type).contains("TIMESTAMP_NTZ")
            ? Ddl.changeProperties(
                to.name(),
                Map.of(DeltaProperty.FEATURE_PREFIX + "timestampNtz", "supported"),
                List.of())
            : List.of());
  }

  private static String position(@Nullable String after) {
    return after == null ? " FIRST" : " AFTER " + Quote.name(after);
  }

  @Override
  public Way dropColumn(TableChange.DropColumn change) {
    String name = Quote.dottedName(change.path());
    String hint =
        change.lookalike() == null
            ? ""
            : " (if "
                + Quote.name(change.lookalike())
                + " is this column renamed, give it RENAMED FROM "
                + Quote.name(Lists.last(change.path()))
                + ")";
    return new Way(
        "drop column " + name + hint,
        List.of(Risk.DATA_LOSS, Risk.BREAKS_READERS),
        mapsColumns && !feedsGeneration(change.path())
            ? List.of(alter + "DROP COLUMN " + name)
            : REWRITE);
  }

  @Override
  public Way renameColumn(TableChange.RenameColumn change) {
    String name = Quote.dottedName(change.path());
    boolean inPlace =
        mapsColumns
            && !Lists.last(change.path()).equalsIgnoreCase(change.to())
            && !feedsGeneration(change.path());
    return new Way(
        "rename column " + name + " → " + Quote.name(change.to()),
        List.of(Risk.BREAKS_READERS),
        inPlace
            ? List.of(alter + "RENAME COLUMN " + name + " TO " + Quote.name(change.to()))
            : REWRITE);
  }

  @Override
  public Way retype(TableChange.Retype change) {
    String name = Quote.dottedName(change.path());
    ColumnHints.Backfill backfill =
        to.hints().columns().backfills().get(Name.key(change.path().get(0)));
    if (backfill != null && backfill.overwrites()) {
      return new Way(
          "column "
              + name
              + ": replace its sensitive values with "
              + oneLine(backfill.expression()),
          List.of(Risk.DATA_LOSS),
          REWRITE);
    }
    boolean generated =
        Stream.of(from, to)
            .anyMatch(
                table ->
                    Column.find(table.columns(), change.path().get(0))
                        .filter(column -> column.generation() != null)
                        .isPresent());
    boolean inPlace =
        widensTypes
            && !change.byBackfill()
            && DeltaColumns.widensInPlace(change.from(), change.to())
            && !generated
            && !feedsGeneration(change.path());
    List<String> sql = enableFeaturesFor(change.to());
    sql.add(alter + "ALTER COLUMN " + name + " TYPE " + change.to().sql());
    return new Way(
        "column "
            + name
            + ": "
            + change.from().withoutComments().sql()
            + " → "
            + change.to().withoutComments().sql()
            + (change.byBackfill() ? ", by its BACKFILL" : ""),
        List.of(Risk.BREAKS_READERS),
        inPlace ? sql : REWRITE);
  }

  private boolean feedsGeneration(List<String> path) {
    return from.columns().stream()
        .anyMatch(
            column ->
                column.generation() instanceof Generation.Computed computed
                    && NormalSql.namesIn(computed.expression()).contains(Name.key(path.get(0))));
  }

  @Override
  public Way setNullable(TableChange.SetNullable change) {
    String name = Quote.dottedName(change.path());
    return change.nullable()
        ? harmless(
            "column " + name + ": drop NOT NULL", alter + "ALTER COLUMN " + name + " DROP NOT NULL")
        : new Way(
            "column " + name + ": set NOT NULL",
            List.of(),
            canSetNotNull && change.path().size() == 1
                ? List.of(alter + "ALTER COLUMN " + name + " SET NOT NULL")
                : REWRITE);
  }

  @Override
  public Way moveColumn(TableChange.MoveColumn change) {
    String moved = Quote.dottedName(change.path());
    return harmless(
        "move column "
            + moved
            + (change.after() == null ? " to the front" : " after " + Quote.name(change.after())),
        alter + "ALTER COLUMN " + moved + position(change.after()));
  }

  @Override
  public Way setGeneration(TableChange.SetGeneration change) {
    String name = Quote.name(change.column());
    String summary = "column " + name + ": " + shown(change.from()) + " → " + shown(change.to());
    if (Stream.of(change.from(), change.to())
        .allMatch(each -> each == null || each instanceof Generation.Default)) {
      return harmless(
          summary,
          alter
              + "ALTER COLUMN "
              + name
              + (change.to() == null ? " DROP DEFAULT" : " SET " + change.to().sql()));
    }
    // Values that writers gave are replaced by computed ones.
    return new Way(
        summary,
        Risk.DATA_LOSS.when(
            change.to() instanceof Generation.Computed
                && !(change.from() instanceof Generation.Computed)),
        REWRITE);
  }

  private static String shown(@Nullable Generation generation) {
    return generation == null ? "given by writers" : oneLine(generation.sql());
  }

  @Override
  public Way commentColumn(TableChange.CommentColumn change) {
    String column = Quote.dottedName(change.path());
    return harmless(
        "comment of " + column + ": " + fromTo(change.from(), change.to()),
        alter
            + "ALTER COLUMN "
            + column
            + " COMMENT "
            + Quote.string(requireNonNullElse(change.to(), "")));
  }

  @Override
  public Way partition(TableChange.Partition change) {
    return new Way(
        "partitions: "
            + listed(Quote.names(change.from()))
            + " → "
            + listed(Quote.names(change.to())),
        List.of(),
        REWRITE);
  }

  @Override
  public Way cluster(TableChange.Cluster change) {
    return harmless(
        "clustering: " + described(change.from()) + " → " + described(change.to()),
        alter + "CLUSTER BY " + Ddl.clustering(change.to()));
  }

  private static String described(List<List<String>> clustering) {
    return clustering.isEmpty() ? "none" : Ddl.clustering(clustering);
  }

  private static String listed(String names) {
    return names.isEmpty() ? "none" : "(" + names + ")";
  }

  @Override
  public Way dropCheck(TableChange.DropCheck change) {
    return harmless(
        (change.comesBack() ? "take off check " : "drop check ") + change.name(),
        alter + "DROP CONSTRAINT " + Quote.forDelta(List.of(change.name())));
  }

  @Override
  public Way addCheck(TableChange.AddCheck change) {
    return new Way(
        "add check " + change.name() + " (" + oneLine(change.condition()) + ")",
        List.of(Risk.DATA_DEPENDENT),
        List.of(Ddl.addCheck(to, change.name())));
  }

  private static String oneLine(String sql) {
    return sql.replaceAll("\n\\s*", " ");
  }

  private static Way harmless(String summary, String sql) {
    return new Way(summary, List.of(), List.of(sql));
  }

  public static String fromTo(@Nullable String from, @Nullable String to) {
    return shown(from) + " → " + shown(to);
  }

  private static String shown(@Nullable String text) {
    return text == null ? "none" : Quote.string(text);
  }
}
