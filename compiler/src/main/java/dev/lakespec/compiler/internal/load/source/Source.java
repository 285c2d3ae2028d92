package dev.lakespec.compiler.internal.load.source;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import org.jspecify.annotations.Nullable;

/** Where the rows of a load come from. */
public sealed interface Source {
  BoundQuery query();

  /** Where the load remembers what it has read; null if it reads everything each time. */
  @Nullable String checkpoint();

  static Source of(Entity entity, Placement placement) {
    BoundQuery query =
        FileViews.bind(requireNonNull(entity.query()), entity.loading().mode(), placement);
    return entity.kind() == EntityKind.STREAMED || entity.kind() == EntityKind.SINK
        ? new Streamed(query, placement.checkpointOf(entity.name()))
        : new Whole(query);
  }

  /** Each run evaluates the whole query, as one batch. */
  record Whole(BoundQuery query) implements Source {
    @Override
    public @Nullable String checkpoint() {
      return null;
    }
  }

  /**
   * Each run takes the rows that are new since the checkpoint, in one or more batches. A batch may
   * be tried again.
   */
  record Streamed(BoundQuery query, String checkpoint) implements Source {}
}
