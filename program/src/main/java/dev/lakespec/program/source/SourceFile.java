package dev.lakespec.program.source;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The text of one spec file, with its line endings made {@code \n}. */
public final class SourceFile {
  private final String path;
  private final String text;
  private final @Nullable Provenance origin;
  private int @Nullable [] lineStarts;

  /** {@code path} starts at the project folder and uses forward slashes. */
  public SourceFile(String path, String text) {
    this.path = path;
    this.origin = null;
    String withoutBom = text.startsWith("\uFEFF") ? text.substring(1) : text;
    this.text = withoutBom.replace("\r\n", "\n").replace('\r', '\n');
  }

  /**
   * The text that a {@code USE} stands for. It has the path of the file that holds the {@code USE}.
   */
  public SourceFile(Provenance origin, String text) {
    this.path = origin.use().file().path();
    this.text = text;
    this.origin = origin;
  }

  /** Null for a file that an author wrote. */
  public @Nullable Provenance origin() {
    return origin;
  }

  public String path() {
    return path;
  }

  /** Whether this is a part of the standard library, and no file of the project. */
  public boolean isLibrary() {
    return path.startsWith("<");
  }

  public String text() {
    return text;
  }

  /** The line of an offset, counted from 1. */
  public synchronized int lineOf(int offset) {
    if (lineStarts == null) {
      lineStarts =
          IntStream.rangeClosed(0, text.length())
              .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
              .toArray();
    }
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The offset at which the line that holds {@code offset} starts. */
  public int lineStart(int offset) {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** The offset at which the line that holds {@code offset} ends, before its line break. */
  public int lineEnd(int offset) {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end;
  }
}
