package dev.lakespec.compiler.internal.cache;

import static java.util.stream.Collectors.toMap;

import java.util.Iterator;
import java.util.LinkedHashMap;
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
  /** How many answers are kept beyond those that one compile has needed. */
  private static final int SPARE = 200;

  /** In the order in which they were last used. */
  private final Map<String, byte[]> earlier;

  private final int mostNeeded;
  private final Map<String, byte[]> used = new ConcurrentHashMap<>();

  private Memo(Map<String, byte[]> earlier) {
    this(earlier, earlier.size());
  }

  private Memo(Map<String, byte[]> earlier, int mostNeeded) {
    this.earlier = earlier;
    this.mostNeeded = mostNeeded;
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
   * skipped queries. The oldest of them go, so that a long series of such compiles takes no more
   * memory.
   */
  public Memo next(boolean all) {
    Map<String, byte[]> kept = new LinkedHashMap<>(all ? earlier : Map.of());
    used.forEach(
        (key, answer) -> {
          kept.remove(key);
          kept.put(key, answer);
        });
    int needed = all ? Math.max(mostNeeded, used.size()) : used.size();
    for (Iterator<String> oldest = kept.keySet().iterator();
        kept.size() > needed + SPARE;
        oldest.remove()) {
      oldest.next();
    }
    return new Memo(kept, needed);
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
