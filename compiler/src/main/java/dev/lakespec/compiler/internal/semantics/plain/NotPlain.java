package dev.lakespec.compiler.internal.semantics.plain;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends the attempt to parse or type some SQL without Catalyst. */
final class NotPlain extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotPlain() {
    super(null, null, false, false);
  }

  static void unless(boolean plain) {
    if (!plain) {
      throw new NotPlain();
    }
  }

  static <T> T unlessPresent(@Nullable T value) {
    if (value == null) {
      throw new NotPlain();
    }
    return value;
  }

  /** The result of the work, or nothing if it gave up. */
  static <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (NotPlain gaveUp) {
      return Optional.empty();
    }
  }
}
