package dev.lakespec.runtime.internal.engine.spark;

import dev.lakespec.program.sql.SqlFormat;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.LogicalRDD$;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.unsafe.Platform;
import scala.Option;

/**
 * A local checkpoint that stores its rows in blocks of bytes. Spark's own stores two objects for
 * each row, which the garbage collector must copy, and which are serialized one by one if they do
 * not fit in memory.
 */
final class PackedRows {
  private static final int BLOCK_BYTES = 256 << 10;

  private PackedRows() {}

  /** Like {@code rows.localCheckpoint(false)}. */
  static Dataset<Row> checkpoint(Dataset<Row> rows) {
    var classic = (org.apache.spark.sql.classic.Dataset<Row>) rows;
    int columns = rows.columns().length;
    QueryExecution query = classic.queryExecution();
    // Stages below a shuffle already run here, and their tasks get the session's settings only
    // within an execution.
    JavaRDD<byte[]> blocks =
        SQLExecution.withNewExecutionId(
            query, Option.apply("localCheckpoint"), () -> storedBlocks(query, columns));
    JavaRDD<InternalRow> unpacked = blocks.flatMap(block -> rowsOf(block, columns));
    return org.apache.spark.sql.classic.Dataset.ofRows(
        classic.sparkSession(), LogicalRDD$.MODULE$.fromDataset(unpacked.rdd(), classic, false));
  }

  private static JavaRDD<byte[]> storedBlocks(QueryExecution query, int columns) {
    JavaRDD<byte[]> blocks = query.toRdd().toJavaRDD().mapPartitions(PackedRows::blocksOf);
    blocks.rdd().localCheckpoint();
    if (columns > SqlFormat.MANY_COLUMNS) {
      // Until a job has filled the checkpoint, each stage that reads it serializes the plan behind
      // it, which is large.
      var unused = blocks.count();
    }
    return blocks;
  }

  /** Each row follows its size, which is a long so that the row's words stay aligned. */
  private static Iterator<byte[]> blocksOf(Iterator<InternalRow> rows) {
    return new Iterator<>() {
      private ByteBuffer block = ByteBuffer.allocate(2 * BLOCK_BYTES);

      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public byte[] next() {
        block.clear();
        do {
          // Every operator of Spark's gives rows of this class.
          UnsafeRow row = (UnsafeRow) rows.next();
          int needed = Long.BYTES + row.getSizeInBytes();
          if (needed > block.remaining()) {
            block = ByteBuffer.allocate(block.position() + needed).put(block.flip());
          }
          row.writeTo(block.putLong(row.getSizeInBytes()));
        } while (block.position() < BLOCK_BYTES && rows.hasNext());
        return Arrays.copyOf(block.array(), block.position());
      }
    };
  }

  /** As is usual between Spark's operators, a row is valid only until the next is asked for. */
  private static Iterator<InternalRow> rowsOf(byte[] bytes, int columns) {
    ByteBuffer block = ByteBuffer.wrap(bytes);
    UnsafeRow row = new UnsafeRow(columns);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return block.hasRemaining();
      }

      @Override
      public InternalRow next() {
        int size = (int) block.getLong();
        row.pointTo(bytes, (long) Platform.BYTE_ARRAY_OFFSET + block.position(), size);
        block.position(block.position() + size);
        return row;
      }
    };
  }
}
