package dev.lakespec.program.source;

import static java.util.Objects.requireNonNull;

import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the text of an expanded template came from.
 *
 * @param use the statement that asked for the text
 * @param pieces by the offset in the text at which each starts
 */
public record Provenance(String template, Span use, NavigableMap<Integer, Piece> pieces) {
  /**
   * A run of the text.
   *
   * @param source what was copied or, if the lengths differ, what the run was made from
   * @param parameter the place in the template at which an argument was put; null for the
   *     template's own text
   */
  public record Piece(Span source, int length, @Nullable Span parameter) {}

  Piece pieceAt(int offset) {
    return requireNonNull(pieces.floorEntry(offset)).getValue();
  }

  /** The text of the template or of an argument that a span of the expanded text comes from. */
  Span sourceOf(Span span) {
    int last = Math.max(span.start(), span.end() - 1);
    boolean inOnePiece = requireNonNull(pieces.floorKey(last)) <= span.start();
    return part(span, span.start(), inOnePiece).through(part(span, last, inOnePiece));
  }

  private Span part(Span span, int offset, boolean mayBeArgument) {
    int start = requireNonNull(pieces.floorKey(offset));
    Piece piece = pieceAt(offset);
    Span source = piece.source();
    if (piece.parameter() != null && !mayBeArgument) {
      return piece.parameter();
    }
    return piece.length() != source.end() - source.start()
        ? source
        : new Span(
            source.file(),
            source.start() + Math.max(0, span.start() - start),
            Math.min(source.end(), source.start() + span.end() - start));
  }
}
