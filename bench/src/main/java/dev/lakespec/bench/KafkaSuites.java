package dev.lakespec.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Loads from a Kafka broker on this machine, which shares its cores. */
record KafkaSuites(Stopwatch watch, Path checkout) {
  private static final int RECORDS = 5_000_000;
  private static final int MINUTES = 20;

  private LocalBroker broker(Path folder) throws IOException, InterruptedException {
    Path jars = checkout.resolve("bench/target/jars");
    Stopwatch.run(
        new ProcessBuilder(
            "mvn",
            "-B",
            "-q",
            "-f",
            checkout.resolve(".ci/broker.xml").toString(),
            "-Djars=" + jars,
            "package"));
    LocalBroker broker = new LocalBroker(folder.resolve(".broker"), jars + "/kafka/*");
    try {
      broker.create(4, "clicks", "alerts");
    } catch (ExecutionException failure) {
      broker.close();
      throw new IOException(failure);
    }
    return broker;
  }

  /** One click in a hundred has no URL, and one in ten is slow. */
  private static void send(Producer<byte[], byte[]> producer, long id) {
    String click =
        "{\"id\": "
            + id
            + ", \"visitor\": \"v"
            + id * 7919 % 100_000
            + "\", \"url\": "
            + (id % 100 == 0 ? "null" : "\"/page/" + id % 500 + "\"")
            + ", \"millis\": "
            + id * 31 % 1111
            + "}";
    var unused = producer.send(new ProducerRecord<>("clicks", click.getBytes(UTF_8)));
  }

  /** Times a load of JSON records, and then {@link PlainJob} on the same topic. */
  void throughput(Path folder) throws IOException, InterruptedException {
    try (LocalBroker broker = broker(folder)) {
      try (Producer<byte[], byte[]> producer = broker.producer()) {
        LongStream.range(0, RECORDS).forEach(id -> send(producer, id));
      }
      SyntheticLake.write(
          folder.resolve("clicks.lake"),
          """
          IMPORT std.medallion;
          CONNECTION bus KAFKA (bootstrap.servers = '%s');
          ENTITY landing.clicks (%s) FROM bus TOPIC 'clicks' FORMAT json;
          ENTITY bronze.clicks AS SELECT * FROM STREAM landing.clicks;"""
              .formatted(broker.address(), PlainJob.CLICKS));
      Stopwatch.run(watch.lakespec(folder, "apply"));
      watch.time("run, 5 million JSON records", watch.lakespec(folder, "run"), "5,?000,?000");
      watch.time(
          "a plain Spark job from Kafka",
          watch.java(
              folder,
              PlainJob.class,
              "kafka",
              broker.address(),
              folder.resolve("plain").toString()),
          "");
    }
  }

  /** Runs the sample for clicks while records arrive, and notes its heap in use. */
  void continuous(Path folder) throws IOException, InterruptedException {
    Files.copy(checkout.resolve("samples/clicks/lake.lake"), folder.resolve("lake.lake"));
    try (LocalBroker broker = broker(folder);
        Producer<byte[], byte[]> producer = broker.producer()) {
      String brokers = "--var=brokers=" + broker.address();
      Stopwatch.run(watch.lakespec(folder, "apply", brokers));
      Path log = folder.resolve("run.log");
      Process run =
          watch
              .lakespec(folder, "run", "--continuous", "--every", "10s", brokers)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      try {
        long id = 0;
        for (int minute = 1; minute <= MINUTES; minute++) {
          for (int second = 0; second < 60; second++) {
            LongStream.range(id, id + 200).forEach(each -> send(producer, each));
            id += 200;
            Thread.sleep(1000);
          }
          if (minute % 4 == 0) {
            watch.add(
                "continuous run, heap after " + minute + " minutes",
                Stopwatch.liveMegabytes(run),
                "MB");
          }
        }
      } finally {
        run.destroy();
      }
      if (run.waitFor() != 0 || Files.readString(log).contains("error:")) {
        throw new IOException("the continuous run failed:\n" + Files.readString(log));
      }
      watch.add(
          "continuous run, batches",
          (double) Files.readString(log).lines().filter(line -> line.contains(" row")).count(),
          "");
    }
  }
}
