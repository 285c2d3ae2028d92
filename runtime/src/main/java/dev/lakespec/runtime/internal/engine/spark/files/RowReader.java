package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of one file, in order. */
interface RowReader {
  /**
   * Fills in the next row, or returns false at the end.
   *
   * @param row holds the partition columns already
   */
  boolean next(@Nullable Object[] row, Misfits misfits) throws IOException;

  /**
   * Checks a partition column that is also stored in the file. Its value must equal the value in
   * the folder's name.
   */
  static void checkAgainstFolder(
      @Nullable Object value,
      @Nullable Object inFolder,
      long line,
      String column,
      Misfits misfits) {
    if (value != null && !Objects.deepEquals(value, inFolder)) {
      misfits.other(
          line,
          column,
          value.toString(),
          "`"
              + column
              + "` is "
              + DataFile.quoted(value.toString())
              + " here, and "
              + DataFile.quoted(String.valueOf(inFolder))
              + " by its folder",
          "move or mend the file");
    }
  }
}
