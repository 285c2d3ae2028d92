package dev.lakespec.program.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads text that ships in the jars. */
public final class Resources {
  private Resources() {}

  public static Optional<String> text(Class<?> beside, String name) {
    try (InputStream stream = beside.getResourceAsStream(name)) {
      return stream == null
          ? Optional.empty()
          : Optional.of(new String(stream.readAllBytes(), UTF_8));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** The lines of a resource that are neither empty nor {@code #} comments. */
  public static List<String> lines(Class<?> beside, String name) {
    return text(beside, name)
        .orElseThrow()
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  public static List<String> words(Class<?> beside, String name) {
    return lines(beside, name).stream()
        .flatMap(line -> Arrays.stream(line.strip().split("\\s+")))
        .toList();
  }
}
