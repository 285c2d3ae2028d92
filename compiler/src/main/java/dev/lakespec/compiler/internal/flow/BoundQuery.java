package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An author's query as the runtime executes it, and the views of file sets that it needs first. */
public record BoundQuery(List<FileSource> files, String sql) {
  /** {@code merge} is what the query's rows go into, if it is one. */
  static BoundQuery of(Query query, @Nullable Merge merge, Placement placement) {
    Map<String, FileSource> files = new LinkedHashMap<>();
    BiFunction<Entity, TableRead, String> viewOf =
        (set, read) -> {
          boolean alsoStreamed =
              !read.stream()
                  && query.reads().stream()
                      .anyMatch(
                          other -> other.stream() && other.relation().equals(read.relation()));
          String view =
              set.name().layer() + "__" + set.name().name() + (alsoStreamed ? "__whole" : "");
          files.computeIfAbsent(
              view,
              name ->
                  FileSource.of(
                      set,
                      name,
                      read.stream(),
                      read.stream() && merge != null && merge.sequence().isEmpty(),
                      query.hiddenColumnsOf(set.name()),
                      placement));
          return Quote.name(view);
        };
    String sql =
        placement.sqlOf(query, merge != null, viewOf, query.exclusions((set, column) -> true));
    return new BoundQuery(List.copyOf(files.values()), sql);
  }
}
