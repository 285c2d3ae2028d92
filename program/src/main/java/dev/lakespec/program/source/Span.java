package dev.lakespec.program.source;

import static java.util.Comparator.comparing;

import dev.lakespec.program.Unstable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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

  /**
   * The place where an author wrote this text. In an expanded template, that is in the template or
   * in an argument.
   */
  public Span written() {
    Provenance origin = file.origin();
    return origin == null ? this : origin.sourceOf(this).written();
  }

  /** If this text is part of an argument, the place in the template where it was put. */
  public Optional<Span> parameter() {
    Provenance origin = file.origin();
    return Optional.ofNullable(origin)
        .map(each -> each.pieceAt(start).parameter())
        .map(Span::written)
        .filter(place -> !written().contains(place));
  }

  /** This span, preceded by the {@code USE} statements that gave it, the outermost first. */
  public List<Span> trail() {
    Provenance origin = file.origin();
    return origin == null
        ? List.of(this)
        : Stream.concat(origin.use().trail().stream(), Stream.of(this)).toList();
  }

  /** Text from a template sorts at the place of its {@code USE}. */
  @Override
  public int compareTo(Span other) {
    return file.origin() == null && other.file.origin() == null
        ? ORDER.compare(this, other)
        : Arrays.compare(trail().toArray(Span[]::new), other.trail().toArray(Span[]::new), ORDER);
  }

  @Override
  public String toString() {
    return file.origin() == null
        ? file.path() + ":" + line() + ":" + column()
        : written() + ", from the USE at " + trail().get(0);
  }

  /**
   * This span in a copy of the file where its text is {@code '***'}. It is for a secret, since a
   * diagnostic prints its source line.
   */
  @Unstable
  public Span redacted() {
    String hidden = "'***'";
    return new Span(
        new SourceFile(
            file.path(), new StringBuilder(file.text()).replace(start, end, hidden).toString()),
        start,
        start + hidden.length());
  }
}
