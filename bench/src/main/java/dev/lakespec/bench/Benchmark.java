package dev.lakespec.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Runs the suites that are named, each several times, and prints the medians. */
public final class Benchmark {
  private Benchmark() {}

  /** One round of a suite, in an empty folder. */
  interface Suite {
    void round(Path folder) throws IOException, InterruptedException;
  }

  /**
   * The arguments are the path of the checkout, the path of the unpacked package, and then the
   * arguments that the user gave to {@code bench/run}.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Stopwatch watch = new Stopwatch(Path.of(arguments[1]));
    CompileSuites compiler = new CompileSuites(watch);
    RuntimeSuites runtime = new RuntimeSuites(watch, Path.of(arguments[0]));
    KafkaSuites kafka = new KafkaSuites(watch, Path.of(arguments[0]));
    Map<String, Suite> suites =
        Map.ofEntries(
            Map.entry("compile", folder -> compiler.compareWithPeers(folder, false)),
            Map.entry("subqueries", folder -> compiler.compareWithPeers(folder, true)),
            Map.entry("scale", compiler::scale),
            Map.entry("load", runtime::load),
            Map.entry("refresh", runtime::refresh),
            Map.entry("plan", runtime::plan),
            Map.entry("up", runtime::up),
            Map.entry("history", runtime::history),
            Map.entry("wide", runtime::wide),
            Map.entry("test", new TestSuites(watch)::round),
            Map.entry("editor", new EditorSuite(watch)::round),
            Map.entry("kafka", kafka::throughput),
            Map.entry("continuous", kafka::continuous));
    List<String> chosen = List.of(arguments).subList(2, arguments.length);
    int runs = 3;
    if (chosen.size() > 1
        && chosen.get(0).equals("--runs")
        && chosen.get(1).matches("[1-9][0-9]?")) {
      runs = Integer.parseInt(chosen.get(1));
      chosen = chosen.subList(2, chosen.size());
    }
    if (chosen.isEmpty() || !suites.keySet().containsAll(chosen)) {
      System.err.println(
          "usage: bench/run [--runs N] compile|subqueries|scale|load|refresh|plan|up|history|wide|test|editor|kafka|continuous...");
      System.exit(2);
    }
    inEmptyFolder(runtime::writeArchives);
    for (String name : chosen) {
      for (int run = 0; run < runs; run++) {
        inEmptyFolder(requireNonNull(suites.get(name)));
      }
      System.out.print(watch.takeReport());
    }
  }

  private static void inEmptyFolder(Suite suite) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("lakespec-bench");
    try {
      suite.round(folder);
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }
}
