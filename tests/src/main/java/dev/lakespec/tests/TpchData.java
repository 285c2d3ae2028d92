package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes TPC-H at scale 0.01, as one file with a header for each table. */
public final class TpchData {
  private TpchData() {}

  public static void main(String[] arguments) throws IOException {
    write(Path.of(arguments[0]));
  }

  static void write(Path folder) throws IOException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path file =
          Files.createDirectories(folder.resolve(table.getTableName())).resolve("part-1.csv");
      try (Writer out = Files.newBufferedWriter(file)) {
        out.write(
            table.getColumns().stream()
                .map(TpchColumn::getColumnName)
                .collect(joining("|", "", "\n")));
        for (TpchEntity row : table.createGenerator(0.01, 1, 1)) {
          // The generator ends each line with a separator.
          out.write(row.toLine().replaceFirst("\\|$", "") + "\n");
        }
      }
    }
  }
}
