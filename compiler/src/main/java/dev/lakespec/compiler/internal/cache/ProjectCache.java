package dev.lakespec.compiler.internal.cache;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cache under {@code .lakespec/} in a project folder, which lasts from one process to the next.
 * It holds the last result without errors, with the specs that gave it, and Catalyst's answers.
 */
public final class ProjectCache {
  private final CacheFile outcome;
  private final CacheFile answers;

  /** The last result without errors, with the content of each spec by its path. */
  public record Outcome(SortedMap<String, byte[]> specs, Summary summary, SpecGraph graph) {}

  public ProjectCache(Path project) {
    this.outcome = new CacheFile(project, "outcome");
    this.answers = new CacheFile(project, "answers");
  }

  /**
   * What a result depends on besides the specs. {@code environment} is the environment that was
   * asked for, or null for all.
   */
  public static List<String> keyOf(@Nullable String environment, Map<String, String> variables) {
    List<String> key = new ArrayList<>(List.of(environment == null ? "" : "in " + environment));
    // A value from the command line may be a secret, which is not to be stored.
    new TreeMap<>(variables)
        .forEach((name, value) -> key.add(new Encoder().text(name).text(value).digest()));
    return key;
  }

  public Optional<Outcome> outcome(List<String> key) {
    return outcome
        .read()
        .filter(stored -> stored.texts().equals(key))
        .map(
            stored -> {
              SortedMap<String, byte[]> specs = new TreeMap<>();
              for (int left = stored.integer(); left > 0; left--) {
                specs.put(stored.text(), stored.bytes());
              }
              return new Outcome(specs, Summary.read(stored), SpecGraph.read(stored));
            });
  }

  /**
   * The specs must have no errors, since one with errors may hold a secret that the messages leave
   * out.
   */
  public void keep(List<String> key, Outcome last) {
    outcome.write(
        stored -> {
          stored
              .texts(key)
              .list(
                  last.specs().entrySet(),
                  spec -> stored.text(spec.getKey()).bytes(spec.getValue()));
          last.summary().write(stored);
          last.graph().write(stored);
        });
  }

  public Optional<Memo> memo() {
    return answers.read().map(Memo::read);
  }

  public void keep(Memo memo) {
    answers.write(memo::write);
  }
}
