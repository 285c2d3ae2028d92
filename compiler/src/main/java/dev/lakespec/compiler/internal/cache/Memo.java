package dev.lakespec.compiler.internal.cache;

import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A cache of Catalyst's answers, each keyed by a digest of the whole question. After an edit, a
 * downstream query is therefore analyzed again only if the columns of its inputs have changed.
 * Failures are never cached.
 */
public final class Memo {
  private final Map<String, byte[]> earlier;
  private final Map<String, byte[]> used = new ConcurrentHashMap<>();

  private Memo(Map<String, byte[]> earlier) {
    this.earlier = earlier;
  }

  public static Memo empty() {
    return new Memo(Map.of());
  }

  /** The inverse of {@link #write}. */
  public static Memo read(Decoder stored) {
    return new Memo(
        stored.list(() -> Map.entry(stored.text(), stored.bytes())).stream()
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  public void write(Encoder stored) {
    stored.list(earlier.entrySet(), entry -> stored.text(entry.getKey()).bytes(entry.getValue()));
  }

  /**
   * The memo for the next compile, with the answers that this compile has used. If {@code all} is
   * true, the unused answers are kept too. That helps after a compile with errors, which may have
   * skipped queries.
   */
  public Memo next(boolean all) {
    Map<String, byte[]> kept = new HashMap<>(all ? earlier : Map.of());
    kept.putAll(used);
    return new Memo(kept);
  }

  /**
   * Returns the cached answer to a question, or else computes the answer with {@code work} and
   * caches it.
   */
  public <T> Optional<T> recall(
      Consumer<Encoder> question,
      Supplier<Optional<T>> work,
      BiConsumer<T, Encoder> write,
      Function<Decoder, T> read) {
    Encoder asked = new Encoder();
    question.accept(asked);
    String key = asked.digest();
    byte[] known = earlier.get(key);
    if (known != null) {
      used.put(key, known);
      return Optional.of(read.apply(new Decoder(known)));
    }
    Optional<T> answer = work.get();
    answer.ifPresent(
        value -> {
          Encoder written = new Encoder();
          write.accept(value, written);
          used.put(key, written.toBytes());
        });
    return answer;
  }
}
