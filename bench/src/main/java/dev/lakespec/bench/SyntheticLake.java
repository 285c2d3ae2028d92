package dev.lakespec.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A generated lake that can be written as a Lakespec, dbt or Dataform project. It has five layers
 * of equal size: one of tables and four of queries. Every entity has 30 columns and a file of its
 * own.
 */
final class SyntheticLake {
  private static final int LAYERS = 5;
  private static final Map<String, String> TYPES =
      new TreeMap<>(
          Map.of("amount", "DOUBLE", "count", "BIGINT", "day", "DATE", "label", "STRING"));
  private static final Pattern INPUT = Pattern.compile("@(\\d)_(\\d+)");

  private final Random random = new Random(1);
  private final Map<String, String> columns = new LinkedHashMap<>();

  /** {@code query} names an input as {@code @layer_number}, and is empty for a table. */
  private record Entity(int layer, int number, String query) {
    String name() {
      return "e" + layer + "_" + number;
    }
  }

  private final List<Entity> entities = new ArrayList<>();

  private final int kinds;

  SyntheticLake(int size) {
    this(size, true);
  }

  SyntheticLake(int size, boolean withSubqueries) {
    kinds = withSubqueries ? 5 : 4;
    columns.put("id", "BIGINT");
    columns.put("seen", "TIMESTAMP");
    TYPES.forEach(
        (prefix, type) ->
            IntStream.range(0, 7).forEach(number -> columns.put(prefix + number, type)));
    int width = size / LAYERS;
    for (int layer = 0; layer < LAYERS; layer++) {
      for (int number = 0; number < width; number++) {
        String before = "@" + (layer - 1) + "_";
        entities.add(
            new Entity(
                layer,
                number,
                layer == 0
                    ? ""
                    : query(before + random.nextInt(width), before + random.nextInt(width))));
      }
    }
  }

  /**
   * A random query of one of five kinds. The fifth kind, which has a subquery, needs Spark's
   * analyzer; the other kinds are plain.
   */
  private String query(String input, String other) {
    String filter = "count0 > " + random.nextInt(1_000_000);
    return switch (random.nextInt(kinds)) {
      case 0 -> "SELECT " + items("t") + "\nFROM " + input + " t\nWHERE " + filter;
      case 1 ->
          "SELECT "
              + items("u")
              + "\nFROM "
              + input
              + " t\nJOIN "
              + other
              + " u ON u.id = t.id\nWHERE t."
              + filter;
      case 2 ->
          "WITH latest AS (\n  SELECT *, rank() OVER (PARTITION BY id ORDER BY seen DESC) AS age\n  FROM "
              + input
              + "\n  WHERE "
              + filter
              + "\n)\nSELECT "
              + items("t")
              + "\nFROM latest t\nWHERE age = 1";
      case 3 ->
          columns.keySet().stream()
              .skip(1)
              .map(
                  name ->
                      (name.matches("(amount|count).") ? "sum(" : "min(") + name + ") AS " + name)
              .collect(
                  joining(
                      ",\n  ",
                      "SELECT id,\n  ",
                      "\nFROM " + input + "\nWHERE " + filter + "\nGROUP BY id"));
      default ->
          "SELECT "
              + items("t")
              + "\nFROM "
              + input
              + " t\nWHERE "
              + filter
              + " AND id IN (SELECT id FROM "
              + other
              + ")";
    };
  }

  /** A select list of all the columns. About two in five of its items are computed. */
  private String items(String table) {
    List<String> items = new ArrayList<>();
    columns.forEach(
        (name, type) -> {
          int literal = random.nextInt(10_000);
          String value = table + "." + name;
          String computed =
              switch (type) {
                case "DOUBLE" -> "round(" + value + " * " + literal + ", 3)";
                case "BIGINT" -> "least(" + value + ", " + literal + ") + 1";
                case "DATE" -> "date_sub(" + value + ", " + literal % 100 + ")";
                case "STRING" ->
                    "CASE WHEN t.count1 < "
                        + literal
                        + " THEN upper("
                        + value
                        + ") ELSE 'other' END";
                default -> value;
              };
          items.add(random.nextInt(5) < 2 ? computed + " AS " + name : "t." + name);
        });
    return String.join(",\n  ", items);
  }

  void writeLakespec(Path folder) throws IOException {
    write(
        folder.resolve("layers.lake"),
        IntStream.range(0, LAYERS)
            .mapToObj(layer -> "LAYER s" + layer + " PATH 's" + layer + "/{entity}';")
            .collect(joining("\n")));
    String listed =
        columns.entrySet().stream()
            .map(column -> column.getKey() + " " + column.getValue())
            .collect(joining(", ", "(", ")"));
    for (Entity entity : entities) {
      write(
          folder.resolve("models/" + entity.name() + ".lake"),
          "ENTITY s"
              + entity.layer()
              + "."
              + entity.name()
              + " "
              + (entity.layer() == 0
                  ? listed
                  : "AS\n" + INPUT.matcher(entity.query()).replaceAll("s$1.e$1_$2"))
              + ";");
    }
  }

  void writeDbt(Path folder) throws IOException {
    write(
        folder.resolve("dbt_project.yml"),
        "name: lake\nprofile: lake\nmodels:\n  +materialized: table");
    StringBuilder sources = new StringBuilder("sources:\n  - name: s0\n    tables:");
    for (Entity entity : entities) {
      if (entity.layer() == 0) {
        sources.append("\n      - name: ").append(entity.name());
      } else {
        write(
            folder.resolve("models/" + entity.name() + ".sql"),
            INPUT
                .matcher(entity.query())
                .replaceAll(
                    entity.layer() == 1 ? "{{ source('s0', 'e$1_$2') }}" : "{{ ref('e$1_$2') }}"));
      }
    }
    write(folder.resolve("models/sources.yml"), sources.toString());
  }

  void writeDataform(Path folder) throws IOException {
    write(
        folder.resolve("workflow_settings.yaml"),
        "defaultProject: lake\ndefaultDataset: lake\ndefaultLocation: EU");
    for (Entity entity : entities) {
      write(
          folder.resolve("definitions/" + entity.name() + ".sqlx"),
          "config { type: '"
              + (entity.layer() == 0 ? "declaration" : "table")
              + "' }\n"
              + INPUT.matcher(entity.query()).replaceAll("\\${ref('e$1_$2')}"));
    }
  }

  /** Changes the filter of one query in the middle layer. No entity's columns change. */
  static void editOneQuery(Path folder, String extension) throws IOException {
    Path file = folder.resolve("models/e2_0." + extension);
    Files.writeString(file, Files.readString(file).replace("count0 > ", "count0 >= "));
  }

  static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text + "\n");
  }
}
