package dev.lakespec.compiler.internal.check;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import java.util.ArrayList;
import java.util.List;

/** Holds each query to the layers that READS allows. An EXTERNAL table has no layer. */
final class LayerReadsCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      Layer layer = entity.layer();
      for (TableRead read : entity.sources()) {
        if (read.relation() instanceof Relation.Own own && !layer.mayRead(own.table().layer())) {
          List<String> allowed = requireNonNull(layer.reads());
          found.add(
              Code.LAYER_READS.at(
                  read.span(),
                  "layer `" + layer.name() + "` may not read `" + own + "`",
                  (allowed.isEmpty() ? "" : "read from " + Suggestions.oneOf(allowed) + ", or ")
                      + "add `"
                      + own.table().layer()
                      + "` to the READS of `"
                      + layer.name()
                      + "`"));
        }
      }
    }
    return found;
  }
}
