package dev.lakespec.compiler.internal.model;

import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.ColumnHints;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Span;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file set, a table or a view.
 *
 * @param fields empty if an error hides them
 */
public record Entity(
    EntityName name,
    Span span,
    Kind kind,
    Layer layer,
    @Nullable String comment,
    List<String> notes,
    List<Field> fields,
    List<Constraint> constraints,
    @Nullable Query query,
    Storage storage,
    @Nullable EntityName renamedFrom,
    ColumnHints hints) {
  /** The columns that an error table has beyond the query's. */
  public static final List<Column> ERROR_COLUMNS =
      List.of(
          Column.of("_violations", new SqlType.ArrayOf(Types.STRING)),
          Column.of("_rejected_at", Types.TIMESTAMP));

  /** Where the rows come from. */
  public enum Kind {
    FILES("a file set"),
    WRITTEN_BY_OTHERS("a table with no query"),
    RECOMPUTED("recomputed whole"),
    STREAMED("streamed"),
    VIEW("a view");

    private final String phrase;

    Kind(String phrase) {
      this.phrase = phrase;
    }

    /** Completes "the entity is ...". */
    public String phrase() {
      return phrase;
    }

    public boolean isLoaded() {
      return this == RECOMPUTED || this == STREAMED;
    }

    public boolean isTable() {
      return isLoaded() || this == WRITTEN_BY_OTHERS;
    }
  }

  /** A column, with its place and the author's comments on it. */
  public record Field(Column column, Span span, List<String> notes) {}

  public List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  public List<TableRead> reads() {
    return query == null ? List.of() : query.reads();
  }

  /** The entities that its query reads, or whose error tables it reads. */
  public List<EntityName> inputs() {
    return reads().stream()
        .flatMap(
            read ->
                read.relation() instanceof Relation.Own own
                    ? Stream.of(own.entity())
                    : Stream.empty())
        .distinct()
        .toList();
  }

  public List<Constraint> checks() {
    return constraints.stream().filter(each -> each.action() == null).toList();
  }

  public List<Constraint> expectations() {
    return constraints.stream().filter(each -> each.action() != null).toList();
  }

  public boolean quarantines() {
    return kind.isLoaded()
        && constraints.stream().anyMatch(each -> each.action() == Action.QUARANTINE);
  }

  /** The columns of the error table: a quarantined row is kept as the query gave it. */
  public List<Column> errorColumns() {
    return query == null || query.columns().isEmpty()
        ? List.of()
        : Stream.concat(query.columns().stream(), ERROR_COLUMNS.stream()).toList();
  }
}
