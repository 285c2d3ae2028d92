package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.Main;
import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The processes that a test starts. They end with it, and so do those that they started. */
final class Processes implements AutoCloseable {
  /**
   * Options for a JVM with a short life. The optimising compiler would cost more than it gains, and
   * verifying Spark's bytecode is a large part of the start.
   */
  static final String SHORT_LIVED =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=300m -XX:+IgnoreUnrecognizedVMOptions"
          + " -XX:+UseTransparentHugePages -XX:+UnlockDiagnosticVMOptions"
          + " -XX:-BytecodeVerificationRemote";

  /** The same with a garbage collector, for a JVM whose command does not choose one. */
  static final String QUICK = SHORT_LIVED + " -XX:+UseSerialGC";

  /**
   * A process that a test has started runs in another folder, and is told this path so that it can
   * start more.
   */
  private static final String JVM_OPTIONS =
      System.getenv()
          .getOrDefault(
              "LAKESPEC_TEST_JVM_OPTIONS",
              Path.of("../cli/src/main/launcher/jvm.options").toAbsolutePath().toString());

  private final Path folder;
  private final List<Process> started = new ArrayList<>();

  Processes(Path folder) {
    this.folder = folder;
  }

  /** The jars of the tests' class path whose file names match. */
  static List<Path> jars(String name) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(
            entry ->
                entry.toString().endsWith(".jar") && entry.getFileName().toString().matches(name))
        .toList();
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  Process start(
      String name, String classPath, Map<String, String> environment, List<String> arguments)
      throws IOException {
    return start(name, environment, java(classPath, arguments));
  }

  static List<String> java(String classPath, List<String> arguments) {
    return Stream.of(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + JVM_OPTIONS),
            List.of(QUICK.split(" ", -1)),
            List.of("-cp", classPath),
            arguments)
        .flatMap(List::stream)
        .toList();
  }

  Process start(String name, Map<String, String> environment, List<String> command)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("LAKESPEC_TEST_JVM_OPTIONS", JVM_OPTIONS);
    builder.environment().putAll(environment);
    started.add(builder.start());
    return Lists.last(started);
  }

  /** Runs a command of Lakespec, which then has a metastore of its own. */
  Process lakespec(List<String> javaOptions, TestProject project, String... arguments)
      throws IOException {
    return start(
        "lakespec",
        System.getProperty("java.class.path"),
        Map.of(),
        Stream.of(
                javaOptions,
                SharedSpark.optionsForFewRows(),
                List.of(Main.class.getName()),
                List.of(arguments),
                List.of("-p", project.folder.toString()))
            .flatMap(List::stream)
            .toList());
  }

  /** Runs a test's own main method to its end, for a test that needs a Spark session to itself. */
  static void runAlone(Class<?> test, Path folder, String... arguments) throws Exception {
    try (Processes processes = new Processes(folder)) {
      processes.assertSucceeds(
          "alone",
          processes.start(
              "alone",
              System.getProperty("java.class.path"),
              Map.of(),
              Lists.concat(
                  List.of("-Xmx2g", test.getName(), folder.toString()), List.of(arguments))));
    }
  }

  /** The end of what a process has printed. */
  String log(String name) throws IOException {
    String text = Files.readString(folder.resolve(name + ".log"));
    return text.substring(Math.max(0, text.length() - 6000));
  }

  void assertSucceeds(String name, Process process) throws Exception {
    assertThat(process.waitFor(10, TimeUnit.MINUTES) && process.exitValue() == 0)
        .as(log(name))
        .isTrue();
  }

  void awaitPort(String name, Process server, int port) throws Exception {
    for (int tries = 0; ; tries++) {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
        return;
      } catch (IOException notYet) {
        assertThat(server.isAlive() && tries < 1200).as(log(name)).isTrue();
        Thread.sleep(250);
      }
    }
  }

  @Override
  public void close() {
    for (Process process : started) {
      List<ProcessHandle> family =
          Lists.concat(List.of(process.toHandle()), process.descendants().toList());
      family.forEach(ProcessHandle::destroyForcibly);
      process.onExit().orTimeout(1, TimeUnit.MINUTES).join();
    }
  }

  /**
   * Runs a command whose process dies at the moment when it would commit new files to the table in
   * this folder.
   */
  void dieBeforeCommitting(String tableFolder, TestProject project, String... arguments)
      throws Exception {
    Process victim =
        lakespec(
            List.of(
                "-Dspark.delta.logStore.file.impl=" + DyingLogStore.class.getName(),
                "-D" + DyingLogStore.FOLDER + "=" + tableFolder),
            project,
            arguments);
    assertThat(victim.waitFor(10, TimeUnit.MINUTES) && victim.exitValue() == DyingLogStore.STATUS)
        .as(log("lakespec"))
        .isTrue();
  }
}
