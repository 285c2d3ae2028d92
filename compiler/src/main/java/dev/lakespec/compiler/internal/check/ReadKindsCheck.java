package dev.lakespec.compiler.internal.check;

import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Only what grows by appending can be streamed, and a stored view reads only tables. */
final class ReadKindsCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity reader : model.entities().values()) {
      boolean view = reader.kind() == Entity.Kind.VIEW;
      TableRead copyFrom = reader.storage().copyFrom();
      if (copyFrom != null
          && model
              .entityBehind(copyFrom)
              .filter(source -> source.kind() == Entity.Kind.FILES)
              .isEmpty()) {
        found.add(
            Code.CLAUSES.at(
                copyFrom.span(),
                "COPY FROM copies files, and `" + copyFrom.relation() + "` is no file set",
                "name an entity of a FILES layer"));
      }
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
        } else if (read.stream()) {
          model
              .entityBehind(read)
              .flatMap(source -> checkStream(reader, read, source))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  private static Optional<Diagnostic> checkStream(Entity reader, TableRead read, Entity source) {
    boolean merged =
        source.loading().merge() != null && ((Relation.Own) read.relation()).companion().isEmpty();
    String whole =
        (reader.loading().merge() == null ? "remove STREAM" : "remove STREAM and MERGE BY")
            + ", so that `"
            + reader.name()
            + "` is recomputed whole";
    String refused =
        "`"
            + read.relation()
            + "` is "
            + (merged ? "merged" : source.kind().phrase())
            + ", and STREAM needs something that is only appended to";
    if (source.kind() == Entity.Kind.VIEW) {
      return Optional.of(
          Code.STREAM.at(
              read.span(),
              refused,
              whole + ", or stream from what `" + read.relation() + "` reads"));
    }
    if (read.mode() == TableRead.Mode.APPENDED
        && (merged || source.kind() == Entity.Kind.RECOMPUTED)) {
      return Optional.of(
          Code.STREAM.at(
              read.span(),
              refused,
              // Every run of a recomputed entity replaces rows, so skipChangeCommits would skip
              // them all.
              "add `WITH (readChangeFeed = true)` for every change"
                  + (merged
                      ? ", or `WITH (skipChangeCommits = true)` for commits that only add rows"
                      : "")
                  + "; or "
                  + whole));
    }
    return source
        .storage()
        .property(DeltaProperty.CHANGE_FEED)
        .filter(
            setting ->
                read.mode() == TableRead.Mode.CHANGE_FEED
                    && setting.value().value().equalsIgnoreCase("false"))
        .map(
            setting ->
                Code.STREAM.at(
                    read.span(),
                    "`" + source.name() + "` has its change feed turned off",
                    "remove its property `" + DeltaProperty.CHANGE_FEED + "`"));
  }
}
