package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.load.EntityKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Warns about a merge that would get deletes wrong. A source that is delivered whole reports no
 * deletes, and the change feed of a recomputed entity reports every row as deleted.
 */
final class MergeSourcesCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      if (!(entity.loading().mode() instanceof Merge merge)) {
        continue;
      }
      for (TableRead read : entity.reads()) {
        Entity source = model.entityBehind(read).filter(any -> read.stream()).orElse(null);
        if (source == null) {
          continue;
        }
        if (read.mode() != TableRead.Mode.CHANGE_FEED
            && "full".equals(source.storage().variables().values().get("loading"))) {
          found.add(
              Code.MERGE_SOURCE.at(
                  merge.span(),
                  "`"
                      + source.name()
                      + "` is delivered whole, so this merge cannot see which rows were deleted",
                  "remove STREAM and write `SNAPSHOT BY (the column that dates a delivery)`, or put `-- lakespec: allow "
                      + Code.MERGE_SOURCE.id()
                      + "` above it"));
        } else if (read.mode() == TableRead.Mode.CHANGE_FEED
            && source.kind() == EntityKind.RECOMPUTED
            && merge.deletion() != null
            && !merge.followsCommits()) {
          found.add(
              Code.MERGE_SOURCE.at(
                  merge.span(),
                  "each run of `"
                      + source.name()
                      + "` deletes and inserts every row, and a delete wins over an insert with the same sequence value",
                  "write `SEQUENCE BY (_commit_version)`"));
        }
      }
    }
    return found;
  }
}
