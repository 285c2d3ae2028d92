package dev.lakespec.compiler.internal.semantics.check;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that each entity reads only from the layers that the READS of its own layer allows. An
 * EXTERNAL table has no layer, so any entity may read it.
 */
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
