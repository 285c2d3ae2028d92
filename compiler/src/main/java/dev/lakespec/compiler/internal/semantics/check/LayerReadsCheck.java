package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.references.LayerReads;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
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
      for (TableRead read : entity.sources()) {
        // A private view's reads were checked against its own layer when it was inlined.
        if (read.relation() instanceof Relation.Own own && !read.inPrivateView()) {
          LayerReads.refusal(entity.layer(), own.table().layer(), own.toString(), read.span())
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }
}
