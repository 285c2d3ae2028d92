package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Hints;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.Remarks;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.ColumnHints;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
        own.stream().filter(entity -> entity.kind() == Entity.Kind.VIEW).map(this::view).toList());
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

  /** The entity's table and then its error table, as far as it has them. */
  public List<Table> tables(Entity entity) {
    if (!entity.kind().isTable()) {
      return List.of();
    }
    return entity.quarantines()
        ? List.of(table(entity), errorTable(entity))
        : List.of(table(entity));
  }

  private Table table(Entity entity) {
    Map<String, String> properties = entity.storage().propertyValues();
    if (entity.columns().stream()
        .anyMatch(column -> column.generation() instanceof Generation.Default)) {
      properties.put(DeltaProperty.FEATURE_PREFIX + "allowColumnDefaults", "supported");
    }
    Map<String, List<String>> columnNotes = new HashMap<>();
    entity.fields().forEach(field -> columnNotes.put(field.column().key(), field.notes()));
    Map<String, String> checks = new LinkedHashMap<>();
    Map<String, List<String>> checkNotes = new HashMap<>();
    for (Constraint check : entity.checks()) {
      checks.put(Name.key(check.name()), check.condition());
      checkNotes.put(Name.key(check.name()), check.notes());
    }
    List<Column> columns = entity.columns();
    List<List<String>> zorder =
        entity.storage().zorderBy().stream()
            .map(path -> spelledAsIn(columns, path.texts()))
            .toList();
    if (!zorder.isEmpty() && Placement.isInPipeline(entity, placement.environment())) {
      properties.put("pipelines.autoOptimize.zOrderCols", Ddl.paths(zorder));
    }
    return new Table(
        placement.nameOf(entity.name()),
        columns,
        entity.storage().partitionedBy().stream()
            .map(name -> Column.find(columns, name.text()).orElseThrow().name())
            .toList(),
        entity.storage().clusterBy().stream()
            .map(path -> spelledAsIn(columns, path.texts()))
            .toList(),
        placement.locationOf(entity.name()),
        entity.comment(),
        marked(properties, entity, ownMarks(entity, zorder)),
        checks,
        new Remarks(entity.notes(), columnNotes, checkNotes),
        new Hints(
            entity.renamedFrom() == null ? null : placement.nameOf(entity.renamedFrom()),
            entity.hints()),
        true);
  }

  private static List<String> spelledAsIn(List<Column> columns, List<String> path) {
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
  private Table errorTable(Entity entity) {
    Map<String, String> own = entity.storage().propertyValues();
    Map<String, String> properties = new TreeMap<>();
    entity.layer().properties().stream()
        .map(each -> DeltaProperty.canonical(each.key().value()))
        .forEach(key -> properties.put(key, own.get(key)));
    properties.remove(DeltaProperty.STATISTICS_COLUMNS);
    if (DeltaProperty.mapsColumns(own)) {
      properties.put(DeltaProperty.COLUMN_MAPPING, own.get(DeltaProperty.COLUMN_MAPPING));
    }
    EntityName name = entity.name().errorTable();
    return new Table(
        placement.nameOf(name),
        entity.errorColumns(),
        List.of(),
        List.of(),
        placement.locationOf(name),
        "Rows quarantined from " + entity.name(),
        marked(properties, entity, Map.of()),
        Map.of(),
        Remarks.NONE,
        new Hints(
            entity.renamedFrom() == null
                ? null
                : placement.nameOf(entity.renamedFrom().errorTable()),
            new ColumnHints(entity.hints().renames(), conversions(entity))),
        true);
  }

  /**
   * The backfills that convert a column from its own earlier value, which the error table has too.
   */
  private static Map<String, ColumnHints.Backfill> conversions(Entity entity) {
    Map<String, ColumnHints.Backfill> conversions = new HashMap<>(entity.hints().backfills());
    conversions.values().removeIf(backfill -> backfill.from() == null);
    return conversions;
  }

  /** The marks that an entity's table has, and its error table has not. */
  private Map<String, String> ownMarks(Entity entity, List<List<String>> zorder) {
    Map<String, String> marks = new HashMap<>();
    if (!zorder.isEmpty()) {
      marks.put(Marks.ZORDER, Ddl.paths(zorder));
    }
    if (entity.kind() == Entity.Kind.STREAMED
        && !Placement.isInPipeline(entity, placement.environment())) {
      Query query = requireNonNull(entity.query());
      marks.put(
          Marks.STREAMS,
          Marks.join(
              entity.reads().stream().filter(TableRead::stream).map(this::streamSource).toList()));
      marks.put(
          Marks.QUERY,
          (query.keepsState() ? Marks.STATEFUL : "")
              + Marks.digest(NormalSql.of(query.withoutStreamNames())));
      marks.put(Marks.CHECKPOINT, Location.written(placement.checkpointOf(entity.name())));
    }
    return marks;
  }

  /** A checkpoint knows a file set by its folder, so that is what must stay the same. */
  private String streamSource(TableRead read) {
    if (read.relation() instanceof Relation.Own own) {
      return placement.fileSet(read).isPresent()
          ? Location.written(requireNonNull(placement.locationOf(own.table())))
          : placement.nameOf(own.table()).toString();
    }
    return placement.sqlOf(read.relation()).replace(Quote.PROJECT_FOLDER + "/", "");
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

  public View view(Entity entity) {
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
