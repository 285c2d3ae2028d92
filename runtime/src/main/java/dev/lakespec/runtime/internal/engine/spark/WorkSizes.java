package dev.lakespec.runtime.internal.engine.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inputs;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.Tuning;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.jdk.javaapi.CollectionConverters;

/** Chooses the {@link Tuning} for a piece of work from the size of its tables and files. */
final class WorkSizes {
  private static final long SMALL_BYTES = 4 << 20;

  private final SparkSession session;
  private final SparkMetastore metastore;

  WorkSizes(SparkSession session, SparkMetastore metastore) {
    this.session = session;
    this.metastore = metastore;
  }

  Map<String, String> ofBatch(Dataset<Row> batch, Flow flow) {
    // Catalyst's estimate errs towards too large: that of a join is the product of its sides.
    if (batch.queryExecution().analyzed().stats().sizeInBytes().doubleValue() < SMALL_BYTES
        && areSmall(flow.stored())) {
      return Tuning.forFewRows(batch.sparkSession());
    }
    return flow.companions().containsKey(Companion.EVENTS)
        ? Tuning.forMerging(batch.sparkSession())
        : Map.of();
  }

  /** A recompute counts as small only if it reads nothing but tables of the project. */
  Map<String, String> ofRecompute(Flow flow) {
    LoadScript load = requireNonNull(flow.load());
    Inputs inputs = requireNonNull(load.inputs());
    return !inputs.tables().isEmpty()
            && inputs.externals().isEmpty()
            && load.files().isEmpty()
            && areSmall(Lists.concat(inputs.tables(), flow.stored()))
        ? Tuning.forFewRows(session)
        : Map.of();
  }

  Map<String, String> ofQuery(Dataset<Row> query) {
    return bytesReadBy(query.queryExecution().commandExecuted()) < SMALL_BYTES
        ? Tuning.forFewRows(session)
        : Map.of();
  }

  private boolean areSmall(List<ObjectName> tables) {
    return tables.stream().mapToLong(table -> metastore.delta(table).bytes()).sum() < SMALL_BYTES;
  }

  /** Catalyst gives a source of unknown size the largest size. */
  private static double bytesReadBy(LogicalPlan plan) {
    if (plan instanceof LeafNode && !(plan instanceof CTERelationRef)) {
      // Asked by Catalyst, Delta would run a Spark job to answer.
      return DeltaInternals.readBy(plan)
          .map(table -> (double) table.bytes())
          .orElseGet(() -> plan.stats().sizeInBytes().doubleValue());
    }
    return Stream.concat(
            CollectionConverters.asJava(plan.children()).stream(),
            CollectionConverters.asJava(plan.subqueries()).stream())
        .mapToDouble(WorkSizes::bytesReadBy)
        .sum();
  }
}
