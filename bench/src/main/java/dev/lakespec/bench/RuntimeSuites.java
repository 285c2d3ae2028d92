package dev.lakespec.bench;

import static java.util.stream.Collectors.joining;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** Times the commands that start Spark. */
final class RuntimeSuites {
  private static final int ROWS = 5_000_000;
  private static final int FILES = 4;

  private static final String ORDERS =
      """
      IMPORT std.medallion;
      ENTITY landing.orders (id STRING, customer STRING, country STRING, quantity STRING, amount STRING, at STRING)
        FORMAT csv LOCATION 'in';
      ENTITY bronze.orders (
        id BIGINT, customer STRING, country STRING, quantity INT, amount DECIMAL(9, 2), at TIMESTAMP,
        CONSTRAINT has_id EXPECT (id IS NOT NULL) ON VIOLATION QUARANTINE,
        CONSTRAINT has_customer EXPECT (customer IS NOT NULL) ON VIOLATION QUARANTINE,
        CONSTRAINT customer_form EXPECT (customer LIKE 'C%') ON VIOLATION QUARANTINE,
        CONSTRAINT country_length EXPECT (length(country) = 2) ON VIOLATION QUARANTINE,
        CONSTRAINT known_country EXPECT (country IN ('DE', 'FR', 'JP', 'US')) ON VIOLATION QUARANTINE,
        CONSTRAINT some_quantity EXPECT (quantity > 0) ON VIOLATION QUARANTINE,
        CONSTRAINT usual_quantity EXPECT (quantity <= 100) ON VIOLATION QUARANTINE,
        CONSTRAINT positive_amount EXPECT (amount > 0) ON VIOLATION QUARANTINE,
        CONSTRAINT usual_amount EXPECT (amount < 10000) ON VIOLATION QUARANTINE,
        CONSTRAINT recent EXPECT (at >= TIMESTAMP '2020-01-01') ON VIOLATION QUARANTINE,
      ) CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM STREAM landing.orders;""";

  /** With these, {@code samples/shop} has twelve entities. */
  private static final String PRODUCTS =
      """
      ENTITY landing.products (sku STRING, name STRING, price STRING) SOURCE erp FORMAT csv LOCATION '{inbox}/products';
      ENTITY raw.products AS SELECT * FROM STREAM landing.products;
      ENTITY enriched.products (sku STRING NOT NULL, name STRING, price DECIMAL(9, 2))
        CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM STREAM raw.products;
      ENTITY curated.price_list GROUP sales AS SELECT sku, name, round(price * 1.19, 2) AS gross FROM enriched.products;""";

  private final Stopwatch watch;
  private final Path checkout;

  RuntimeSuites(Stopwatch watch, Path checkout) {
    this.watch = watch;
    this.checkout = checkout;
  }

  /**
   * Has the launcher write Java's class archives before anything is timed. They are written only
   * once for each installation, in the background, so no measurement should share the machine with
   * that work.
   */
  void writeArchives(Path folder) throws IOException, InterruptedException {
    copyShop(folder);
    Stopwatch.run(watch.lakespec(folder, "compile"));
    Stopwatch.run(watch.lakespec(folder, "up"));
    watch.awaitArchives();
  }

  /**
   * Times a load of CSV files in which one row in a hundred is quarantined, and then {@link
   * PlainJob} on the same files.
   */
  void load(Path folder) throws IOException, InterruptedException {
    SyntheticLake.write(folder.resolve("orders.lake"), ORDERS);
    Path in = Files.createDirectory(folder.resolve("in"));
    List<String> countries = List.of("DE", "FR", "JP", "US");
    Random random = new Random(1);
    for (int file = 0; file < FILES; file++) {
      try (BufferedWriter out = Files.newBufferedWriter(in.resolve(file + ".csv"))) {
        out.write("id,customer,country,quantity,amount,at\n");
        for (int id = file * (ROWS / FILES); id < (file + 1) * (ROWS / FILES); id++) {
          out.write(
              id
                  + ",C"
                  + random.nextInt(100_000)
                  + ","
                  + countries.get(random.nextInt(4))
                  + ","
                  + (id % 100)
                  + ","
                  + (1 + random.nextInt(999))
                  + "."
                  + (10 + random.nextInt(90))
                  + ",2025-03-"
                  + (10 + random.nextInt(20))
                  + " 12:"
                  + (10 + random.nextInt(50))
                  + ":00\n");
        }
      }
    }
    Stopwatch.run(watch.lakespec(folder, "apply"));
    watch.time("run, 5 million CSV rows", watch.lakespec(folder, "run"), "4,?950,?000");
    watch.time(
        "a plain Spark job",
        watch.java(
            folder, PlainJob.class, "csv", in.toString(), folder.resolve("plain").toString()),
        "");
  }

  /** Times {@link RefreshJob} on 1,000 days, and on ten times as many. */
  void refresh(Path folder) throws IOException, InterruptedException {
    for (String days : List.of("1000", "10000")) {
      Stopwatch.run(
              watch.java(
                  folder,
                  RefreshJob.class,
                  folder.resolve(days).toString(),
                  days,
                  String.valueOf(days.equals("1000"))))
          .lines()
          .map(line -> line.split("\t", -1))
          .filter(fields -> fields.length == 2 && !fields[0].isEmpty())
          .forEach(fields -> watch.add(fields[0], Double.parseDouble(fields[1])));
    }
  }

