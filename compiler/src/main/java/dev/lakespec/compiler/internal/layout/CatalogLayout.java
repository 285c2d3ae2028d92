package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Hints;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.Remarks;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas, tables and views that a model asks of an environment. */
public final class CatalogLayout {
  private final Placement placement;
  private final @Nullable String lake;

  public CatalogLayout(Placement placement) {
    this.placement = placement;
    this.lake = placement.model().lake();
  }

  /** Without what a DLT pipeline owns. */
  public Catalog catalog() {
    List<Entity> own =
        placement.model().entities().values().stream()
            .filter(entity -> !Placement.isInPipeline(entity, placement.environment()))
            .toList();
    return new Catalog(
        layers().stream().map(this::schema).toList(),
        own.stream().flatMap(entity -> tables(entity).stream()).toList(),
        own.stream().flatMap(entity -> views(entity).stream()).toList(),
        GovernanceLayout.of(placement, layers()));
  }

  /**
   * What a DLT pipeline owns, with the marks that say how it is loaded. They are for comparing, and
   * never stored.
   */
  public Catalog pipeline() {
    List<Table> tables = new ArrayList<>();
    List<View> views = new ArrayList<>();
    for (Entity entity : placement.model().entities().values()) {
      if (Placement.isInPipeline(entity, placement.environment())) {
        views.addAll(views(entity));
        Map<String, String> marks = Marks.of(lake);
        marks.put(
            Marks.LOAD, entity.kind() == Entity.Kind.STREAMED ? Marks.STREAMED : Marks.RECOMPUTED);
        if (entity.kind() == Entity.Kind.STREAMED) {
          marks.putAll(LoadMarks.of(entity, placement));
          if (entity.exceedsDltExpectations()) {
            marks.merge(
                Marks.STREAMS,
                "through a table of checked rows",
                (sources, through) -> sources + "," + through);
          }
        }
        tables(entity).stream()
            .filter(
                table ->
                    !(entity.has(Companion.EVENTS)
                        && table
                            .name()
                            .equals(placement.nameOf(Companion.EVENTS.of(entity.name())))))
            .forEach(table -> tables.add(table.with(marks, List.of(Marks.CHECKPOINT))));
      }
    }
    return new Catalog(List.of(), tables, views, Map.of());
  }

  /** The layers that hold a table or a view. */
  public List<Layer> layers() {
    return placement.model().entities().values().stream()
        .map(Entity::layer)
        .filter(layer -> !layer.files())
        .distinct()
        .toList();
  }

  public Schema schema(Layer layer) {
    Map<String, String> marks = Marks.of(lake);
    marks.put(Marks.ENVIRONMENT, placement.environment().name());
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
    Map<String, String> properties = withFeed(appliedProperties(entity), entity.mainTable());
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
      List<String> required =
          Lists.concat(
              column.nullable() ? List.of() : List.of(Quote.name(column.name())),
              column.requiredFields());
      if (entity.isFlagged() && !required.isEmpty()) {
        checks.merge(
            column.key() + "_not_null",
            unlessFlagged(
                required.stream().map(each -> each + " IS NOT NULL").collect(joining(" AND "))),
            (own, implied) -> "(" + own + ") AND (" + implied + ")");
      }
    }
    List<Column> columns =
        entity.isFlagged() ? entity.columnsOf(Companion.INPUT) : entity.columns();
    List<List<String>> zorder =
        entity.storage().zorderBy().stream()
            .map(path -> spelledAsIn(columns, path.texts()))
            .toList();
    if (!zorder.isEmpty() && Placement.isInPipeline(entity, placement.environment())) {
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
        entity.storage().clusterBy().stream()
            .map(path -> spelledAsIn(columns, path.texts()))
            .toList(),
        placement.locationOf(entity.mainTable()),
        entity.comment(),
        marked(properties, entity, ownMarks(entity, zorder)),
        checks,
        new Remarks(entity.notes(), columnNotes, checkNotes, sensitiveIn(entity)),
        new Hints(
            earlier == null
                ? null
                : placement.nameOf(entity.isFlagged() ? Companion.INPUT.of(earlier) : earlier),
            CompanionHints.withHistory(entity)),
        true);
  }

  /** The entity's properties, without those that this environment's engine does not know. */
  private Map<String, String> appliedProperties(Entity entity) {
    Map<String, String> properties = entity.storage().propertyValues();
    if (!placement.environment().isOnDatabricks()) {
      properties
          .entrySet()
          .removeIf(each -> DeltaProperty.needsDatabricks(each.getKey(), each.getValue()));
    }
    return properties;
  }

  private Set<String> sensitiveIn(Entity entity) {
    return Set.copyOf(placement.model().sensitivity().of(entity.lineage()));
  }

  /** What Delta enforces holds for the good rows alone. */
  private static String unlessFlagged(String condition) {
    return Entity.FLAG.name() + " = 1 OR (" + condition + ")";
  }

  private Map<String, String> withFeed(Map<String, String> properties, EntityName table) {
    if (placement.feedsChanges(table)) {
      properties.put(DeltaProperty.CHANGE_FEED, "true");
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

  /** It has the layer's properties, and of the entity's only what its columns need. */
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
        marked(withFeed(properties, name), entity, Map.of()),
        Map.of(),
        new Remarks(List.of(), Map.of(), Map.of(), sensitiveIn(entity)),
        new Hints(
            entity.renamedFrom() == null
                ? null
                : placement.nameOf(companion.of(entity.renamedFrom())),
            CompanionHints.of(entity, companion)),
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

  /** The marks that an entity's table has, and its companions have not. */
  private Map<String, String> ownMarks(Entity entity, List<List<String>> zorder) {
    Map<String, String> marks = new HashMap<>();
    if (!zorder.isEmpty()) {
      marks.put(Marks.ZORDER, Ddl.paths(zorder));
    }
    if (entity.kind() == Entity.Kind.STREAMED
        && !Placement.isInPipeline(entity, placement.environment())) {
      marks.putAll(LoadMarks.of(entity, placement));
    }
    return marks;
  }

  private Map<String, String> marked(
      Map<String, String> properties, Entity entity, Map<String, String> more) {
    if (Placement.isInPipeline(entity, placement.environment())) {
      return properties;
    }
    Map<String, String> marks = Marks.of(lake);
    if (!properties.isEmpty()) {
      marks.put(Marks.PROPERTIES, Marks.join(properties.keySet()));
    }
    if (entity.kind().isLoaded()) {
      marks.put(
          Marks.LOAD, entity.kind() == Entity.Kind.RECOMPUTED ? Marks.RECOMPUTED : Marks.STREAMED);
    }
    marks.putAll(more);
    Map<String, String> all = new LinkedHashMap<>(properties);
    all.putAll(marks);
    return all;
  }

  /** Each after those that it reads. */
  public List<View> views(Entity entity) {
    return entity.isProtected() && !placement.environment().isOnDatabricks()
        ? Lists.plus(ownViews(entity), ProtectionLayout.securedView(entity, placement))
        : ownViews(entity);
  }

  /** A view, or the two through which a flagged entity's rows are read. */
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
    return entity.kind() == Entity.Kind.VIEW ? List.of(view(entity)) : List.of();
  }

  private View flagView(
      Entity entity, EntityName name, List<Column> columns, int flag, @Nullable String comment) {
    String query =
        Layout.clause("SELECT", Column.quotedNames(columns))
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
    String sql =
        placement.sqlOf(
            query,
            false,
            (files, read) -> {
              throw new IllegalStateException("a view reads the file set " + files.name());
            },
            List.of());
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
