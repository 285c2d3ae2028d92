package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.flow.LoadScript.Part;
import dev.lakespec.compiler.internal.flow.LoadScript.Role;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the load of one entity, for the targets that the runtime loads. */
final class LoadWriter {
  private final Entity entity;
  private final Query query;
  private final Placement placement;
  private final Map<String, FileSource> files = new LinkedHashMap<>();

  private final boolean overwrites;

  /** {@code overwrites} is for a recomputed entity, and for the first batch of a full refresh. */
  LoadWriter(Entity entity, Placement placement, boolean overwrites) {
    this.overwrites = overwrites;
    this.entity = entity;
    this.query = requireNonNull(entity.query());
    this.placement = placement;
  }

  LoadScript script() {
    String authored = placement.sqlOf(query, this::fileView, query.metadataExclusions());
    List<FileSource> sources = List.copyOf(files.values());
    CheckedRows rows = new CheckedRows(entity);
    boolean streamed = entity.kind() == Entity.Kind.STREAMED;
    if (!streamed && entity.expectations().isEmpty()) {
      Part write = write(entity.name(), authored);
      return new LoadScript(
          sources,
          null,
          null,
          List.of(write, new Part(Role.COUNT, rows.counts(placement.nameOf(entity.name()).sql()))));
    }
    List<Part> parts =
        new ArrayList<>(List.of(new Part(Role.COUNT, rows.counts(LoadScript.BATCH))));
    for (Constraint expectation : entity.expectations()) {
      if (expectation.action() == Action.FAIL) {
        parts.add(
            new Part(
                Role.GUARD, rows.offenders(expectation, LoadScript.BATCH), expectation.name()));
      }
    }
    // The good rows go first. Delta may refuse them, and then the error table must not hold a part
    // of the batch: the next try, under a mended spec, may have more rows for it.
    parts.add(write(entity.name(), rows.goodRows(LoadScript.BATCH)));
    if (entity.quarantines()) {
      parts.add(write(entity.name().errorTable(), rows.quarantinedRows(LoadScript.BATCH)));
      parts.add(new Part(Role.SAMPLE, rows.quarantinedSample(LoadScript.BATCH)));
    }
    return new LoadScript(
        sources,
        entity.expectations().isEmpty() ? authored : rows.query(authored),
        streamed ? placement.checkpointOf(entity.name()) : null,
        List.copyOf(parts));
  }

  /** By name: the order of a `*` over an EXTERNAL table is known only when it runs. */
  private Part write(EntityName table, String rows) {
    String verb = overwrites ? "INSERT OVERWRITE " : "INSERT INTO ";
    // A plain overwrite makes Delta forget the clustering columns; replacing every row does not.
    boolean keepsClustering =
        overwrites && table.equals(entity.name()) && !entity.storage().clusterBy().isEmpty();
    return new Part(
        Role.WRITE,
        verb
            + placement.nameOf(table).sql()
            + (keepsClustering ? " WITH (replaceWhere = 'true')" : "")
            + " BY NAME\n"
            + rows);
  }

  private String fileView(Entity set, TableRead read) {
    boolean alsoStreamed =
        !read.stream()
            && query.reads().stream()
                .anyMatch(other -> other.stream() && other.relation().equals(read.relation()));
    String view = set.name().layer() + "__" + set.name().name() + (alsoStreamed ? "__whole" : "");
    files.computeIfAbsent(
        view,
        name ->
            new FileSource(
                set.name(),
                name,
                read.stream(),
                query.usesMetadata(),
                requireNonNull(set.storage().format()),
                set.columns(),
                requireNonNull(placement.locationOf(set.name())),
                placement.optionsOf(set)));
    return Quote.name(view);
  }
}
