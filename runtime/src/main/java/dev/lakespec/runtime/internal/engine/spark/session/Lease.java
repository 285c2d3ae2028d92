package dev.lakespec.runtime.internal.engine.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Progress;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps other drivers off a lake whose storage has no file locks. Each driver writes a file of its
 * own into one folder, and holds the lease if it then finds no other file there. It renews the
 * lease by changing its file.
 *
 * <p>No clocks are compared. A file that does not change for its {@code seconds} is taken for a
 * dead driver's and removed. A holder gives up a quarter of that time earlier, so that a commit
 * which it has begun can still land.
 */
public final class Lease implements AutoCloseable {
  /** The Spark setting for how long a lease lasts without renewal. */
  public static final String SECONDS = "spark.lakespec.leaseSeconds";

  private static final int FORMAT = 1;
  private static final int USUAL_SECONDS = 40;
  private static final int RENEWALS_PER_TERM = 10;
  private static final Duration POLL = Duration.ofMillis(500);

  /**
   * A process has one Spark session, and so at most one lease. Delta's log store can reach it in no
   * other way.
   */
  private static volatile @Nullable Lease current;

  private final SparkStatements spark;
  private final FileSystem storage;
  private final Path file;
  private final String holder;
  private final Duration term;
  private final Thread renewer = new Thread(this::keepRenewing, "lakespec-lease");
  private final CountDownLatch released = new CountDownLatch(1);
  private volatile Moment renewedAt = Moment.now();
  private volatile boolean lost;
  private long renewals;

  /**
   * A time by two clocks: the steady one stops while a laptop sleeps, and the other can be set
   * back.
   */
  private record Moment(long nanos, Instant time) {
    static Moment now() {
      return new Moment(System.nanoTime(), Instant.now());
    }

    Duration steadyAge() {
      return Duration.ofNanos(System.nanoTime() - nanos);
    }

    Duration longestAge() {
      return Collections.max(List.of(steadyAge(), Duration.between(time, Instant.now())));
    }
  }

  private Lease(SparkStatements spark, Path folder, String purpose) throws IOException {
    FileSystem checked = spark.storageOf(folder);
    this.spark = spark;
    this.storage = checked instanceof ChecksumFileSystem local ? local.getRawFileSystem() : checked;
    this.file = new Path(folder, UUID.randomUUID() + ".json");
    this.holder =
        "process "
            + ManagementFactory.getRuntimeMXBean().getName().replace("@", " on ")
            + " ("
            + purpose
            + ", by "
            + System.getProperty("user.name")
            + ", since "
            + Instant.now().truncatedTo(ChronoUnit.SECONDS)
            + ")";
    String seconds = spark.session().conf().get(SECONDS, String.valueOf(USUAL_SECONDS));
    if (!seconds.matches("[1-9]\\d{0,4}")) {
      throw new LakeFailure(
          "`" + SECONDS + "` cannot be `" + seconds + "`",
          "give a whole number of seconds, such as " + USUAL_SECONDS);
    }
    this.term = Duration.ofSeconds(Long.parseLong(seconds));
  }

  /**
   * Takes the lease in this folder. It waits out a lease that is not renewed, and fails as soon as
   * it sees one renewed.
   */
  public static Lease take(
      SparkStatements spark, String folder, String purpose, Progress progress) {
    return SparkErrors.guard(
        () -> {
          Lease lease = new Lease(spark, spark.qualified(folder), purpose);
          lease.acquire(progress);
          current = lease;
          lease.renewer.setDaemon(true);
          lease.renewer.start();
          return lease;
        });
  }

  /**
   * Fails if this process had a lease and has lost it. Call this before anything that changes a
   * lake.
   */
  public static void requireNotLost() {
    Lease lease = current;
    if (lease != null && lease.isLost()) {
      throw new LakeFailure(
          "this process could not renew its lease on the lake in time, so another may have taken over; it commits nothing more",
          "run the command again; if storage is slow or the driver pauses for long, raise `conf."
              + SECONDS
              + "`");
    }
  }

  private boolean isLost() {
    if (renewedAt.longestAge().compareTo(term.multipliedBy(3).dividedBy(4)) > 0) {
      lost = true;
    }
    return lost;
  }

