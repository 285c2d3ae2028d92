package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An author's query as the runtime executes it, and the views of file sets that it needs first. */
public record BoundQuery(List<FileSource> files, String sql) {
  /** {@code merge} is what the query's rows go into, if it is one. */
  static BoundQuery of(Query query, @Nullable Merge merge, Placement placement) {
    Map<View, FileSource> files = new LinkedHashMap<>();
    BiFunction<Entity, TableRead, String> viewOf =
        (set, read) ->
            Quote.name(
                files
                    .computeIfAbsent(
                        new View(set.name(), read.stream()),
                        view ->
                            FileSource.of(
                                set,
                                nameOf(view, query, files.values()),
                                read.stream(),
                                read.stream() && merge != null && merge.sequence().isEmpty(),
                                query.hiddenColumnsOf(set.name()),
                                placement))
                    .view());
    String sql =
        placement.sqlOf(query, merge != null, viewOf, query.exclusions((set, column) -> true));
    return new BoundQuery(List.copyOf(files.values()), sql);
  }

  private record View(EntityName files, boolean stream) {}

  /** A CTE or an alias of the same name would take the view's place, and so would another view. */
  private static String nameOf(View view, Query query, Collection<FileSource> others) {
    boolean alsoStreamed =
        !view.stream()
            && query.reads().stream()
                .anyMatch(read -> read.stream() && read.entity().equals(Optional.of(view.files())));
    Set<String> taken = new HashSet<>(NormalSql.namesIn(query.text()));
    taken.addAll(query.aliases().values());
    others.forEach(other -> taken.add(other.view()));
    return FreshName.of(
        view.files().layer() + "__" + view.files().name() + (alsoStreamed ? "__whole" : ""), taken);
  }
}
