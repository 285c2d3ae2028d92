package dev.lakespec.bench;

import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A Kafka broker on the loopback interface, in a process of its own, since its jars clash with
 * Spark's.
 */
public final class LocalBroker implements AutoCloseable {
  public static final String USER = "loader";
  public static final String PASSWORD = "correct-horse-battery";

  private final Path folder;
  private final String classPath;
  private final String plain = freeAddress();
  private final String sasl = freeAddress();
  private Process process;

  /**
   * {@code classPath} has the jars that {@code .ci/broker.xml} copies. It returns before the broker
   * answers; its clients wait.
   */
  public LocalBroker(Path folder, String classPath) throws IOException, InterruptedException {
    this.folder = Files.createDirectories(folder);
    this.classPath = classPath;
    Files.writeString(
        folder.resolve("server.properties"),
        """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@%3$s
        listeners=PLAINTEXT://%1$s,SASL_PLAINTEXT://%2$s,CONTROLLER://%3$s
        advertised.listeners=PLAINTEXT://%1$s,SASL_PLAINTEXT://%2$s
        controller.listener.names=CONTROLLER
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%4$s="%5$s";
        log.dirs=data
        log.cleaner.enable=false
        auto.create.topics.enable=false
        broker.session.timeout.ms=3000
        broker.heartbeat.interval.ms=500
        """
            .formatted(plain, sasl, freeAddress(), USER, PASSWORD));
    Stopwatch.run(
        java(
            "kafka.tools.StorageTool",
            "format",
            "-c",
            "server.properties",
            "-t",
            Uuid.randomUuid().toString()));
    this.process = start();
  }

  private static String freeAddress() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private ProcessBuilder java(String... arguments) {
    return new ProcessBuilder(
            Lists.concat(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Xmx1g",
                    "-cp",
                    classPath),
                List.of(arguments)))
        .directory(folder.toFile());
  }

  private Process start() throws IOException {
    return java("kafka.Kafka", "server.properties")
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("broker.log").toFile())
        .start();
  }

  public String address() {
    return plain;
  }

  /** Where it asks for {@link #USER} and {@link #PASSWORD}. */
  public String addressWithSasl() {
    return sasl;
  }

  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", plain));
  }

  public Producer<byte[], byte[]> producer() {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", plain, "linger.ms", 20, "batch.size", 1 << 18),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  public void create(int partitions, String... topics)
      throws ExecutionException, InterruptedException {
    try (Admin admin = admin()) {
      admin
          .createTopics(
              Stream.of(topics).map(name -> new NewTopic(name, partitions, (short) 1)).toList())
          .all()
          .get();
    }
  }

  /** Starts it again after {@link #close}, with the records that it had. */
  public void restart() throws IOException {
    process = start();
  }

  /** Kills it. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
