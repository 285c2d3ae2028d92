package dev.lakespec.runtime.internal.engine.jdbc;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.types.Column;
import dev.lakespec.runtime.internal.catalog.Metastore;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaMetadata;
import dev.lakespec.runtime.internal.engine.spark.delta.StoredColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a lake's objects through SQL alone. */
record SqlMetastore(
    JdbcStatements sql, @Nullable String catalog, @Nullable Function<String, Table> tableParser)
    implements Metastore {
  private static final Pattern PROPERTY =
      Pattern.compile("\\((lakespec\\.[\\w.]+),(.*?)\\)(?=, \\([\\w.]+,|\\)$)", Pattern.DOTALL);

  @Override
  public List<String> schemas() {
    return column("SHOW SCHEMAS" + (catalog == null ? "" : " IN " + Quote.name(catalog)), 0)
        .stream()
        .map(Quote::nameValue)
        .toList();
  }

  private List<String> column(String statement, int at) {
    return sql.execute(statement).values().stream().map(row -> row.get(at).asText()).toList();
  }

  private Map<String, String> pairs(String statement) {
    return sql.execute(statement).pairs();
  }

  /** Implements {@link dev.lakespec.runtime.engine.Loader#propertiesOf}. */
  Map<String, String> propertiesOf(ObjectName table) {
    return schemas().contains(table.parent().last())
            && stored("TABLES", table.parent()).contains(table.last())
        ? pairs("SHOW TBLPROPERTIES " + table.sql())
        : Map.of();
  }

  @Override
  public Schema schema(ObjectName name) {
    Map<String, String> described = pairs("DESCRIBE SCHEMA EXTENDED " + name.sql());
    return new Schema(
        name,
        described.get("Comment"),
        PROPERTY
            .matcher(described.getOrDefault("Properties", ""))
            .results()
            .collect(
                toMap(found -> found.group(1), found -> found.group(2), (first, second) -> first)));
  }

  @Override
  public List<Entry> entries(ObjectName schema) {
    Set<String> views = Set.copyOf(stored("VIEWS", schema));
    return Stream.concat(stored("TABLES", schema).stream(), views.stream())
        .distinct()
        .map(schema::child)
        .map(
            name ->
                views.contains(name.last())
                    ? new Entry(name, null, () -> view(name))
                    : new Entry(name, () -> table(name), null))
        .toList();
  }

  /** Returns the names of a schema's tables or views, without the session's temporary views. */
  private List<String> stored(String kind, ObjectName schema) {
    return sql.execute("SHOW " + kind + " IN " + schema.sql()).values().stream()
        .filter(row -> !row.get(2).asBoolean())
        .map(row -> row.get(1).asText())
        .toList();
  }

  private Table table(ObjectName name) {
    Map<String, String> described = pairs("DESCRIBE TABLE EXTENDED " + name.sql());
    String type = described.getOrDefault("Type", "");
    if (!"delta".equalsIgnoreCase(described.get("Provider")) || !type.matches("MANAGED|EXTERNAL")) {
      throw Metastore.notDelta();
    }
    return definition(name, name.sql(), type.equals("MANAGED") ? null : described.get("Location"));
  }

  @Override
  public Optional<Table> tableAt(String location, ObjectName name) {
    String source = "delta." + Quote.name(location);
    try {
      if (!"delta".equals(detail(source).path("format").asText())) {
        return Optional.empty();
      }
    } catch (LakeFailure none) {
      // Assume that the folder has no table. If it has one after all, Delta refuses the CREATE
      // unless the definitions match.
      return Optional.empty();
    }
    return Optional.of(definition(name, source, location));
  }

  /** Returns the single row of {@code DESCRIBE DETAIL}, as an object keyed by column name. */
  JsonNode detail(String source) {
    Rows detail = sql.execute("DESCRIBE DETAIL " + source);
    ObjectNode row = Json.object();
    IntStream.range(0, detail.columns().size())
        .forEach(at -> row.set(detail.columns().get(at), detail.values().get(0).get(at)));
    return row;
  }

  private Table definition(ObjectName name, String source, @Nullable String location) {
    return tableParser != null
        ? tableParser.apply(column("SHOW CREATE TABLE " + source, 0).get(0)).at(name, location)
        : fromLog(detail(source)).table(name, location);
  }

  /**
   * Reads a table's definition by querying its Delta log, because no statement of open-source Delta
   * shows generated columns.
   */
  private DeltaMetadata fromLog(JsonNode detail) {
    String log = Location.asGlob(detail.path("location").asText()) + "/_delta_log/";
    String newest = " ORDER BY _metadata.file_name DESC LIMIT 1";
    JsonNode metadata =
        column(
                "SELECT get_json_object(value, '$.metaData') FROM text."
                    + Quote.name(log + "?".repeat(20) + ".json")
                    + " WHERE value LIKE '{\"metaData\"%'"
                    + newest,
                0)
            .stream()
            .findFirst()
            .or(
                () ->
                    column(
                            "SELECT to_json(metaData) FROM parquet."
                                + Quote.name(log + "*.checkpoint*.parquet")
                                + " WHERE metaData IS NOT NULL"
                                + newest,
                            0)
                        .stream()
                        .findFirst())
            .flatMap(Json::read)
            .orElseThrow(
                () ->
                    new LakeFailure(
                        "its Delta log has no definition", "restore the log from a backup"));
    Map<String, String> properties = new TreeMap<>();
    metadata
        .path("configuration")
        .properties()
        .forEach(each -> properties.put(each.getKey(), each.getValue().asText()));
    properties.put(DeltaProperty.READER_VERSION, detail.path("minReaderVersion").asText());
    properties.put(DeltaProperty.WRITER_VERSION, detail.path("minWriterVersion").asText());
    texts(detail.path("tableFeatures"))
        .forEach(feature -> properties.put(DeltaProperty.FEATURE_PREFIX + feature, "supported"));
    return new DeltaMetadata(
        metadata.path("schemaString").asText(),
        texts(metadata.path("partitionColumns")),
        texts(detail.path("clusteringColumns")).stream()
            .map(
                path ->
                    SqlScanner.tokens(path).code().stream()
                        .filter(Token::isName)
                        .map(part -> Quote.nameValue(part.text()))
                        .toList())
            .toList(),
        metadata.path("description").asText(""),
        properties);
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private View view(ObjectName name) {
    JsonNode described =
        Json.read(column("DESCRIBE EXTENDED " + name.sql() + " AS JSON", 0).get(0))
            .orElseGet(Json::object);
    Map<String, String> comments = new HashMap<>();
    described
        .path("columns")
        .forEach(
            column ->
                comments.put(column.path("name").asText(), column.path("comment").asText("")));
    List<String> names =
        described
            .path("columns")
            .valueStream()
            .map(column -> column.path("name").asText())
            .toList();
    // Get the types from typeof, because DESCRIBE truncates a struct with many fields.
    List<JsonNode> types =
        sql.execute(
                SqlFormat.clause(
                        "SELECT",
                        names.stream()
                            .map(column -> "typeof(first(" + Quote.name(column) + "))")
                            .toList())
                    + " FROM (SELECT * FROM "
                    + name.sql()
                    + " LIMIT 0)")
            .values()
            .get(0);
    Map<String, String> properties = new HashMap<>();
    described
        .path("table_properties")
        .properties()
        .forEach(each -> properties.put(each.getKey(), each.getValue().asText()));
    return new View(
        name,
        IntStream.range(0, names.size())
            .mapToObj(
                at ->
                    Column.of(names.get(at), StoredColumns.typeOf(types.get(at).asText()))
                        .withComment(comments.get(names.get(at))))
            .toList(),
        true,
        described.path("view_text").asText(),
        described.hasNonNull("comment") ? described.path("comment").asText() : null,
        properties,
        List.of());
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return Location.folder(Location.bound(one, projectFolder()))
        .equals(Location.folder(Location.bound(other, projectFolder())));
  }

  @Override
  public String projectFolder() {
    return sql.projectFolder();
  }
}
