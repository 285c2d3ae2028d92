package dev.lakespec.compiler.internal.semantics.references;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Suggestions;
import java.util.List;
import java.util.Optional;

/** The rule of a layer's {@code READS}. */
public final class LayerReads {
  private LayerReads() {}

  /** The error, if {@code reader} may not read this table of the layer {@code read}. */
  public static Optional<Diagnostic> refusal(Layer reader, String read, String table, Span span) {
    if (reader.mayRead(read)) {
      return Optional.empty();
    }
    List<String> allowed = requireNonNull(reader.reads());
    return Optional.of(
        Code.LAYER_READS.at(
            span,
            "layer `" + reader.name() + "` may not read `" + table + "`",
            (allowed.isEmpty() ? "" : "read from " + Suggestions.oneOf(allowed) + ", or ")
                + "add `"
                + read
                + "` to the READS of `"
                + reader.name()
                + "`"));
  }
}
