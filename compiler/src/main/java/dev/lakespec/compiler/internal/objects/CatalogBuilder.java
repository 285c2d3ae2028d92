package dev.lakespec.compiler.internal.objects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.sql.Conditions;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Hints;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Remarks;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the schemas, tables and views that a model needs in one environment. */
public final class CatalogBuilder {
  /**
   * Databricks refreshes a materialized view incrementally only if its sources have these
   * properties.
   */
  private static final List<String> FOR_INCREMENTAL_REFRESH =
      List.of("delta.enableRowTracking", "delta.enableDeletionVectors");

  private final Placement placement;
  private final @Nullable String lake;

  public CatalogBuilder(Placement placement) {
    this.placement = placement;
    this.lake = placement.model().lake();
  }

  /** The wanted catalog, without the tables and views that a DLT pipeline owns. */
  public Catalog catalog() {
    List<Entity> own =
        placement.model().entities().values().stream()
            .filter(entity -> !placement.environment().isInPipeline(entity))
            .toList();
    return new Catalog(
        layers().stream().map(this::schema).toList(),
        own.stream().flatMap(entity -> tables(entity).stream()).toList(),
        own.stream().flatMap(entity -> views(entity).stream()).toList(),
        GovernanceBuilder.of(placement, layers()));
  }

  /** The layers that hold a table or a view. */
  public List<Layer> layers() {
    return placement.model().entities().values().stream()
        .filter(entity -> entity.kind() != EntityKind.SINK)
        .map(Entity::layer)
        .filter(layer -> !layer.files())
        .distinct()
        .toList();
  }

  public Schema schema(Layer layer) {
    Map<String, String> marks = Marks.of(lake);
    marks.put(Marks.ENVIRONMENT, placement.environment().label());
    return new Schema(placement.schemaOf(layer.name()), layer.comment(), marks);
  }

  /** The table that holds the entity's rows, and then its companions. */
  public List<Table> tables(Entity entity) {
    if (!entity.kind().isTable()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of(table(entity)),
            entity.loading().companions().stream()
                .filter(any -> !entity.isFlagged())
                .map(companion -> table(entity, companion)))
        .toList();
  }

  private Table table(Entity entity) {
    Map<String, String> properties = withChangeFeed(appliedProperties(entity), entity.mainTable());
    if (entity.columns().stream()
        .anyMatch(column -> column.generation() instanceof Generation.Default)) {
      properties.put(DeltaProperty.FEATURE_PREFIX + "allowColumnDefaults", "supported");
    }
    Map<String, List<String>> columnNotes = new HashMap<>();
    entity.fields().forEach(field -> columnNotes.put(field.column().key(), field.notes()));
    Map<String, String> checks = new LinkedHashMap<>();
    Map<String, List<String>> checkNotes = new HashMap<>();
    for (Constraint check : entity.checks()) {
      checks.put(
          Name.key(check.name()),
          entity.isFlagged() ? unlessFlagged(check.condition()) : check.condition());
      checkNotes.put(Name.key(check.name()), check.notes());
    }
    for (Column column : entity.columns()) {
      Conditions.hasRequiredValues(
              column, column.nullable() ? null : Quote.name(column.name()), true)
          .filter(any -> entity.isFlagged())
          .ifPresent(
              condition ->
                  checks.merge(
                      column.key() + "_not_null",
                      unlessFlagged(condition),
                      (own, implied) -> "(" + own + ") AND (" + implied + ")"));
    }
    List<Column> columns =
        entity.isFlagged() ? entity.columnsOf(Companion.INPUT) : entity.columns();
    List<List<String>> zorder =
        entity.storage().zorderBy().stream()
            .map(path -> spelledAsIn(columns, path.texts()))
            .toList();
    if (!zorder.isEmpty() && placement.environment().isInPipeline(entity)) {
      properties.put("pipelines.autoOptimize.zOrderCols", Ddl.paths(zorder));
    }
    Statistics.exclude(
        placement.model().personalColumns(entity), columns, entity.storage(), properties);
    EntityName earlier = entity.renamedFrom();
    return new Table(
        placement.nameOf(entity.mainTable()),
        columns,
        entity.storage().partitionedBy().stream()
            .map(name -> Column.find(columns, name.text()).orElseThrow().name())
            .toList(),
        placement.clustersAutomatically(entity)
            ? Table.AUTO
            : entity.storage().clusterBy().stream()
                .map(path -> spelledAsIn(columns, path.texts()))
                .toList(),
        placement.locationOf(entity.mainTable()),
        entity.comment(),
        withMarks(properties, entity, ownMarks(entity, zorder)),
        checks,
        new Remarks(entity.notes(), columnNotes, checkNotes, sensitiveIn(entity)),
        new Hints(
            earlier == null
                ? null
                : placement.nameOf(entity.isFlagged() ? Companion.INPUT.of(earlier) : earlier),
            CompanionHints.withHistory(entity),
            entity.feeders().stream()
                .filter(feeder -> feeder.renamedFrom() != null)
                .collect(toMap(Feeder::name, Feeder::renamedFrom))),
        true);
  }

