package dev.lakespec.runner;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.flow.Definition;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Statements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Makes the objects that are missing. It changes none that exists: that takes a plan, which someone
 * has reviewed.
 */
record Definitions(List<Definition> definitions, SparkSession session, Statements sql) {
  void createMissing(Consumer<String> log) {
    // A renamed table would be made empty beside the old one, and a rename could no longer be
    // planned.
    definitions.stream()
        .filter(
            each ->
                each.renamedFrom() != null && exists(each.renamedFrom()) && !exists(each.object()))
        .findFirst()
        .ifPresent(
            each -> {
              throw behind(each, "it is still named " + each.renamedFrom());
            });
    for (Definition definition : definitions) {
      boolean due =
          definition.unlessMarked() != null
              ? !propertiesOf(definition.object()).containsKey(definition.unlessMarked())
              : definition.columns().isEmpty() || !exists(definition.object());
      if (due) {
        try {
          definition.sql().forEach(sql::execute);
        } catch (LakeFailure failure) {
          throw failure.in("cannot define " + definition.object());
        }
        log.accept("defined " + definition.object());
      }
    }
    requireAsDefined();
  }

  /**
   * Fails if a table has another shape or load than the spec. Returns why each of some must be
   * refreshed in full.
   */
  Map<ObjectName, String> requireAsDefined() {
    Map<ObjectName, String> stale = new HashMap<>();
    for (Definition definition :
        definitions.stream().filter(each -> !each.columns().isEmpty()).toList()) {
      if (!exists(definition.object())) {
        throw new LakeFailure(definition.object() + " does not exist", "run the step `ddl` first");
      }
      if (!session
          .table(definition.object().sql())
          .schema()
          .catalogString()
          .equals(StructType.fromDDL(String.join(", ", definition.columns())).catalogString())) {
        throw behind(definition, "its columns differ");
      }
      Map<String, String> properties = propertiesOf(definition.object());
      definition
          .difference(properties)
          .ifPresent(
              key -> {
                throw behind(definition, "its `" + key + "` differs");
              });
      Optional.ofNullable(properties.get(Marks.REFRESH))
          .ifPresent(reason -> stale.put(definition.object(), reason));
    }
    return stale;
  }

  private boolean exists(ObjectName object) {
    return session.catalog().tableExists(object.sql());
  }

  private Map<String, String> propertiesOf(ObjectName object) {
    return sql.execute("SHOW TBLPROPERTIES " + object.sql()).values().stream()
        .collect(
            toMap(row -> row.get(0).asText(), row -> row.get(1).asText(), (first, again) -> first));
  }

  private static LakeFailure behind(Definition definition, String how) {
    return new LakeFailure(
        definition.object() + " is behind the spec: " + how,
        "migrate it with `lakespec apply`, or with the script from `lakespec plan --from`");
  }
}
