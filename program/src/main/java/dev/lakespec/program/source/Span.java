package dev.lakespec.program.source;

import static java.util.Comparator.comparing;

import java.util.Comparator;

/** A range of a spec file, in UTF-16 units: {@code start} is inside it, {@code end} is not. */
public record Span(SourceFile file, int start, int end) implements Comparable<Span> {
  private static final Comparator<Span> ORDER =
      comparing((Span span) -> span.file().path())
          .thenComparingInt(Span::start)
          .thenComparingInt(Span::end);

  public String text() {
    return file.text().substring(start, end);
  }

  public int line() {
    return file.lineOf(start);
  }

  /** The column, in code points, counted from 1. */
  public int column() {
    return file.text().codePointCount(file.lineStart(start), start) + 1;
  }

  /** From the start of this span to the end of {@code last}, if that follows in the same file. */
  public Span through(Span last) {
    return last.file.equals(file) && last.end > end ? new Span(file, start, last.end) : this;
  }

  /** The empty span after this one. */
  public Span atEnd() {
    return new Span(file, end, end);
  }

  public boolean contains(Span other) {
    return other.file.equals(file) && other.start >= start && other.end <= end;
  }

  @Override
  public int compareTo(Span other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return file.path() + ":" + line() + ":" + column();
  }
}