  /** The entity's properties, without those that this environment's engine does not know. */
  private Map<String, String> appliedProperties(Entity entity) {
    Map<String, String> properties = entity.storage().propertyValues();
    if (!placement.environment().can(Capability.DATABRICKS_DELTA)) {
      properties
          .entrySet()
          .removeIf(each -> DeltaProperty.needsDatabricks(each.getKey(), each.getValue()));
    }
    return properties;
  }

  private Set<String> sensitiveIn(Entity entity) {
    return Set.copyOf(placement.model().sensitivity().of(entity.lineage()));
  }

  /**
   * Exempts the quarantined rows of a {@code QUARANTINE TO FLAG} table from a constraint that Delta
   * enforces.
   */
  private static String unlessFlagged(String condition) {
    return Entity.FLAG.name() + " = 1 OR (" + condition + ")";
  }

  private Map<String, String> withChangeFeed(Map<String, String> properties, EntityName table) {
    if (placement.feedsChanges(table)) {
      properties.put(DeltaProperty.CHANGE_FEED, "true");
    }
    if (placement.feedsIncrementalViews(table)) {
      FOR_INCREMENTAL_REFRESH.forEach(key -> properties.putIfAbsent(key, "true"));
    }
    return properties;
  }

  static List<String> spelledAsIn(List<Column> columns, List<String> path) {
    List<String> spelled = new ArrayList<>();
    List<Column> level = columns;
    for (String part : path) {
      Column column = Column.find(level, part).orElseThrow();
      spelled.add(column.name());
      level = column.type() instanceof SqlType.StructOf struct ? struct.fields() : List.of();
    }
    return spelled;
  }

  /**
   * A companion table. It has the layer's properties, and of the entity's own properties only the
   * column mapping, which its column names may need.
   */
  private Table table(Entity entity, Companion companion) {
    Map<String, String> own = appliedProperties(entity);
    Map<String, String> properties = new TreeMap<>();
    entity.layer().properties().stream()
        .map(each -> DeltaProperty.canonical(each.key().value()))
        .filter(own::containsKey)
        .forEach(key -> properties.put(key, own.get(key)));
    properties.remove(DeltaProperty.STATISTICS_COLUMNS);
    if (DeltaProperty.mapsColumns(own)) {
      properties.put(DeltaProperty.COLUMN_MAPPING, own.get(DeltaProperty.COLUMN_MAPPING));
    }
    Statistics.exclude(
        placement.model().personalColumns(entity), entity.columnsOf(companion), null, properties);
    EntityName name = companion.of(entity.name());
    return new Table(
        placement.nameOf(name),
        entity.columnsOf(companion),
        List.of(),
        List.of(),
        placement.locationOf(name),
        comment(entity, companion),
        withMarks(withChangeFeed(properties, name), entity, Map.of()),
        Map.of(),
        new Remarks(List.of(), Map.of(), Map.of(), sensitiveIn(entity)),
        new Hints(
            entity.renamedFrom() == null
                ? null
                : placement.nameOf(companion.of(entity.renamedFrom())),
            CompanionHints.of(entity, companion),
            Map.of()),
        true);
  }

