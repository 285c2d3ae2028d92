package dev.lakespec.compiler.internal.cache;

import java.nio.file.Path;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a project folder keeps under {@code .lakespec/} from one process to the next: the last
 * result for exactly the same specs, which needs no class of Spark's, and Catalyst's answers for
 * other specs.
 */
public final class ProjectCache {
  private final CacheFile outcome;
  private final CacheFile answers;

  public ProjectCache(Path project) {
    this.outcome = new CacheFile(project, "outcome");
    this.answers = new CacheFile(project, "answers");
  }

  /** {@code environment} is the one that was asked for, if any. */
  public static String keyOf(SortedMap<String, byte[]> specs, @Nullable String environment) {
    Encoder all = new Encoder().textOrNull(environment);
    return all.list(specs.entrySet(), spec -> all.text(spec.getKey()).bytes(spec.getValue()))
        .digest();
  }

  public Optional<Summary> summary(String key) {
    return outcome.read().filter(stored -> stored.text().equals(key)).map(Summary::read);
  }

  /** A summary with errors is not kept: its files may hold a secret that no message shows. */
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
