package dev.lakespec.compiler.internal.cache;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cache under {@code .lakespec/} in a project folder, which lasts from one process to the next.
 * It holds the last result, which serves unchanged specs without loading any class of Spark, and
 * Catalyst's answers, which speed up the compile of edited specs.
 */
public final class ProjectCache {
  private final CacheFile outcome;
  private final CacheFile answers;

  public ProjectCache(Path project) {
    this.outcome = new CacheFile(project, "outcome");
    this.answers = new CacheFile(project, "answers");
  }

  /**
   * The cache key of these specs. {@code environment} is the environment that was asked for, or
   * null for all.
   */
  public static String keyOf(
      SortedMap<String, byte[]> specs,
      @Nullable String environment,
      Map<String, String> variables) {
    Encoder all = new Encoder().textOrNull(environment);
    new TreeMap<>(variables).forEach((name, value) -> all.text(name).text(value));
    return all.list(specs.entrySet(), spec -> all.text(spec.getKey()).bytes(spec.getValue()))
        .digest();
  }

  public Optional<Summary> summary(String key) {
    return outcome.read().filter(stored -> stored.text().equals(key)).map(Summary::read);
  }

  /**
   * A summary with errors is not cached. It includes the text of each file with a diagnostic, which
   * may hold a secret that the messages leave out.
   */
  public void keep(String key, Summary summary) {
    if (!summary.result().hasErrors()) {
      outcome.write(stored -> summary.write(stored.text(key)));
    }
  }

  public Optional<Memo> memo() {
    return answers.read().map(Memo::read);
  }

  public void keep(Memo memo) {
    answers.write(memo::write);
  }
}
