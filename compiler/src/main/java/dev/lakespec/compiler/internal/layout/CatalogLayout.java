package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.Remarks;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.text.Name;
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
        marked(properties, entity),
        checks,
        new Remarks(entity.notes(), columnNotes, checkNotes));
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
        marked(properties, entity),
        Map.of(),
        Remarks.NONE);
  }

  private Map<String, String> marked(Map<String, String> properties, Entity entity) {
    if (Placement.isInPipeline(entity, placement.environment())) {
      return properties;
    }
    Map<String, String> marks = Marks.of(lake);
    if (!properties.isEmpty()) {
      marks.put(Marks.PROPERTIES, Marks.join(properties.keySet()));
    }
    if (entity.kind() == Entity.Kind.RECOMPUTED) {
      marks.put(Marks.LOAD, Marks.RECOMPUTED);
    } else if (entity.kind() == Entity.Kind.STREAMED) {
      marks.put(
          Marks.LOAD,
          Marks.STREAMED
              + Marks.join(
                  entity.reads().stream()
                      .filter(TableRead::stream)
                      .map(read -> read.relation().toString())
                      .toList()));
    }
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