  private void acquire(Progress progress) throws IOException, InterruptedException {
    while (true) {
      awaitOthers(progress);
      renewedAt = Moment.now();
      write();
      if (others().isEmpty()) {
        return;
      }
      // Two drivers have come at once. Both step back, for different times.
      storage.delete(file, false);
      Thread.sleep(ThreadLocalRandom.current().nextLong(4 * POLL.toMillis()));
    }
  }

  private void awaitOthers(Progress progress) throws IOException, InterruptedException {
    Map<Path, String> firstSeen = new HashMap<>();
    Map<Path, Moment> since = new HashMap<>();
    for (Map<Path, String> others = others(); !others.isEmpty(); others = others()) {
      for (Map.Entry<Path, String> other : others.entrySet()) {
        JsonNode content = Json.read(other.getValue()).orElseGet(Json::object);
        String name = Display.printable(content.path("holder").asText("another process"));
        String earlier = firstSeen.putIfAbsent(other.getKey(), other.getValue());
        // A file is empty if its holder stopped in the middle of a renewal.
        Duration itsTerm =
            Duration.ofSeconds(
                content.path("seconds").asLong(Math.max(USUAL_SECONDS, term.toSeconds())));
        if (content.path("format").asInt() > FORMAT) {
          throw LakeFailure.tooNew(spark.shown(other.getKey().toString()));
        } else if (earlier == null) {
          progress.starting(
              "waiting up to "
                  + Display.count(itsTerm.toSeconds(), "second")
                  + " for the lease of "
                  + name,
              0,
              0);
        } else if (!earlier.equals(other.getValue())) {
          throw new LakeFailure(
              "the lake is in use by " + name,
              "wait for it to end, or stop it; one driver at a time opens a lake");
        }
        if (since
                .computeIfAbsent(other.getKey(), any -> Moment.now())
                .steadyAge()
                .compareTo(itsTerm)
            > 0) {
          storage.delete(other.getKey(), false);
        }
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  /** The content of each other driver's file. */
  private Map<Path, String> others() throws IOException {
    Map<Path, String> others = new HashMap<>();
    for (FileStatus entry :
        storage.exists(file.getParent())
            ? storage.listStatus(file.getParent())
            : new FileStatus[0]) {
      if (entry.isFile() && !entry.getPath().getName().equals(file.getName())) {
        try (InputStream content = storage.open(entry.getPath())) {
          others.put(entry.getPath(), new String(content.readAllBytes(), UTF_8));
        } catch (FileNotFoundException released) {
          others.remove(entry.getPath());
        } catch (IOException changing) {
          // S3 refuses to go on with a file that was replaced while it was read, as a renewal does.
          if (storage.getFileStatus(entry.getPath()).getModificationTime() / 1000
              == entry.getModificationTime() / 1000) {
            throw changing;
          }
          return others();
        }
      }
    }
    return others;
  }

  private void write() throws IOException {
    try (OutputStream content = storage.create(file, true)) {
      content.write(
          Json.write(
                  Json.object()
                      .put("format", FORMAT)
                      .put("holder", holder)
                      .put("seconds", term.toSeconds())
                      .put("renewals", renewals++))
              .getBytes(UTF_8));
    }
  }

  private boolean isTimeToRenew() {
    try {
      return !released.await(term.toMillis() / RENEWALS_PER_TERM, TimeUnit.MILLISECONDS);
    } catch (InterruptedException stopping) {
      return false;
    }
  }

  private void keepRenewing() {
    while (isTimeToRenew()) {
      Moment start = Moment.now();
      try {
        if (isLost() || !storage.exists(file)) {
          lost = true;
          spark.session().sparkContext().cancelAllJobs();
          return;
        }
        write();
        // A renewal that lands too late renews nothing, since another driver may not have waited
        // for it.
        if (!isLost()) {
          renewedAt = start;
        }
      } catch (IOException | RuntimeException failure) {
        LoggerFactory.getLogger(Lease.class).warn("The lease was not renewed", failure);
      }
    }
  }

  @Override
  public void close() {
    released.countDown();
    try {
      renewer.join(term.toMillis());
      storage.delete(file, false);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (IOException failure) {
      LoggerFactory.getLogger(Lease.class)
          .warn("The lease was not released, so the next command waits it out", failure);
    } finally {
      current = null;
    }
  }
}
