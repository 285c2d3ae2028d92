package dev.lakespec.compiler.internal.load.source;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.WriteMode;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Reads file sets as the runtime does: each through a temporary view, whose name cannot clash with
 * a name in the author's query.
 */
public final class FileViews implements FileSetReader {
  private final Query query;
  private final boolean inOrder;
  private final Placement placement;
  private final Map<Read, FileSource> views = new LinkedHashMap<>();

  private record Read(EntityName files, boolean stream, Map<String, String> options) {}

  private FileViews(Query query, boolean inOrder, Placement placement) {
    this.query = query;
    this.inOrder = inOrder;
    this.placement = placement;
  }

  /** Binds the query of a view or an assertion. */
  public static BoundQuery bind(Query query, Placement placement) {
    return bind(query, WriteMode.Insert.NOTHING, placement);
  }

  /** Binds a query whose rows are written in the given mode. */
  static BoundQuery bind(Query query, WriteMode mode, Placement placement) {
    FileViews reader = new FileViews(query, mode.dependsOnRowOrder(), placement);
    String sql = new QueryBinder(query, mode instanceof Merge, placement).sql(reader);
    return new BoundQuery(List.copyOf(reader.views.values()), sql);
  }

  /**
   * Binds a sink's query with other SQL in the place of some reads. Its views have the names that
   * they have in the sink's load.
   */
  public static String bind(
      Query query, Placement placement, Function<TableRead, UnaryOperator<String>> wrapping) {
    return new QueryBinder(query, false, placement)
        .wrapped(new FileViews(query, false, placement), wrapping);
  }

  /** A file set that is read whole, under the given name and with the given hidden columns. */
  public static FileSource whole(
      Entity files, String view, List<String> hidden, Placement placement) {
    return source(files, view, new Read(files.name(), false, Map.of()), false, hidden, placement);
  }

  private static FileSource source(
      Entity files,
      String view,
      Read read,
      boolean inOrder,
      List<String> hidden,
      Placement placement) {
    Storage storage = files.storage();
    Map<String, String> options = placement.optionsOf(files);
    options.keySet().removeAll(FileOptions.OF_SPARKS_READER);
    options.putAll(read.options());
    if (storage.copyFrom() != null) {
      options.put(FileSource.COPIES, "true");
    }
    return new FileSource(
        files.name(),
        view,
        read.stream(),
        inOrder,
        hidden,
        requireNonNull(storage.format()),
        files.columns().stream().map(column -> column.bare().sql()).toList(),
        storage.partitionedBy().stream().map(Name::text).toList(),
        storage.pattern() == null ? null : storage.pattern().text(),
        placement.addressOf(files.name()),
        options,
        placement.topicsOf(files).orElse(null));
  }

  @Override
  public String sqlOf(Entity files, TableRead read) {
    return Quote.name(
        views
            .computeIfAbsent(
                new Read(files.name(), read.stream(), read.options()),
                each ->
                    source(
                        files,
                        nameOf(each),
                        each,
                        read.stream() && inOrder,
                        query.hiddenColumnsOf(files.name()),
                        placement))
            .view());
  }

  @Override
  public boolean isSubquery(Entity files) {
    return false;
  }

  @Override
  public boolean exposes(Entity files, String hiddenColumn) {
    return true;
  }

  /**
   * A name for the view that no CTE, alias or other view of this query has, since any of those
   * would shadow the view.
   */
  private String nameOf(Read read) {
    boolean alsoStreamed =
        !read.stream()
            && query.reads().stream()
                .anyMatch(
                    other -> other.stream() && other.entity().equals(Optional.of(read.files())));
    Set<String> taken = new HashSet<>(NormalSql.namesIn(query.text()));
    taken.addAll(query.aliases().values());
    views.values().forEach(other -> taken.add(other.view()));
    return FreshName.of(
        read.files().layer() + "__" + read.files().name() + (alsoStreamed ? "__whole" : ""), taken);
  }
}
