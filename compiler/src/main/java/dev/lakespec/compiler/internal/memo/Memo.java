package dev.lakespec.compiler.internal.memo;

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
 * Catalyst's answers, each under a digest of everything that it was asked. So an edit reaches the
 * queries downstream only as far as it changes their inputs' columns. Failures are never kept.
 */
public final class Memo {
  /** Keeps nothing, and so needs no keys. */
  public static final Memo NONE = new Memo(Map.of());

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

  /**
   * What this compile has used. After errors, which hide queries, it is worth keeping {@code all}.
   */
  public void write(Encoder stored, boolean all) {
    Map<String, byte[]> kept = new HashMap<>(all ? earlier : Map.of());
    kept.putAll(used);
    stored.list(kept.entrySet(), entry -> stored.text(entry.getKey()).bytes(entry.getValue()));
  }

  /** The earlier answer to a question, or else that of {@code work}. */
  @SuppressWarnings("ReferenceEquality")
  public <T> Optional<T> recall(
      Consumer<Encoder> question,
      Supplier<Optional<T>> work,
      BiConsumer<T, Encoder> write,
      Function<Decoder, T> read) {
    if (this == NONE) {
      return work.get();
    }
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