  void plan(Path folder) throws IOException, InterruptedException {
    for (int size : List.of(3, 300)) {
      Path project = folder.resolve("lake" + size);
      SyntheticLake.write(
          project.resolve("tables.lake"),
          IntStream.range(0, size)
              .mapToObj(
                  number ->
                      "ENTITY s.t"
                          + number
                          + " (id BIGINT NOT NULL, label STRING, amount DECIMAL(9, 2), seen TIMESTAMP) COMMENT 'Table "
                          + number
                          + "';")
              .collect(joining("\n", "LAYER s PATH 's/{entity}';\n", "")));
      Stopwatch.run(watch.lakespec(project, "apply"));
      watch.time(
          "plan, " + size + " unchanged tables", watch.lakespec(project, "plan"), "No changes");
    }
  }

  void up(Path folder) throws IOException, InterruptedException {
    copyShop(folder);
    SyntheticLake.write(folder.resolve("products.lake"), PRODUCTS);
    SyntheticLake.write(
        folder.resolve("data/products/1.csv"),
        "sku,name,price\nA1,Mug,7.50\nB2,Lamp,24.00\nC3,Rug,on request\n");
    watch.time(
        "up of twelve entities, the first", watch.lakespec(folder, "up"), "raw.orders +ok +[1-9]");
    watch.time(
        "up of twelve entities, with nothing new",
        watch.lakespec(folder, "up"),
        "raw.orders +ok +0");
    Path orders = folder.resolve("data/orders");
    Files.writeString(
        orders.resolve("2025-03-06.csv"),
        Files.readString(orders.resolve("2025-03-05.csv")).replace("\n1", "\n91"));
    watch.time(
        "up of twelve entities, with one new file",
        watch.lakespec(folder, "up"),
        "raw.orders +ok +4");
  }

  /**
   * Times three runs of ten events, whose keys lie far apart, into histories of two sizes. Each key
   * has ten versions.
   */
  void history(Path folder) throws IOException, InterruptedException {
    for (int size : List.of(1_000_000, 10_000_000)) {
      Path project = folder.resolve("lake" + size);
      SyntheticLake.write(
          project.resolve("history.lake"),
          """
          LAYER s;
          ENTITY s.changes (id BIGINT, at BIGINT, city STRING, score INT);
          ENTITY s.people MERGE BY (id) SEQUENCE BY (at) HISTORY AS SELECT * FROM STREAM s.changes;
          """);
      String insert =
          "INSERT INTO s.changes SELECT %s, %s, concat('city ', pmod(hash(id), 1000)), hash(id, %2$s) FROM range(%s)";
      Stopwatch.run(watch.lakespec(project, "apply"));
      Stopwatch.run(watch.lakespec(project, "sql", insert.formatted("id DIV 10", "id % 10", size)));
      Stopwatch.run(watch.lakespec(project, "run"));
      for (int round = 0; round < 3; round++) {
        Stopwatch.run(
            watch.lakespec(
                project, "sql", insert.formatted(round + " + id * " + size / 100, "10", 10)));
        watch.time(
            "run, ten events into a history of " + size,
            watch.lakespec(project, "run"),
            "s.people +ok +10\\b");
      }
    }
  }

  /**
   * Times {@code CONFORM} on ten rows of two widths. Three columns in four are converted, and one
   * row is quarantined.
   */
  void wide(Path folder) throws IOException, InterruptedException {
    List<String> types = List.of("INT", "DECIMAL(9, 2)", "DATE", "STRING");
    List<String> values = List.of("1", "2.50", "2025-03-01", "text");
    for (int width : List.of(200, 2000)) {
      Path project = folder.resolve("lake" + width);
      SyntheticLake.write(
          project.resolve("wide.lake"),
          "IMPORT std.medallion;\nENTITY landing.wide ("
              + listed(width, at -> "c" + at + " STRING")
              + ") FORMAT csv LOCATION 'in';\nENTITY bronze.wide ("
              + listed(width, at -> "c" + at + " " + types.get(at % 4))
              + ") CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM STREAM landing.wide;");
      String row = listed(width, at -> values.get(at % 4)) + "\n";
      SyntheticLake.write(
          project.resolve("in/rows.csv"), listed(width, at -> "c" + at) + "\nx" + row.repeat(10));
      Stopwatch.run(watch.lakespec(project, "apply"));
      watch.time(
          "run, CONFORM on " + width + " columns",
          watch.lakespec(project, "run"),
          "bronze.wide +ok +9 +1\\b ");
    }
  }

  private static String listed(int width, IntFunction<String> item) {
    return IntStream.range(0, width).mapToObj(item).collect(joining(","));
  }

  private void copyShop(Path folder) throws IOException {
    PathUtils.copyDirectory(checkout.resolve("samples/shop"), folder);
    org.apache.commons.io.FileUtils.deleteDirectory(folder.resolve(".lakespec").toFile());
  }
}
