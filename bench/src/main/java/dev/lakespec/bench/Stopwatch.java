package dev.lakespec.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs commands, and keeps how long each took under its label. */
final class Stopwatch {
  /** The unpacked package. */
  final Path home;

  private record Measure(String label, String unit) {}

  private final Map<Measure, List<Double>> values = new LinkedHashMap<>();

  Stopwatch(Path home) {
    this.home = home;
  }

  ProcessBuilder lakespec(Path project, String... arguments) {
    return new ProcessBuilder(
            Stream.concat(Stream.of(home.resolve("bin/lakespec").toString()), Stream.of(arguments))
                .toList())
        .directory(project.toFile());
  }

  /**
   * Runs a command and records its time. The output must contain a match of the regular expression
   * {@code expected}, so that a command which did nothing is not mistaken for a fast one.
   */
  void time(String label, ProcessBuilder command, String expected)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    String output = run(command);
    add(label, (System.nanoTime() - start) / 1e9);
    if (!Pattern.compile(expected).matcher(output).find()) {
      throw new IOException(label + " did not say " + expected + ":\n" + output);
    }
  }

  /** Waits for the processes that write this package's class archives. */
  void awaitArchives() {
    ProcessHandle.allProcesses()
        .filter(
            process ->
                process
                    .info()
                    .commandLine()
                    .filter(
                        line ->
                            line.contains(home.toString())
                                && line.contains("-XX:TieredStopAtLevel=1 -cp"))
                    .isPresent())
        .forEach(writer -> writer.onExit().join());
  }

  void add(String label, double seconds) {
    add(label, seconds, "s");
  }

  void add(String label, double value, String unit) {
    values.computeIfAbsent(new Measure(label, unit), any -> new ArrayList<>()).add(value);
  }

  /** The heap that a Java process has in use after a full collection. */
  static double liveMegabytes(Process process) throws IOException, InterruptedException {
    String histogram =
        run(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(process.pid()),
                "GC.class_histogram"))
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1e6;
  }

  static String run(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command.command() + " failed:\n" + output);
    }
    return output;
  }

  /** A line with the median and the range of each label's times since the last report. */
  String takeReport() {
    StringBuilder report = new StringBuilder();
    values.forEach(
        (measure, times) -> {
          Collections.sort(times);
          double median = (times.get(times.size() / 2) + times.get((times.size() - 1) / 2)) / 2;
          report.append(
              String.format(
                  Locale.ROOT,
                  "%-48s %8.2f %-2s  (%.2f to %.2f)%n",
                  measure.label(),
                  median,
                  measure.unit(),
                  times.get(0),
                  times.get(times.size() - 1)));
        });
    values.clear();
    return report.toString();
  }

  /** A main class of the benchmark, on the package's jars. */
  ProcessBuilder java(Path folder, Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "@" + home.resolve("lib/jvm.options"),
                "-XX:+UseParallelGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(folder.toFile());
  }
}
