package dev.lakespec.compiler.internal.check;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.TableRead;
import java.util.ArrayList;
import java.util.List;

/** Only what grows by appending can be streamed, and a stored view reads only tables. */
final class ReadKindsCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity reader : model.entities().values()) {
      boolean view = reader.kind() == Entity.Kind.VIEW;
      for (TableRead read : reader.reads()) {
        Entity.Kind input =
            model.entityBehind(read).map(Entity::kind).orElse(Entity.Kind.WRITTEN_BY_OTHERS);
        if (view && read.stream()) {
          found.add(
              Code.STREAM.at(
                  read.span(),
                  "a view cannot read a stream",
                  "remove STREAM, or make this an ENTITY"));
        } else if (view && input == Entity.Kind.FILES) {
          found.add(
              Code.CLAUSES.at(
                  read.span(),
                  "a view cannot read the file set `" + read.relation() + "`",
                  "make this an ENTITY, or read a table that is loaded from those files"));
        } else if (read.stream()
            && (input == Entity.Kind.VIEW || input == Entity.Kind.RECOMPUTED)) {
          found.add(
              Code.STREAM.at(
                  read.span(),
                  "`"
                      + read.relation()
                      + "` is "
                      + input.phrase()
                      + ", and STREAM needs something that is only appended to",
                  "remove STREAM, so that `"
                      + reader.name()
                      + "` is recomputed whole, or stream from what `"
                      + read.relation()
                      + "` reads"));
        }
      }
    }
    return found;
  }
}
