package dev.lakespec.runtime.internal.engine.spark.migrate;

import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals.Definition;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Rewrites a table in one commit. It keeps what the new definition does not cover: properties that
 * others set, and the high-water marks of identity columns.
 */
final class Rewrite {
  private static final int ATTEMPTS = 3;

  private Rewrite() {}

  static void run(SparkStatements spark, ObjectName table, ObjectName definition, String rows)
      throws IOException {
    SparkMetastore metastore = new SparkMetastore(spark);
    DeltaInternals target = metastore.delta(table);
    DeltaInternals template = metastore.delta(definition);
    Definition wanted = template.definition();
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (target.replace(
          template,
          () -> spark.frame(rows),
          (old, data) ->
              new Definition(
                  withIdentities(wanted.schema(), old.schema(), data),
                  properties(wanted.properties(), old.properties())))) {
        spark.session().catalog().refreshTable(table.sql());
        return;
      }
    }
    throw new LakeFailure(
        "another writer committed to it during each of "
            + ATTEMPTS
            + " attempts; it is unchanged, and has that writer's rows",
        "pause that writer, and apply again");
  }

  /**
   * Merges the new properties into the old. Properties that others set are kept, even if the script
   * was planned offline and does not know them.
   */
  private static Map<String, String> properties(
      Map<String, String> wanted, Map<String, String> old) {
    Map<String, String> merged = new HashMap<>(old);
    merged.keySet().removeAll(Marks.split(old.get(Marks.PROPERTIES)));
    merged
        .keySet()
        .removeIf(
            key ->
                key.equals(Marks.PROPERTIES)
                    || key.startsWith(DeltaProperty.CONSTRAINT_PREFIX)
                    || key.equals("delta.columnMapping.maxColumnId"));
    merged.putAll(wanted);
    merged.remove(Marks.COPY_OF);
    return merged;
  }

  /**
   * Sets the high-water mark of each identity column, so that new values come after every value
   * that is stored or was ever generated.
   */
  private static StructType withIdentities(StructType wanted, StructType old, Dataset<Row> rows) {
    StructField[] fields = wanted.fields().clone();
    for (int at = 0; at < fields.length; at++) {
      StructField field = fields[at];
      Metadata identity = field.metadata();
      if (!identity.contains(DeltaInternals.IDENTITY_STEP)
          || !List.of(rows.columns()).contains(field.name())) {
        continue;
      }
      long step = identity.getLong(DeltaInternals.IDENTITY_STEP);
      long start = identity.getLong("delta.identity.start");
      String column = Quote.name(field.name());
      Row stored = rows.agg(step > 0 ? functions.max(column) : functions.min(column)).first();
      Set<String> sources = sourcesOf(field.name(), rows);
      List<Long> used =
          Arrays.stream(old.fields())
              .filter(each -> sources.contains(Name.key(each.name())))
              .map(StructField::metadata)
              .filter(each -> each.contains(DeltaInternals.HIGH_WATER_MARK))
              .filter(
                  each ->
                      Long.signum(each.getLong(DeltaInternals.IDENTITY_STEP)) == Long.signum(step))
              .map(each -> each.getLong(DeltaInternals.HIGH_WATER_MARK))
              .collect(Collectors.toCollection(ArrayList::new));
      if (!stored.isNullAt(0)) {
        used.add(stored.getLong(0));
      }
      long steps =
          used.stream().mapToLong(value -> Math.floorDiv(value - start, step)).max().orElse(-1);
      if (steps >= 0) {
        fields[at] =
            field.copy(
                field.name(),
                field.dataType(),
                field.nullable(),
                new MetadataBuilder()
                    .withMetadata(identity)
                    .putLong(DeltaInternals.HIGH_WATER_MARK, start + steps * step)
                    .build());
      }
    }
    return new StructType(fields);
  }

  /**
   * Returns, in lower case, the names of the old columns from which the query computes a column.
   * They may differ from its own name, because the query may rename it.
   */
  private static Set<String> sourcesOf(String column, Dataset<Row> rows) {
    Set<String> sources = new HashSet<>(Set.of(Name.key(column)));
    rows.queryExecution()
        .analyzed()
        .foreach(
            node -> {
              for (Expression item : CollectionConverters.asJava(node.expressions())) {
                if (item instanceof Alias alias && alias.name().equalsIgnoreCase(column)) {
                  CollectionConverters.asJava(alias.references().toSeq())
                      .forEach(old -> sources.add(Name.key(old.name())));
                }
              }
              return scala.runtime.BoxedUnit.UNIT;
            });
    return sources;
  }
}
