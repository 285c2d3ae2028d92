package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Labels;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the origins of an entity's columns. A column can come from the entity's query, from the
 * files that the entity copies, or from other columns of the same row.
 */
final class LineageResolver {
  private final Map<EntityName, Entity> resolved;
  private final Map<String, List<Origin>> origins = new LinkedHashMap<>();

  LineageResolver(Map<EntityName, Entity> resolved) {
    this.resolved = resolved;
  }

  static Lineage ofExternal(String name, List<ColumnSyntax> listed, List<Column> columns) {
    return new Lineage(name, Column.index(columns), Map.of(), labels(listed));
  }

  /** {@code original} is the file set that the entity names in {@code COPY FROM}, if any. */
  Lineage resolve(
      EntityName name,
      Statement.Entity syntax,
      List<Column> columns,
      List<Typer.Output> outputs,
      @Nullable Entity original,
      ColumnHints hints,
      List<Repair> repairs,
      @Nullable Merge merge) {
    // A view's list renames the query's columns.
    List<Column> given =
        syntax.isView() ? columns : outputs.stream().map(Typer.Output::column).toList();
    for (int at = 0; at < Math.min(given.size(), outputs.size()); at++) {
      add(
          given.get(at).key(),
          outputs.get(at).origins().stream().flatMap(this::withRevealedColumns));
    }
    if (original != null) {
      addCopied(syntax, columns, original);
    }
    for (Column column : columns) {
      Set<String> used = new HashSet<>();
      if (column.generation() instanceof Generation.Computed computed) {
        used.addAll(NormalSql.namesIn(computed.expression()));
      }
      Optional.ofNullable(hints.backfills().get(column.key()))
          .ifPresent(backfill -> used.addAll(NormalSql.namesIn(backfill.expression())));
      used.remove(column.key());
      if (!used.isEmpty()) {
        add(
            column.key(),
            derived(name, columns.stream().filter(each -> used.contains(each.key())).toList()));
      }
    }
    repairs.stream()
        .flatMap(repair -> repair.assignments().stream())
        .forEach(
            set ->
                add(
                    set.column().key(),
                    derived(
                        name,
                        given.stream()
                            .filter(
                                each ->
                                    set.uses().contains(each.key())
                                        && !each.key().equals(set.column().key()))
                            .toList())));
    if (merge != null) {
      merge.historyColumns().forEach(bound -> add(bound.key(), derived(name, merge.sequence())));
    }
    return new Lineage(
        name.toString(),
        Column.index(Lists.concat(columns, given)),
        Collections.unmodifiableMap(origins),
        labels(syntax.columns()));
  }

  /**
   * Adds the origins for {@code COPY FROM}. Files are copied whole, so a column may come from any
   * file set in the chain of copies, even if the file sets in between do not list that column.
   */
  private void addCopied(Statement.Entity syntax, List<Column> columns, Entity original) {
    add(
        FileSource.RESCUED_DATA,
        withRevealedColumns(
            Origin.of(original.name().toString(), FileSource.RESCUED_DATA, Origin.Way.DERIVED)));
    List<Entity> chain = original.withOriginals(resolved);
    for (Column column : columns) {
      add(
          column.key(),
          chain.stream()
              .flatMap(
                  set ->
                      Column.find(set.columns(), column.name()).stream()
                          .map(
                              each ->
                                  Origin.of(set.name().toString(), each.name(), Origin.Way.COPY)))
              .limit(1));
    }
    List<Setting> options =
        syntax.clauses().has(Clause.FORMAT)
            ? syntax.clauses().list(Clause.OPTIONS)
            : original.storage().options();
    boolean byPosition =
        "text".equals(original.storage().format())
            || Stream.concat(options.stream(), original.storage().options().stream())
                .anyMatch(
                    option ->
                        option.key().value().equalsIgnoreCase("header")
                            && option.value().value().equalsIgnoreCase("false"));
    // Files without a header are read by position. A column that does not have the same name and
    // position as in the original may then hold any of the original's columns.
    for (int at = 0; byPosition && at < columns.size(); at++) {
      Column column = columns.get(at);
      boolean samePosition =
          at < original.columns().size() && original.columns().get(at).key().equals(column.key());
      if (!samePosition && !FolderPattern.DAY_OF_COPY.equals(column.key() + "=")) {
        add(column.key(), chain.stream().flatMap(set -> derived(set.name(), set.columns())));
      }
    }
  }

  private void add(String key, Stream<Origin> more) {
    origins.put(
        key,
        Stream.concat(origins.getOrDefault(key, List.of()).stream(), more).distinct().toList());
  }

  /**
   * The origin itself and, if it is a hidden column of a file set, the listed columns whose values
   * it can reveal. {@code _rescued_data} may hold any value of the row, as may a record's key and
   * headers, and a file's path holds the values of the partition columns.
   */
  private Stream<Origin> withRevealedColumns(Origin origin) {
    boolean rescued = origin.column().equals(FileSource.RESCUED_DATA);
    Entity files =
        (rescued || origin.column().equals(FileSource.METADATA)) && origin.table().contains(".")
            ? resolved.get(EntityName.parse(origin.table()))
            : null;
    if (files == null
        || files.kind() != EntityKind.FILES
        || !(rescued
            || origin.field().isEmpty()
            || Set.of("file_path", "key", "headers").contains(origin.field().get(0)))) {
      return Stream.of(origin);
    }
    List<Column> revealed =
        files.columns().stream()
            .filter(
                column ->
                    rescued
                        || files.isTopic()
                        || files.storage().partitionedBy().stream()
                            .anyMatch(each -> each.key().equals(column.key())))
            .toList();
    return Stream.concat(
        Stream.of(origin), derived(files.name(), revealed).map(each -> each.through(origin.way())));
  }

  private static Stream<Origin> derived(EntityName table, List<Column> columns) {
    return columns.stream()
        .map(column -> Origin.of(table.toString(), column.name(), Origin.Way.DERIVED));
  }

  private static Labels labels(List<ColumnSyntax> listed) {
    SortedMap<String, Name> subjects = new TreeMap<>();
    listed.forEach(
        column ->
            column
                .options()
                .get(Clause.SUBJECT)
                .ifPresent(subject -> subjects.put(column.name().key(), subject)));
    return new Labels(
        having(Clause.SENSITIVE, listed), having(Clause.DECLASSIFIED, listed), subjects);
  }

  private static Set<String> having(Clause<?> option, List<ColumnSyntax> listed) {
    return listed.stream()
        .filter(column -> column.options().has(option))
        .map(column -> column.name().key())
        .collect(toSet());
  }
}
