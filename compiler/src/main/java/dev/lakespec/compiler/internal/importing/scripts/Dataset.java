package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A streaming table, a materialized view or a view of a DLT pipeline, as its SQL defines it. */
public final class Dataset {
  /** What a dataset is to the pipeline. */
  public enum Kind {
    STREAMING_TABLE,
    MATERIALIZED_VIEW,
    VIEW,
    TEMPORARY_VIEW
  }

  public final Kind kind;

  /** Its name, its comments and notices, its properties and its keys. */
  public final TableDraft table;

  /** The columns, checks and expectations, as they were written. */
  public final List<Item> items = new ArrayList<>();

  /** Clauses that a spec spells as DLT does. */
  public final List<String> clauses = new ArrayList<>();

  public final List<Flow> flows = new ArrayList<>();
  public @Nullable Tokens query;

  /** {@code column} is null for a constraint. {@code comments} are those above and beside it. */
  public record Item(@Nullable String column, boolean hasType, Tokens sql, List<String> comments) {}

  /**
   * An append flow or, with {@code changes}, one of AUTO CDC. The query of that is only its source.
   */
  public record Flow(
      @Nullable String name,
      boolean once,
      Tokens query,
      @Nullable ChangeFlow changes,
      List<String> comments) {}

  Dataset(Kind kind, TableDraft table) {
    this.kind = kind;
    this.table = table;
  }

  /** All its queries, and the sources of its AUTO CDC flows. */
  public List<Tokens> queries() {
    return Stream.concat(Stream.ofNullable(query), flows.stream().map(Flow::query)).toList();
  }
}
