package dev.lakespec.runtime.job;

import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Statements;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Creates the objects that are missing. It never migrates an existing object, because that needs a
 * plan that someone has reviewed.
 */
record Definitions(List<Definition> definitions, SparkSession session, Statements sql) {
  void createMissing(Consumer<String> log) {
    // Fail if a renamed table still has its old name. Otherwise an empty table would be created
    // under the new name, and the rename could no longer be planned.
    definitions.stream()
        .filter(
            each ->
                each.renamedFrom() != null && exists(each.renamedFrom()) && !exists(each.object()))
        .findFirst()
        .ifPresent(
            each -> {
              throw behindSpec(each, "it is still named " + each.renamedFrom());
            });
    for (Definition definition : definitions) {
      List<String> statements = statementsToRun(definition);
      try {
        statements.forEach(sql::execute);
      } catch (LakeFailure failure) {
        throw failure.in("cannot define " + definition.object());
      }
      if (!statements.isEmpty() && !definition.kind().isRepeatable()) {
        log.accept("defined " + definition.object());
      }
    }
    requireAsDefined();
  }

  private List<String> statementsToRun(Definition definition) {
    if (definition.kind().isRepeatable() || !exists(definition.object())) {
      return definition.sql();
    }
    Set<String> properties = propertiesOf(definition.object()).keySet();
    if (definition.kind() == Definition.Kind.ADDITION) {
      return properties.containsAll(definition.marks().keySet()) ? List.of() : definition.sql();
    }
    // An interrupted ddl task may have created a table without adding its CHECK constraints. Add
    // them, but only while the table is empty.
    List<String> checks =
        IntStream.range(0, definition.checks().size())
            .filter(at -> !properties.contains(definition.checks().get(at).property()))
            .mapToObj(at -> definition.sql().get(at + 1))
            .toList();
    return checks.isEmpty() || session.table(definition.object().sql()).isEmpty()
        ? checks
        : List.of();
  }

  /**
   * Fails if an object is missing, or if its columns, query or marks differ from the spec. Returns
   * the tables that need a full refresh, each with the reason.
   */
  Map<ObjectName, String> requireAsDefined() {
    Map<ObjectName, String> refreshReasons = new HashMap<>();
    for (Definition definition :
        definitions.stream().filter(each -> !each.kind().isRepeatable()).toList()) {
      if (!exists(definition.object())) {
        throw new LakeFailure(definition.object() + " does not exist", "run the task `ddl` first");
      }
      if (!definition.columns().isEmpty()
          && !shapeOf(session.table(definition.object().sql()).schema(), definition)
              .equals(
                  shapeOf(
                      StructType.fromDDL(String.join(", ", definition.columns())), definition))) {
        throw behindSpec(definition, "its columns differ");
      }
      if (definition.view() != null
          && !definition.view().equals(Definition.digestOf(queryOf(definition.object())))) {
        throw behindSpec(definition, "its query differs");
      }
      Map<String, String> properties = propertiesOf(definition.object());
      definition
          .difference(properties)
          .ifPresent(
              key -> {
                throw behindSpec(definition, "its `" + key + "` differs");
              });
      Optional.ofNullable(properties.get(Marks.REFRESH))
          .ifPresent(reason -> refreshReasons.put(definition.object(), reason));
    }
    return refreshReasons;
  }

  private static List<String> shapeOf(StructType columns, Definition definition) {
    return Arrays.stream(columns.fields())
        .map(
            column ->
                column.name()
                    + " "
                    + column.dataType().catalogString()
                    + (column.nullable() || definition.view() != null ? "" : "!"))
        .toList();
  }

  private String queryOf(ObjectName view) {
    return Json.read(
            sql.execute("DESCRIBE EXTENDED " + view.sql() + " AS JSON")
                .values()
                .get(0)
                .get(0)
                .asText())
        .orElseGet(Json::object)
        .path("view_text")
        .asText();
  }

  private boolean exists(ObjectName object) {
    return session.catalog().tableExists(object.sql());
  }

  private Map<String, String> propertiesOf(ObjectName object) {
    return sql.execute("SHOW TBLPROPERTIES " + object.sql()).pairs();
  }

  private static LakeFailure behindSpec(Definition definition, String how) {
    return new LakeFailure(
        definition.object() + " is behind the spec: " + how,
        "migrate it with `lakespec apply`, or with the script from `lakespec plan --from`");
  }
}
