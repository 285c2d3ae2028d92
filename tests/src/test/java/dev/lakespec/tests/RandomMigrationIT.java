package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.spark.sql.Row;

/** Pairs of random specs, against a plain model of the rows. */
@Slow("plays many random cases on Spark")
class RandomMigrationIT {
  private static final List<String> TYPES = List.of("INT", "BIGINT", "DECIMAL(20,0)", "STRING");

  /** A column whose value in row {@code n} is {@code base + n}, or NULL if it has no base. */
  private record Field(
      String name, String type, boolean required, boolean nested, String hint, Integer base) {
    String sql() {
      return name
          + " "
          + (nested ? "ARRAY<STRUCT<v: " + type + ">>" : type)
          + (required ? " NOT NULL" : "")
          + hint;
    }

    String read() {
      return nested ? name + "[0].v" : name;
    }

    String value(int row) {
      String value = "CAST(" + (base + row) + " AS " + type + ")";
      return nested ? "array(named_struct('v', " + value + "))" : value;
    }
  }

  @Property(
      seed = "3",
      tries = 8,
      shrinking = ShrinkingMode.OFF,
      edgeCases = net.jqwik.api.EdgeCasesMode.NONE)
  void aMigratedTableEqualsAFreshOneWithTheModelsRows(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<Field> before =
        IntStream.range(0, 4)
            .mapToObj(
                at ->
                    new Field(
                        "c" + at,
                        pick(random, TYPES),
                        random.nextBoolean(),
                        at == 3,
                        "",
                        10 * (at + 1)))
            .toList();
    boolean gentle = random.nextBoolean();
    List<Field> after = new ArrayList<>();
    for (Field field : before) {
      boolean renamed = random.nextInt(3) == 0;
      if (after.size() < 2 || random.nextInt(3) > 0) {
        after.add(
            new Field(
                renamed ? "new_" + field.name() : field.name(),
                gentle || random.nextBoolean() ? field.type() : pick(random, TYPES),
                random.nextBoolean() && (field.required() || !gentle),
                field.nested(),
                renamed ? " RENAMED FROM " + field.name() : "",
                field.base()));
      }
    }
    after.add(
        gentle
            ? new Field("added", "INT", false, false, "", null)
            : new Field("added", "INT", true, false, " BACKFILL (int(c0) + 90)", 100));
    String mapping = gentle || random.nextBoolean() ? "delta.columnMapping.mode = 'name', " : "";
    String first = definition(before, random, gentle, mapping);
    String second = definition(after, random, gentle, mapping);

    TestProject project =
        SharedSpark.project(Files.createTempDirectory(Path.of("target"), "random"));
    project
        .write(".before/a.lake", "LAYER r; ENTITY r.t " + first)
        .spec("LAYER r; ENTITY r.t " + first)
        .run("apply")
        .ok();
    project.sql(
        "INSERT INTO r.t BY NAME "
            + Stream.of(1, 2)
                .map(
                    row ->
                        before.stream()
                            .map(field -> field.value(row) + " AS " + field.name())
                            .collect(joining(", ", "SELECT ", "")))
                .collect(joining(" UNION ALL ")));

    project.spec("LAYER r; ENTITY r.t " + second + "; ENTITY r.fresh " + second);
    assertThat(project.run("plan", "--format=json").ok().json().findValuesAsText("action"))
        .as(first + " → " + second)
        .isEqualTo(
            project
                .run(
                    "plan", "--format=json", "--from", project.folder.resolve(".before").toString())
                .ok()
                .json()
                .findValuesAsText("action"));
    project.run("apply", MigrationIT.EVERYTHING).ok();
    assertThat(
            project.rows(
                "SELECT " + after.stream().map(Field::read).collect(joining(", ")) + " FROM r.t"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(1, 2)
                .map(
                    row ->
                        after.stream()
                            .map(
                                field ->
                                    field.base() == null ? "" : String.valueOf(field.base() + row))
                            .collect(joining(",")))
                .toList());
    assertThat(asSparkSeesIt("r.t")).isEqualTo(asSparkSeesIt("r.fresh"));
    project.assertNothingToPlan();
  }

  private static String definition(
      List<Field> fields, Random random, boolean gentle, String mapping) {
    String key = fields.get(random.nextInt(2)).name();
    List<Field> shuffled = new ArrayList<>(fields);
    Collections.shuffle(shuffled, random);
    String arrangement =
        random.nextBoolean() ? "" : (gentle ? " CLUSTER BY (" : " PARTITIONED BY (") + key + ")";
    return shuffled.stream()
            .map(Field::sql)
            .collect(
                joining(
                    ", ", "(", ", CONSTRAINT c CHECK (" + fields.get(0).name() + " IS NOT NULL))"))
        + arrangement
        + " COMMENT '"
        + random.nextInt(2)
        + "' TBLPROPERTIES ("
        + mapping
        + "k"
        + random.nextInt(2)
        + " = 1)";
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Object> asSparkSeesIt(String table) {
    Row detail = SharedSpark.session().sql("DESCRIBE DETAIL " + table).first();
    Map<String, String> properties =
        new TreeMap<>(detail.getJavaMap(detail.fieldIndex("properties")));
    properties.remove("delta.columnMapping.maxColumnId");
    return List.of(
        SharedSpark.session().table(table).schema().toDDL(),
        detail.getAs("description"),
        detail.getAs("partitionColumns"),
        detail.getAs("clusteringColumns"),
        properties);
  }
}
