package dev.lakespec.runtime.internal.engine.spark.delta;

import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;

/** Appends a few rows to an unpartitioned Delta table through Delta Kernel, with no Spark. */
public final class DeltaAppender {
  private final io.delta.kernel.engine.Engine kernel;

  /** {@code settings} are Spark's. Those for Hadoop are taken. */
  public DeltaAppender(Map<String, String> settings) {
    Configuration hadoop = new Configuration();
    settings.forEach((key, value) -> hadoop.set(key.replaceFirst("^spark\\.hadoop\\.", ""), value));
    this.kernel = DefaultEngine.create(hadoop);
  }

  /**
   * Returns the version of the commit, or nothing if Kernel cannot write this table. A row has
   * strings, longs and instants, by the names of their columns.
   */
  public OptionalLong append(String path, List<Map<String, Object>> rows) {
    TransactionCommitResult result;
    try {
      Transaction transaction =
          io.delta.kernel.Table.forPath(kernel, path)
              .createTransactionBuilder(kernel, "Lakespec", Operation.WRITE)
              .build(kernel);
      Row state = transaction.getTransactionState(kernel);
      DataWriteContext target = Transaction.getWriteContext(kernel, state, Map.of());
      var data =
          Transaction.transformLogicalData(
              kernel,
              state,
              Utils.singletonCloseableIterator(batchOf(transaction.getSchema(kernel), rows)),
              Map.of());
      var files =
          kernel
              .getParquetHandler()
              .writeParquetFiles(target.getTargetDirectory(), data, target.getStatisticsColumns());
      result =
          transaction.commit(
              kernel,
              CloseableIterable.inMemoryIterable(
                  Transaction.generateAppendActions(kernel, state, files, target)));
    } catch (IOException | RuntimeException refused) {
      return OptionalLong.empty();
    }
    for (PostCommitHook hook : result.getPostCommitHooks()) {
      try {
        if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
          hook.threadSafeInvoke(kernel);
        }
      } catch (IOException | RuntimeException refused) {
        // The commit stands. A checkpoint only makes the log quicker to read.
      }
    }
    return OptionalLong.of(result.getVersion());
  }

  private static FilteredColumnarBatch batchOf(StructType schema, List<Map<String, Object>> rows) {
    ColumnVector[] columns =
        schema.fields().stream()
            .map(
                field ->
                    DefaultGenericVector.fromArray(
                        field.getDataType(),
                        rows.stream()
                            .map(row -> row.get(field.getName()))
                            .map(
                                value ->
                                    value instanceof Instant time
                                        ? (Object) ChronoUnit.MICROS.between(Instant.EPOCH, time)
                                        : value)
                            .toArray()))
            .toArray(ColumnVector[]::new);
    return new FilteredColumnarBatch(
        new DefaultColumnarBatch(rows.size(), schema, columns), Optional.empty());
  }
}
