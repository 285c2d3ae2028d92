package dev.lakespec.runtime.internal.engine.spark;

import dev.lakespec.program.result.LakeFailure;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** Connects a driver to a Spark cluster, whose executors have only Spark's own jars. */
final class Cluster {
  /** The environment variable that lists the user's own jars, as a class path does. */
  static final String USERS_JARS = "LAKESPEC_JARS";

  private static final int TIMEOUT_SECONDS = 10;

  /** One class from each library that executors need. The jar that holds the class is shipped. */
  private static final List<String> SHIPPED =
      List.of(
          "dev.lakespec.runtime.engine.Engine",
          "dev.lakespec.program.Unstable",
          "de.siegmar.fastcsv.reader.CsvReader",
          "org.apache.spark.sql.v2.avro.AvroTable",
          "org.apache.spark.sql.kafka010.KafkaSourceProvider",
          "org.apache.spark.kafka010.KafkaTokenUtil",
          "org.apache.kafka.clients.admin.Admin",
          "org.apache.commons.pool2.ObjectPool",
          "io.delta.tables.DeltaTable",
          "io.delta.storage.LogStore",
          "io.delta.kernel.Table");

  private Cluster() {}

  /**
   * Fails quickly if no standalone master answers. Spark itself would retry for a minute, and then
   * fail without saying why.
   */
  static void requireReachable(String master) {
    if (master.startsWith("spark://")
        && Stream.of(master.substring("spark://".length()).split(",", -1))
            .noneMatch(Cluster::answers)) {
      throw new LakeFailure(
          "no Spark master answers at " + master, "start it, or mend the environment's `master`");
    }
  }

  private static boolean answers(String address) {
    try (Socket socket = new Socket()) {
      URI uri = URI.create("spark://" + address);
      socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), TIMEOUT_SECONDS * 1000);
      return true;
    } catch (IOException | IllegalArgumentException silent) {
      return false;
    }
  }

  /**
   * Returns the URIs of the jars to ship to executors. A folder of classes is first packed into a
   * jar under {@code state}.
   */
  static List<String> jars(Path state)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    Set<Path> sources = new LinkedHashSet<>();
    for (String name : SHIPPED) {
      sources.add(
          Path.of(
              Class.forName(name, false, Cluster.class.getClassLoader())
                  .getProtectionDomain()
                  .getCodeSource()
                  .getLocation()
                  .toURI()));
    }
    Stream.of(System.getenv().getOrDefault(USERS_JARS, "").split(File.pathSeparator, -1))
        .filter(jar -> !jar.isEmpty())
        .map(Path::of)
        .forEach(sources::add);
    List<String> jars = new ArrayList<>();
    for (Path source : sources) {
      if (!Files.exists(source)) {
        throw new LakeFailure(
            USERS_JARS + " lists " + source + ", which does not exist",
            "list jar files, separated by `" + File.pathSeparator + "`");
      }
      jars.add(
          (Files.isDirectory(source)
                  ? packed(source, state.resolve("classes-" + jars.size() + ".jar"))
                  : source)
              .toUri()
              .toString()
              .replace(",", "%2C"));
    }
    return jars;
  }

  /** Packs a folder of classes into a jar. In an IDE, a module's classes are such a folder. */
  private static Path packed(Path classes, Path jar) throws IOException {
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        out.putNextEntry(
            new JarEntry(classes.relativize(file).toString().replace(File.separatorChar, '/')));
        Files.copy(file, out);
      }
    }
    return jar;
  }
}
