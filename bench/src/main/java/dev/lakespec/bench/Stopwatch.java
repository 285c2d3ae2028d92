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

  private final Map<String, List<Double>> seconds = new LinkedHashMap<>();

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

  void add(String label, double time) {
    seconds.computeIfAbsent(label, any -> new ArrayList<>()).add(time);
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
    seconds.forEach(
        (label, times) -> {
          Collections.sort(times);
          double median = (times.get(times.size() / 2) + times.get((times.size() - 1) / 2)) / 2;
          report.append(
              String.format(
                  Locale.ROOT,
                  "%-44s %7.2f s  (%.2f to %.2f)%n",
                  label,
                  median,
                  times.get(0),
                  times.get(times.size() - 1)));
        });
    seconds.clear();
    return report.toString();
  }
}
