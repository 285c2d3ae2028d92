package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.QuarantineMode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file set, a topic, a table, a view or a sink.
 *
 * @param fields empty if an error in the spec leaves the columns unknown
 * @param query if the entity has several, the first. They all give the same columns
 * @param feeders all its queries if it has a {@code FLOW}, and otherwise none
 */
public record Entity(
    EntityName name,
    Span span,
    EntityKind kind,
    Layer layer,
    @Nullable String comment,
    List<String> notes,
    List<Field> fields,
    List<Constraint> constraints,
    List<Key> keys,
    @Nullable Query query,
    List<Feeder> feeders,
    Loading loading,
    Storage storage,
    Access access,
    @Nullable EntityName renamedFrom,
    ColumnHints hints,
    Lineage lineage) {
  /** The columns that an error table has beyond the query's. */
  public static final List<Column> ERROR_COLUMNS =
      List.of(
          Column.of("_violations", new SqlType.ArrayOf(Types.STRING)),
          Column.of("_rejected_at", Types.TIMESTAMP));

  /** Under {@code QUARANTINE TO FLAG}: 0 for a good row, and 1 for a quarantined one. */
  public static final Column FLAG = Column.of("delete_flg", Types.INT);

  /** A column, with its position in the spec and the author's comments on it. */
  public record Field(Column column, Span span, List<String> notes) {}

  public List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  /** The tables whose changes the entity follows with {@code REFRESH BY}. */
  public List<PartialRefresh.Followed> followed() {
    return loading.partialRefresh() == null ? List.of() : loading.partialRefresh().followed();
  }

  public List<Query> queries() {
    return feeders.isEmpty()
        ? Stream.ofNullable(query).toList()
        : feeders.stream().map(Feeder::query).toList();
  }

  public List<TableRead> reads() {
    return feeders.isEmpty() && query != null
        ? query.reads()
        : queries().stream().flatMap(each -> each.reads().stream()).toList();
  }

  /** The tables whose rows a column counts with {@code count(*)}. */
  public List<String> rowsCountedBy(String columnKey) {
    int at = List.copyOf(Column.index(columns()).keySet()).indexOf(columnKey);
    // A view's list renames the query's columns.
    String key =
        kind == EntityKind.VIEW && at >= 0 && at < given().size()
            ? given().get(at).key()
            : columnKey;
    return queries().stream()
        .flatMap(each -> each.uses().countedRows().getOrDefault(key, List.of()).stream())
        .distinct()
        .toList();
  }

  /** A topic is of the kind {@code FILES}, since it is declared and read much as a file set is. */
  public boolean isTopic() {
    return kind == EntityKind.FILES && storage.endpoint() != null;
  }

  /** The columns that a query can name, and that {@code *} leaves out. */
  public List<Column> hiddenColumns() {
    return kind != EntityKind.FILES
        ? List.of()
        : isTopic() ? FileSource.HIDDEN_IN_TOPICS : FileSource.HIDDEN;
  }

  /** What it is, in a word or two. */
  public String kindName() {
    Merge merge = loading.mode() instanceof Merge merged ? merged : null;
    return switch (kind) {
      case FILES -> storage.format() + (isTopic() ? " topic" : " files");
      case SINK -> "sink";
      case WRITTEN_BY_OTHERS -> "table";
      case RECOMPUTED -> "recomputed";
      case STREAMED -> merge == null ? "streamed" : merge.history() == null ? "merged" : "history";
      case VIEW -> "view";
    };
  }

  /** The entity as one of its queries loads it. */
  public Entity through(Feeder feeder) {
    return new Entity(
        name,
        span,
        kind,
        layer,
        comment,
        notes,
        fields,
        constraints,
        keys,
        feeder.query(),
        List.of(),
        loading,
        storage,
        access,
        renamedFrom,
        hints,
        lineage);
  }

  /** The tables that the entity's query reads, or the file set that the entity is copied from. */
  public List<TableRead> sources() {
    return storage.copyFrom() == null ? reads() : List.of(storage.copyFrom());
  }

  /** This file set, the one that it is copied from, and so on. */
  public List<Entity> withOriginals(Map<EntityName, Entity> entities) {
    return Stream.iterate(
            Optional.of(this),
            Optional::isPresent,
            set ->
                set.map(each -> each.storage().copyFrom())
                    .flatMap(TableRead::entity)
                    .map(entities::get))
        .map(Optional::orElseThrow)
        .toList();
  }

  /** The entities that its rows or files come from. */
  public List<EntityName> inputs() {
    return sources().stream().flatMap(read -> read.entity().stream()).distinct().toList();
  }

  public List<Constraint> checks() {
    return constraints.stream().filter(each -> each.action() == null).toList();
  }

  public List<Constraint> expectations() {
    return constraints.stream().filter(each -> each.action() != null).toList();
  }

  /**
   * Whether DLT's own expectations are not enough for this entity, so that a pipeline needs a table
   * of checked rows. DLT's expectations cannot quarantine, see only the columns that are written,
   * and would apply a {@code CHECK} to rows that are dropped.
   */
  public boolean exceedsDltExpectations() {
    Set<String> written = Column.index(written()).keySet();
    return has(Companion.ERROR)
        || expectations().stream()
            .anyMatch(
                each ->
                    each.implied()
                        || !written.containsAll(each.columns())
                        || (each.action() == Action.DROP && !checks().isEmpty()));
  }

  public Entity withConstraints(List<Constraint> others) {
    return new Entity(
        name,
        span,
        kind,
        layer,
        comment,
        notes,
        fields,
        others,
        keys,
        query,
        feeders,
        loading,
        storage,
        access,
        renamedFrom,
        hints,
        lineage);
  }

  public Entity with(Map<EntityName, List<Policy>> policies) {
    return new Entity(
        name,
        span,
        kind,
        layer,
        comment,
        notes,
        fields,
        constraints,
        keys,
        query,
        feeders,
        loading,
        storage,
        new Access(access.grants(), access.tags(), access.columnTags(), policies),
        renamedFrom,
        hints,
        lineage);
  }

  /** Whether the entity has a mask or a row filter. */
  public boolean isProtected() {
    return !access.policies().isEmpty();
  }

  /** Whether the entity is general, which means that it may hold no sensitive values. */
  public boolean isGeneral() {
    String own = storage.variables().values().get("confidentiality");
    return own != null
        ? own.equals("general")
        : layer.path() != null && Name.key(layer.path().value()).contains("{confidentiality}");
  }

  /**
   * The name of the view that shows the entity through its masks and row filter, on a target that
   * cannot enforce them.
   */
  public EntityName securedView() {
    return new EntityName(name.layer(), name.name() + Policy.SECURED);
  }

  /** The columns of the entity itself, or of one of its companions. */
  public List<Column> columnsOf(EntityName table) {
    return table.equals(name)
        ? columns()
        : columnsOf(Companion.bySuffix(table.name()).orElseThrow());
  }

  public boolean has(Companion companion) {
    return loading.companions().contains(companion);
  }

  /**
   * Whether the entity uses {@code QUARANTINE TO FLAG}. Its rows are then stored in its input
   * table, and the entity itself is a view of that table.
   */
  public boolean isFlagged() {
    return has(Companion.INPUT) && loading.quarantine() == QuarantineMode.FLAG;
  }

  /** The table that holds the entity's rows, and the marks that describe its load. */
  public EntityName mainTable() {
    return isFlagged() ? Companion.INPUT.of(name) : name;
  }

  /** The {@link #mainTable}, and then the companions that are tables. */
  public List<EntityName> tables() {
    return !kind.isTable()
        ? List.of()
        : Lists.concat(
            List.of(mainTable()),
            isFlagged()
                ? List.of()
                : loading.companions().stream().map(companion -> companion.of(name)).toList());
  }

  /** The query's columns, as it gives them. */
  public List<Column> given() {
    return query == null ? List.of() : query.columns();
  }

  /**
   * The query's columns, each with the name and type that it has in the table. A column that is not
   * stored stays as the query gives it.
   */
  public List<Column> converted() {
    Map<String, Column> stored = Column.index(columns());
    return given().stream()
        .map(column -> stored.getOrDefault(column.key(), column).bare())
        .toList();
  }

  /** The table's columns that the query gives, in the table's order. */
  public List<Column> written() {
    return Column.except(columns(), Column.except(columns(), given()));
  }

  /** The columns of a companion table. Empty if an error in the spec leaves them unknown. */
  public List<Column> columnsOf(Companion companion) {
    if (given().isEmpty() || fields.isEmpty()) {
      return List.of();
    }
    return switch (companion) {
      case ERROR -> Lists.concat(isFlagged() ? converted() : given(), ERROR_COLUMNS);
      case INPUT -> isFlagged() ? flaggedColumns() : given();
      case EVENTS -> Lists.plus(eventValues(), Merge.DELETES);
    };
  }

  /**
   * A column as a {@code QUARANTINE TO FLAG} table stores it. A quarantined row may lack any value,
   * so the column is nullable, and a generated value is computed only for good rows.
   */
  private static Column forFlagged(Column column) {
    Column lenient = column.asNullable().withType(column.type().withFields(Column::asNullable));
    return column.generation() instanceof Generation.Computed computed
        ? lenient.withGeneration(
            new Generation.Computed(
                "CASE WHEN " + FLAG.name() + " = 0 THEN " + computed.expression() + " END"))
        : lenient;
  }

  private List<Column> flaggedColumns() {
    return Stream.of(
            columns().stream().map(Entity::forFlagged).toList(),
            Column.except(given(), columns()),
            List.of(FLAG),
            ERROR_COLUMNS)
        .flatMap(List::stream)
        .toList();
  }

  /** The columns of an event: those that it writes to the table, and its sequence. */
  public List<Column> eventValues() {
    List<Column> written = written().stream().map(Column::bare).toList();
    return Lists.concat(written, Column.except(loading.mode().sequence(), written));
  }
}
