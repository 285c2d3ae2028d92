package dev.lakespec.bench;

import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/**
 * Times {@code REFRESH BY} in one Spark session, so that Spark's start is not counted. It prints a
 * line with a label, a tab and the seconds for each timed run.
 */
final class RefreshJob {
  private static final long ROWS = 20_000_000;
  private static final int FILES = 100;
  private static final String FACT =
      "SELECT to_date(o.at) AS day, o.id, o.customer, c.country, o.amount FROM orders o LEFT JOIN customers c USING (customer)";

  private RefreshJob() {}

  /**
   * The arguments are an empty folder, the number of days, and whether to time the whole recompute
   * too.
   */
  public static void main(String[] arguments) throws IOException, Lake.Failure {
    Path folder = Path.of(arguments[0]);
    int days = Integer.parseInt(arguments[1]);
    SyntheticLake.write(
        folder.resolve("facts.lake"),
        """
        LAYER s;
        ENTITY s.orders (id BIGINT, customer INT, at TIMESTAMP, amount DECIMAL(9, 2));
        ENTITY s.customers (customer INT, country STRING);
        ENTITY s.in_part REFRESH BY (day) PARTITIONED BY (day) AS %1$s;
        ENTITY s.whole PARTITIONED BY (day) AS %1$s;
        """
            .formatted(FACT));
    try (Lake lake = Lake.open(folder, "local")) {
      lake.apply();
      SparkSession spark = SparkSession.active();
      spark.sql("INSERT INTO s.customers SELECT id, concat('C', id % 50) FROM range(100000)");
      spark.sql(orders(0, ROWS, FILES, days));
      load(lake, "s.in_part", "");
      // The first three rounds warm Java up.
      for (int round = 0; round < 6; round++) {
        long first = days / 7 * (round + 1L) * (ROWS / days);
        spark.sql(orders(first, first + 100, 1, days));
        load(lake, "s.in_part", round < 3 ? "" : "REFRESH BY, one changed day of " + days);
        if (Boolean.parseBoolean(arguments[2]) && round == 5) {
          load(lake, "s.whole", "a whole recompute of " + days + " days");
        }
      }
    }
  }

  private static String orders(long from, long to, int files, int days) {
    return "INSERT INTO s.orders SELECT id, pmod(hash(id), 100000), timestamp_seconds(id * 86400 DIV "
        + ROWS / days
        + "), pmod(hash(id, 1), 100000) / 100 FROM range("
        + from
        + ", "
        + to
        + ", 1, "
        + files
        + ")";
  }

  private static void load(Lake lake, String entity, String label) throws Lake.Failure {
    long start = System.nanoTime();
    Outcome outcome = lake.load(lake.select(entity)).entities().get(0);
    if (outcome.rows() == 0) {
      throw new IllegalStateException(entity + " was not loaded: " + outcome.problems());
    }
    if (!label.isEmpty()) {
      System.out.println(label + "\t" + (System.nanoTime() - start) / 1e9);
    }
  }
}
