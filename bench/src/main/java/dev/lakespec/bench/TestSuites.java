package dev.lakespec.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Times {@code lakespec test}. */
record TestSuites(Stopwatch watch) {
  private static final int EDITS = 5;

  private static final String FEED =
      """
      ENTITY landing.t%1$d (id STRING, amount STRING, day STRING) FORMAT csv LOCATION 'in/%1$d';
      ENTITY bronze.t%1$d (id BIGINT, amount DECIMAL(9, 2), day DATE,
        CONSTRAINT positive EXPECT (amount > 0) ON VIOLATION QUARANTINE)
        CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM STREAM landing.t%1$d;
      ENTITY silver.t%1$d AS SELECT day, sum(amount) * %2$d AS total FROM bronze.t%1$d GROUP BY day;
      TEST t%1$d
        GIVEN landing.t%1$d VALUES (1, '1.50', '2025-01-01'), (2, '2.50', '2025-01-01'), (3, '-1', '2025-01-01')
        EXPECT bronze.t%1$d (id) VALUES (1), (2)
        EXPECT bronze.t%1$d_error (id) VALUES (3)
        EXPECT silver.t%1$d VALUES ('2025-01-01', 4 * %2$d);
      """;

  /** Each test has entities of its own, so that no test profits from another's statements. */
  void round(Path folder) throws IOException, InterruptedException {
    Files.writeString(folder.resolve("lake.lake"), "IMPORT std.medallion;");
    write(folder, 1, 1);
    // Tests have a class archive of their own.
    Stopwatch.run(watch.lakespec(folder, "test"));
    watch.awaitArchives();
    watch.time("one test", watch.lakespec(folder, "test"), "1 passed, 0 failed");
    for (int number = 2; number <= 40; number++) {
      write(folder, number, 1);
    }
    watch.time("40 tests", watch.lakespec(folder, "test"), "40 passed, 0 failed");
    Process process = watch.lakespec(folder, "test", "--watch").redirectErrorStream(true).start();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      awaitResult(output);
      for (int edit = 2; edit < 2 + EDITS; edit++) {
        long start = System.nanoTime();
        write(folder, 1, edit);
        awaitResult(output);
        watch.add("with --watch, an edit among 40 tests", (System.nanoTime() - start) / 1e9);
      }
    } finally {
      process.destroy();
      process.waitFor();
    }
  }

  private static void write(Path folder, int number, int factor) throws IOException {
    Files.writeString(folder.resolve("t" + number + ".lake"), FEED.formatted(number, factor));
  }

  private static void awaitResult(BufferedReader output) throws IOException {
    String line =
        output.lines().filter(each -> each.contains(" passed, ")).findFirst().orElse("no result");
    if (!line.startsWith("40 passed")) {
      throw new IOException("test --watch said: " + line);
    }
  }
}