  private static String comment(Entity entity, Companion companion) {
    return switch (companion) {
          case ERROR -> "Rows quarantined from ";
          case INPUT -> "Every row on its way to ";
          case EVENTS -> "The events that decide the rows of ";
        }
        + entity.name();
  }

  /** The marks that only an entity's main table has, and its companion tables do not. */
  private Map<String, String> ownMarks(Entity entity, List<List<String>> zorder) {
    Map<String, String> marks = new HashMap<>();
    if (!zorder.isEmpty()) {
      marks.put(Marks.ZORDER, Ddl.paths(zorder));
    }
    if (entity.kind() == EntityKind.STREAMED && !placement.environment().isInPipeline(entity)) {
      marks.putAll(StreamStates.marksOf(entity, placement, Feeder::name, List.of()));
      marks.put(Marks.CHECKPOINT, Location.written(placement.checkpointOf(entity.name())));
    }
    return marks;
  }

  private Map<String, String> withMarks(
      Map<String, String> properties, Entity entity, Map<String, String> more) {
    if (placement.environment().isInPipeline(entity)) {
      return properties;
    }
    Map<String, String> marks = Marks.of(lake);
    if (!properties.isEmpty()) {
      marks.put(Marks.PROPERTIES, Marks.join(properties.keySet()));
    }
    if (entity.kind().isLoaded()) {
      marks.put(
          Marks.LOAD, entity.kind() == EntityKind.RECOMPUTED ? Marks.RECOMPUTED : Marks.STREAMED);
    }
    marks.putAll(more);
    Map<String, String> all = new LinkedHashMap<>(properties);
    all.putAll(marks);
    return all;
  }

  /** The views of an entity, each after the views that it reads. */
  public List<View> views(Entity entity) {
    return entity.isProtected() && !placement.environment().can(Capability.GOVERNANCE)
        ? Lists.plus(ownViews(entity), ProtectionBuilder.securedView(entity, placement))
        : ownViews(entity);
  }

  /**
   * The entity itself if it is a view. For a {@code QUARANTINE TO FLAG} entity, the two views of
   * its good and its quarantined rows.
   */
  private List<View> ownViews(Entity entity) {
    if (entity.isFlagged()) {
      return List.of(
          flagView(entity, entity.name(), entity.columns(), 0, entity.comment()),
          flagView(
              entity,
              Companion.ERROR.of(entity.name()),
              entity.columnsOf(Companion.ERROR),
              1,
              comment(entity, Companion.ERROR)));
    }
    return entity.kind() == EntityKind.VIEW ? List.of(view(entity)) : List.of();
  }

  private View flagView(
      Entity entity, EntityName name, List<Column> columns, int flag, @Nullable String comment) {
    String query =
        SqlFormat.clause("SELECT", Column.quotedNames(columns))
            + "\nFROM "
            + placement.nameOf(entity.mainTable()).sql()
            + "\nWHERE "
            + Entity.FLAG.name()
            + " = "
            + flag;
    return new View(
        placement.nameOf(name),
        columns.stream().map(Column::bare).toList(),
        false,
        query,
        comment,
        Marks.of(lake),
        List.of());
  }

  private View view(Entity entity) {
    Query query = requireNonNull(entity.query());
    Map<String, String> marks = Marks.of(lake);
    List<String> commented =
        entity.columns().stream()
            .filter(column -> column.comment() != null)
            .map(Column::name)
            .toList();
    if (!commented.isEmpty()) {
      marks.put(Marks.COMMENTED, Marks.join(commented));
    }
    String sql = FileViews.bind(query, placement).sql();
    return new View(
        placement.nameOf(entity.name()),
        entity.columns(),
        !entity.columns().equals(query.columns()),
        sql,
        entity.comment(),
        marks,
        entity.notes());
  }
}
