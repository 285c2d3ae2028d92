package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.columns.ListedColumns;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.semantics.typing.PushedFilter;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.PartialRefresh;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks {@code REFRESH BY}, and finds the inputs whose changes it can follow. */
record RefreshResolver(QueryTyping queries, Map<EntityName, Entity> resolved, Report report) {

  /** Empty if the entity has no such clause, or the clause has an error. */
  Optional<PartialRefresh> resolve(
      Statement.Entity syntax,
      ReadResolver.Reads reads,
      List<Column> given,
      List<Column> stored,
      List<Repeatability.Cause> causes) {
    List<Name> names = syntax.clauses().list(Clause.REFRESH_BY);
    if (names.isEmpty()) {
      return Optional.empty();
    }
    int errors = report.errorCount();
    Span span = syntax.clauses().spanOf(Clause.REFRESH_BY);
    ListedColumns.find(names, stored, "`" + syntax.name() + "`", true, report::add);
    names.forEach(
        name ->
            Column.find(stored, name.text()).ifPresent(column -> checkColumn(name, column, given)));
    causes.stream()
        .filter(Repeatability.Cause::changesRows)
        .limit(1)
        .forEach(
            cause ->
                report.add(
                    Code.REFRESH.at(
                        cause.span(),
                        cause.what()
                            + " may give another result in each run, so the rows that REFRESH BY keeps would differ from a whole recompute",
                        "compute the value in an entity upstream or in a view downstream; or remove REFRESH BY")));
    if (report.errorCount() > errors) {
      return Optional.empty();
    }
    List<Column> columns =
        names.stream().map(name -> Column.find(given, name.text()).orElseThrow()).toList();
    List<QueryTyping.Pushed> all =
        queries.pushDown(reads, columns.stream().map(given::indexOf).toList()).stream()
            .flatMap(this::throughViews)
            .toList();
    Set<Relation> blocked = new HashSet<>();
    all.stream()
        .filter(read -> obstacleAt(read).isPresent())
        .forEach(read -> blocked.add(tableOf(read)));
    reads.query().reads().stream()
        .filter(TableRead::needsChangeFeed)
        .forEach(read -> blocked.add(read.relation()));
    Map<Relation, Set<List<String>>> followed = new LinkedHashMap<>();
    all.stream()
        .filter(read -> !blocked.contains(tableOf(read)))
        .forEach(
            read ->
                followed
                    .computeIfAbsent(tableOf(read), any -> new LinkedHashSet<>())
                    .add(read.filter().values()));
    if (followed.isEmpty()) {
      refuse(all, span);
      return Optional.empty();
    }
    return Optional.of(
        new PartialRefresh(
            span,
            columns,
            followed.entrySet().stream()
                .map(
                    each ->
                        new PartialRefresh.Followed(each.getKey(), List.copyOf(each.getValue())))
                .toList()));
  }

  private void checkColumn(Name name, Column stored, List<Column> given) {
    SqlType type = Column.find(given, name.text()).map(Column::type).orElse(null);
    if (type == null) {
      report.add(
          Code.REFRESH.at(
              name.span(),
              "`" + name.text() + "` has no value until the row is written",
              "compute it in the query"));
    } else if (stored.type().withAllParts().stream()
        .anyMatch(part -> part.kind() == TypeKind.CHAR)) {
      report.add(
          Code.REFRESH.at(
              name.span(),
              "Delta cannot compare the CHAR of `" + name.text() + "` in a merge",
              "make it a VARCHAR"));
    } else if (!type.bare().equals(stored.type().bare())
        && !(type.equals(Types.STRING) && stored.type().kind() == TypeKind.VARCHAR)) {
      report.add(
          Code.REFRESH.at(
              name.span(),
              "the query gives `"
                  + name.text()
                  + "` as "
                  + type.sql()
                  + ", and the table stores it as "
                  + stored.type().bare().sql()
                  + ", so two values might become one",
              "CAST it in the query"));
    }
  }

  private Optional<Entity> entityOf(Relation table) {
    return table instanceof Relation.Own own
        ? Optional.ofNullable(resolved.get(own.entity()))
        : Optional.empty();
  }

  /** The views of a {@code QUARANTINE TO FLAG} entity change with its table. */
  private Relation tableOf(QueryTyping.Pushed read) {
    return entityOf(read.table())
        .filter(Entity::isFlagged)
        .<Relation>map(entity -> new Relation.Own(entity.mainTable(), entity.name()))
        .orElse(read.table());
  }

  /**
   * The reads of tables behind a read. An obstacle in a view has no place in this entity's query.
   */
  private Stream<QueryTyping.Pushed> throughViews(QueryTyping.Pushed read) {
    Entity view =
        entityOf(read.table()).filter(entity -> entity.kind() == EntityKind.VIEW).orElse(null);
    if (view == null) {
      return Stream.of(read);
    }
    Stream<QueryTyping.Pushed> below =
        read.filter().values().isEmpty()
            ? view.reads().stream()
                .map(each -> new QueryTyping.Pushed(each.relation(), read.filter(), read.place()))
            : Stream.concat(
                queries.pushDown(view, read.filter().values()).stream()
                    .map(each -> new QueryTyping.Pushed(each.table(), each.filter(), null)),
                view.reads().stream()
                    .filter(TableRead::needsChangeFeed)
                    .map(
                        each ->
                            new QueryTyping.Pushed(
                                each.relation(),
                                new PushedFilter("", List.of(), "through `table_changes`", null),
                                null)));
    return below.flatMap(this::throughViews);
  }

  private Optional<String> obstacleAt(QueryTyping.Pushed read) {
    if (read.filter().values().isEmpty()) {
      return Optional.of("is read " + read.filter().obstacle());
    }
    return entityOf(read.table())
        .flatMap(
            source -> {
              if (source.kind() == EntityKind.FILES) {
                return Optional.of("is a file set, which has no change feed");
              }
              boolean refusesFeed =
                  "false"
                          .equalsIgnoreCase(
                              source.storage().propertyValues().get(DeltaProperty.CHANGE_FEED))
                      || source.tables().stream()
                          .flatMap(table -> source.columnsOf(table).stream())
                          .anyMatch(
                              column ->
                                  Column.find(DeltaColumns.CHANGE_FEED, column.name()).isPresent());
              return refusesFeed ? Optional.of("cannot have a change feed") : Optional.empty();
            });
  }

  private void refuse(List<QueryTyping.Pushed> reads, Span clause) {
    Optional<QueryTyping.Pushed> first =
        reads.stream().filter(read -> obstacleAt(read).isPresent()).findFirst();
    report.add(
        Code.REFRESH.at(
            first.map(QueryTyping.Pushed::place).orElse(clause),
            "REFRESH BY can follow the changes of no input"
                + first
                    .map(read -> ": `" + read.table() + "` " + obstacleAt(read).orElseThrow())
                    .orElse(""),
            "name columns that each row of one input table decides alone, and group and partition by them; or remove REFRESH BY"));
  }
}
