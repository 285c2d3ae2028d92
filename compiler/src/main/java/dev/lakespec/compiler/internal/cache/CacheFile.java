package dev.lakespec.compiler.internal.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One file of the cache. The file is used only if its checksum is right and this exact build of
 * Lakespec wrote it. It is replaced atomically, so a concurrent command reads either the old
 * content or the new.
 */
final class CacheFile {
  private final Path file;

  CacheFile(Path project, String name) {
    // `.cache` cannot clash with an environment's folder, since no environment's name starts with a
    // dot.
    this.file = project.resolve(".lakespec/.cache").resolve(name);
  }

  Optional<Decoder> read() {
    try {
      byte[] bytes = Files.readAllBytes(file);
      int end = bytes.length - Long.BYTES;
      if (end < 0 || ByteBuffer.wrap(bytes).getLong(end) != Checksum.of(bytes, end)) {
        return Optional.empty();
      }
      Decoder content = new Decoder(bytes);
      return Optional.of(content).filter(any -> content.text().equals(Build.IDENTITY));
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  /** Ignores a failure to write: without the cache, a project only compiles more slowly. */
  void write(Consumer<Encoder> content) {
    Encoder encoder = new Encoder().text(Build.IDENTITY);
    content.accept(encoder);
    byte[] bytes = encoder.toBytes();
    Path draft =
        file.resolveSibling(
            file.getFileName() + "." + ProcessHandle.current().pid() + "." + System.nanoTime());
    try {
      Path ignore = Files.createDirectories(draft.getParent()).resolveSibling(".gitignore");
      if (!Files.exists(ignore)) {
        Files.writeString(ignore, "*\n");
      }
      Files.write(
          draft,
          ByteBuffer.allocate(bytes.length + Long.BYTES)
              .put(bytes)
              .putLong(Checksum.of(bytes, bytes.length))
              .array());
      Files.move(draft, file, java.nio.file.StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException unwritable) {
      draft.toFile().delete();
    }
  }
}
