package dev.lakespec.compiler.internal.semantics.check;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.EntityKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Checks that each read suits the kind of its source. A plain STREAM needs a source that is only
 * appended to, a view cannot read a stream or a file set, and COPY FROM needs a file set.
 */
final class ReadKindsCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity reader : model.entities().values()) {
      boolean view = reader.kind() == EntityKind.VIEW;
      TableRead copyFrom = reader.storage().copyFrom();
      if (copyFrom != null
          && model
              .entityBehind(copyFrom)
              .filter(source -> source.kind() == EntityKind.FILES && !source.isTopic())
              .isEmpty()) {
        found.add(
            Code.CLAUSES.at(
                copyFrom.span(),
                "COPY FROM copies files, and `" + copyFrom.relation() + "` is not a file set",
                "name an entity of a FILES layer"));
      }
      reader.queries().forEach(query -> checkExistingFiles(query).ifPresent(found::add));
      for (TableRead read : reader.reads()) {
        EntityKind input =
            model.entityBehind(read).map(Entity::kind).orElse(EntityKind.WRITTEN_BY_OTHERS);
        if (view && read.stream()) {
          found.add(
              Code.STREAM.at(
                  read.span(),
                  "a view cannot read a stream",
                  "remove STREAM, or make this an ENTITY"));
        } else if (view && input == EntityKind.FILES) {
          found.add(
              Code.CLAUSES.at(
                  read.span(),
                  "a view cannot read the file set `" + read.relation() + "`",
                  "make this an ENTITY, or read a table that is loaded from those files"));
        } else if (read.mode() == TableRead.Mode.TABLE_CHANGES) {
          model
              .entityBehind(read)
              .flatMap(source -> checkChanges(read, source))
              .ifPresent(found::add);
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
        source.loading().mode() instanceof Merge
            && ((Relation.Own) read.relation()).companion().isEmpty();
    String whole =
        reader.kind() == EntityKind.SINK
            ? "stream from a table that only grows"
            : (!(reader.loading().mode() instanceof Merge)
                    ? "remove STREAM"
                    : "remove STREAM and MERGE BY")
                + ", so that `"
                + reader.name()
                + "` is recomputed whole";
    String refused =
        "`"
            + read.relation()
            + "` is "
            + (merged ? "merged" : source.kind().phrase())
            + ", and STREAM needs something that is only appended to";
    if (source.kind() == EntityKind.VIEW) {
      return Optional.of(
          Code.STREAM.at(
              read.span(),
              refused,
              whole + ", or stream from what `" + read.relation() + "` reads"));
    }
    if (read.mode() == TableRead.Mode.APPENDED
        && (merged || source.kind() == EntityKind.RECOMPUTED)) {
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
    return checkFeed(read, source);
  }

  private static Optional<Diagnostic> checkChanges(TableRead read, Entity source) {
    boolean isTable =
        source.kind().isTable()
            && (!source.isFlagged()
                || ((Relation.Own) read.relation()).table().equals(source.mainTable()));
    return isTable
        ? checkFeed(read, source)
        : Optional.of(
            Code.SQL_ANALYSIS.at(
                read.span(),
                "`" + read.relation() + "` is not a table, so it has no change feed",
                source.isFlagged()
                    ? "read the changes of `" + source.mainTable() + "`"
                    : "read the changes of a table that holds these rows"));
  }

  private static Optional<Diagnostic> checkFeed(TableRead read, Entity source) {
    return source
        .storage()
        .property(DeltaProperty.CHANGE_FEED)
        .filter(
            setting -> read.needsChangeFeed() && setting.value().value().equalsIgnoreCase("false"))
        .map(
            setting ->
                Code.STREAM.at(
                    read.span(),
                    "`" + source.name() + "` has its change feed turned off",
                    "remove its property `" + DeltaProperty.CHANGE_FEED + "`"));
  }

  /** A query's checkpoint has one list of the files that it leaves out. */
  private static Optional<Diagnostic> checkExistingFiles(Query query) {
    Predicate<TableRead> leavesOut =
        read -> "false".equals(read.options().get(FileSource.INCLUDE_EXISTING));
    Set<Relation> partial =
        query.reads().stream().filter(leavesOut).map(TableRead::relation).collect(toSet());
    return query.reads().stream()
        .filter(read -> partial.contains(read.relation()) && !leavesOut.test(read))
        .findFirst()
        .map(
            read ->
                Code.STREAM.at(
                    read.span(),
                    "another read of `"
                        + read.relation()
                        + "` in this query leaves out its existing files",
                    "give both reads that option, or move one of them into a FLOW"));
  }
}
