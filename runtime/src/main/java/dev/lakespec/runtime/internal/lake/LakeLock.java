package dev.lakespec.runtime.internal.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a second process off a local lake. Delta's commits on a local disk are atomic only within
 * one process. The system frees the lock when its holder dies, so none is ever left behind.
 */
final class LakeLock implements AutoCloseable {
  /** Far past the text, which Windows would not let a second process read under the lock. */
  private static final long LOCKED_BYTE = 1 << 20;

  /** Closing any channel to a file frees the process's locks on it, so a second is never opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private LakeLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** {@code purpose} is what a second process is told that this one does. */
  static LakeLock take(Path folder, String purpose) throws IOException {
    Path file = Files.createDirectories(folder).toRealPath().resolve("lock");
    if (!HELD.add(file)) {
      throw inUse("this process");
    }
    LakeLock lock = null;
    try {
      lock =
          new LakeLock(
              file, FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
      if (lock.channel.tryLock(LOCKED_BYTE, 1, false) == null) {
        String holder = new String(Files.readAllBytes(file), UTF_8).strip();
        throw inUse(holder.isEmpty() ? "another process" : holder);
      }
      String holder =
          "process "
              + ProcessHandle.current().pid()
              + " ("
              + purpose
              + ", by "
              + System.getProperty("user.name")
              + ", since "
              + Instant.now().truncatedTo(java.time.temporal.ChronoUnit.SECONDS)
              + ")\n";
      lock.channel.truncate(0).write(ByteBuffer.wrap(holder.getBytes(UTF_8)));
      return lock;
    } catch (IOException | LakeFailure failure) {
      if (lock != null) {
        lock.close();
      }
      HELD.remove(file);
      throw failure;
    }
  }

  private static LakeFailure inUse(String holder) {
    return new LakeFailure(
        "the lake is in use by " + holder,
        "wait for it to end, or stop it; one process at a time opens a local lake");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    } finally {
      HELD.remove(file);
    }
  }
}
