package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.sql.Volatility;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks the query of an entity with {@code SNAPSHOT BY}, and finds out whether a run can tell
 * which files hold which snapshot.
 */
record SnapshotResolver(QueryTyping queries, Map<EntityName, Entity> resolved, Report report) {

  /** {@code merge} is null if the clause has an error. */
  @Nullable Merge resolve(
      Statement.Entity syntax, ReadResolver.Reads reads, Query query, @Nullable Merge merge) {
    Optional<TableRead> stream = query.reads().stream().filter(TableRead::stream).findFirst();
    stream.ifPresent(
        read ->
            report.add(
                Code.STREAM.at(
                    read.span(),
                    "SNAPSHOT BY reads each snapshot whole, and a stream may give only a part of one",
                    "remove STREAM; a run still reads only the new snapshots")));
    if (merge == null || stream.isPresent() || syntax.clauses().has(Clause.UNCHECKED_READS)) {
      return merge;
    }
    Column column = Column.find(query.columns(), merge.sequence().get(0).name()).orElseThrow();
    List<QueryTyping.Pushed> all =
        queries.pushDown(reads, List.of(query.columns().indexOf(column)));
    Set<Relation> reached =
        all.stream()
            .filter(read -> !read.filter().values().isEmpty())
            .map(QueryTyping.Pushed::table)
            .collect(toSet());
    Map<EntityName, List<String>> files = new LinkedHashMap<>();
    for (QueryTyping.Pushed read : all) {
      if (reached.contains(read.table())) {
        if (read.filter().values().isEmpty()
            || !(read.table() instanceof Relation.Own own)
            || !isOfFile(
                read.filter().values().get(0), requireNonNull(resolved.get(own.entity())))) {
          return merge;
        }
        files
            .computeIfAbsent(own.entity(), any -> new ArrayList<>())
            .add(read.filter().values().get(0));
      }
    }
    return merge.with(new Merge.Snapshots(files));
  }

  /**
   * Whether a file alone decides the value. A constant or the clock gives the rows of an unchanged
   * file to a new snapshot.
   */
  private static boolean isOfFile(String value, Entity source) {
    return source.kind() == EntityKind.FILES
        && Volatility.firstIn(SqlScanner.tokens(value), Set.of(), true).isEmpty()
        && NormalSql.namesIn(value).stream()
            .anyMatch(
                name ->
                    name.equals(FileSource.METADATA)
                        || Column.find(source.columns(), name).isPresent());
  }
}
