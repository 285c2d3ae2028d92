package dev.lakespec.compiler.internal.preview;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.load.rows.CheckedRows;
import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.load.source.FileSetReader;
import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.load.source.QueryBinder;
import dev.lakespec.compiler.internal.load.write.TableWrites;
import dev.lakespec.compiler.internal.load.write.WriteStrategy;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.preview.Preview;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Binds queries so that they read streams as tables. An input that the lake lacks becomes a CTE,
 * which computes the rows that its first load would give.
 */
final class WholeReads {
  private static final String BATCH = "batch";

  private final Placement placement;
  private final Predicate<Preview.Probe> ask;
  private final Map<EntityName, Boolean> loaded = new LinkedHashMap<>();
  private final Map<String, FileSource> files = new LinkedHashMap<>();
  private final Map<String, String> ctes = new LinkedHashMap<>();

  WholeReads(Placement placement, Predicate<Preview.Probe> ask) {
    this.placement = placement;
    this.ask = ask;
  }

  /** A query that has been bound here, with all that it needs. */
  BoundQuery completed(String query) {
    return new BoundQuery(
        List.copyOf(files.values()),
        ctes.isEmpty() ? query : SqlFormat.with(ctes) + "SELECT * FROM " + block(query));
  }

  List<EntityName> computed() {
    return loaded.keySet().stream()
        .filter(name -> !requireNonNull(loaded.get(name)))
        .sorted()
        .toList();
  }

  private static String block(String query) {
    return SqlFormat.block(List.of(query));
  }

  /** The rows that all of an entity's queries give. A view's have the names of its columns. */
  String rowsGivenTo(Entity entity) {
    List<String> queries = entity.queries().stream().map(this::bind).toList();
    if (entity.kind() == EntityKind.VIEW) {
      return "SELECT * FROM "
          + block(queries.get(0))
          + " AS v ("
          + Quote.names(Column.names(entity.columns()))
          + ")";
    }
    return queries.size() == 1
        ? queries.get(0)
        : queries.stream()
            .map(
                query ->
                    SqlFormat.filled("SELECT", Column.quotedNames(entity.given()))
                        + "\nFROM "
                        + block(query))
            .collect(joining("\nUNION ALL\n"));
  }

  String bind(Query query) {
    FileSetReader reader =
        new FileSetReader() {
          @Override
          public String sqlOf(Entity set, TableRead read) {
            return fileSet(set, query.hiddenColumnsOf(set.name()));
          }

          /** The SQL stands for the whole read, so that no STREAM is left. */
          @Override
          public boolean isSubquery(Entity set) {
            return true;
          }

          @Override
          public boolean exposes(Entity set, String hiddenColumn) {
            return true;
          }
        };
    return new QueryBinder(query, false, placement).sql(reader, this::replacementOf);
  }

  private Optional<String> replacementOf(TableRead read) {
    Entity source = placement.model().entityBehind(read).orElse(null);
    if (read.mode() == TableRead.Mode.TABLE_CHANGES) {
      return Optional.empty();
    }
    Optional<String> computed =
        Optional.ofNullable(source)
            .filter(entity -> entity.kind() == EntityKind.VIEW || !isLoaded(entity))
            .map(entity -> cteOf(entity, (Relation.Own) read.relation()));
    String table = computed.orElseGet(() -> placement.sqlOf(read.relation()));
    return read.mode() == TableRead.Mode.CHANGE_FEED
        ? Optional.of(
            "(SELECT *, 'insert' AS _change_type, 0L AS _commit_version, current_timestamp() AS _commit_timestamp FROM "
                + table
                + ")")
        : Optional.of(table).filter(any -> read.stream() || computed.isPresent());
  }

  /** A copy that has no files yet is read from its original. */
  String fileSet(Entity set, List<String> hidden) {
    Entity original =
        Optional.ofNullable(set.storage().copyFrom()).flatMap(placement::fileSet).orElse(null);
    if (original == null || isLoaded(set)) {
      FileSource source = viewOf(set, hidden);
      files.put(source.view(), source);
      return Quote.name(source.view());
    }
    Stream<String> items =
        set.columns().stream()
            .map(
                column ->
                    "CAST("
                        + (Column.find(original.columns(), column.name()).isPresent()
                            ? Quote.name(column.name())
                            : FolderPattern.DAY_OF_COPY.equals(column.key() + "=")
                                ? FileSource.METADATA + ".file_modification_time::DATE"
                                : "NULL")
                        + " AS "
                        + column.type().bare().sql()
                        + ") AS "
                        + Quote.name(column.name()));
    return block(
        SqlFormat.filled("SELECT", Stream.concat(items, hidden.stream()).toList())
            + "\nFROM "
            + fileSet(
                original,
                Stream.concat(Stream.of(FileSource.METADATA), hidden.stream())
                    .distinct()
                    .toList()));
  }

  private FileSource viewOf(Entity set, List<String> hidden) {
    return FileViews.whole(set, nameOf(set.name()) + String.join("", hidden), hidden, placement);
  }

  /** A name that no author would give to a CTE. */
  static String nameOf(EntityName table) {
    return "lakespec__" + table.layer() + "__" + table.name();
  }

  /**
   * A table is loaded if it has a row, and the columns that the spec gives it. A file set is loaded
   * if it has a row.
   */
  private boolean isLoaded(Entity entity) {
    return loaded.computeIfAbsent(
        entity.name(),
        any -> {
          if (entity.kind() == EntityKind.FILES) {
            FileSource view = viewOf(entity, List.of());
            return ask.test(
                new Preview.Probe(
                    null,
                    new BoundQuery(
                        List.of(view),
                        "SELECT true FROM " + Quote.name(view.view()) + " LIMIT 1")));
          }
          String row = new SqlType.StructOf(entity.columnsOf(entity.mainTable())).bare().sql();
          ObjectName table = placement.nameOf(entity.mainTable());
          // Nothing can stand in for the rows that others write.
          return ask.test(
              new Preview.Probe(
                  table,
                  new BoundQuery(
                      List.of(),
                      entity.query() == null
                          ? "SELECT true"
                          : "SELECT typeof(struct(*)) = typeof(CAST(NULL AS "
                              + row
                              + ")) FROM "
                              + table.sql()
                              + " LIMIT 1")));
        });
  }

  private String cteOf(Entity entity, Relation.Own table) {
    String name = nameOf(table.table());
    if (!ctes.containsKey(name)) {
      String rows =
          entity.kind() == EntityKind.VIEW
              ? rowsGivenTo(entity)
              : entity.query() == null
                  ? withColumns(entity.columns(), List.of(), "SELECT 1 WHERE false")
                  : firstLoadOf(entity, table);
      ctes.put(name, rows);
    }
    return name;
  }

  private String firstLoadOf(Entity entity, Relation.Own table) {
    CheckedRows checked = new CheckedRows(entity);
    RoutedRows rows = new RoutedRows(entity, BATCH);
    Map<String, String> steps = new LinkedHashMap<>();
    steps.put(BATCH, checked.query(rowsGivenTo(entity)));
    if (entity.loading().mode().takesSnapshots()) {
      String snapshot = Quote.name(entity.loading().mode().sequence().get(0).name());
      steps.put("snapshots", requireNonNull(steps.remove(BATCH)));
      steps.put(
          BATCH,
          "SELECT * FROM snapshots WHERE "
              + snapshot
              + " = (SELECT max("
              + snapshot
              + ") FROM snapshots)");
    }
    List<Column> columns = entity.columnsOf(table.table());
    List<Column> lacking = Column.except(entity.columns(), entity.given());
    List<Column> filled =
        lacking.stream()
            .filter(
                column ->
                    column.generation() instanceof Generation.Default
                        || column.generation() instanceof Generation.Computed)
            .toList();
    String result;
    if (table.companion().isEmpty()) {
      List<String> items =
          Lists.concat(List.of("*"), checked.filledIn(Column.index(filled).keySet()));
      String good = WriteStrategy.of(new TableWrites(entity, placement, true)).firstRows(rows);
      result =
          withColumns(
              columns,
              Column.except(
                  columns,
                  lacking.stream()
                      .filter(column -> column.generation() != null && !filled.contains(column))
                      .toList()),
              SqlFormat.clause("SELECT", items) + "\nFROM " + block(good));
    } else if (entity.isFlagged()) {
      result =
          withColumns(columns, Column.except(columns, lacking), rows.flagged())
              + (table.companion().get() == Companion.ERROR
                  ? "\nWHERE " + Entity.FLAG.name() + " = 1"
                  : "");
    } else {
      result = table.companion().get() == Companion.ERROR ? rows.quarantined() : rows.all();
    }
    return SqlFormat.with(steps) + result;
  }

  /**
   * Exactly these columns. Those that the query does not give are NULL, or numbered if Delta would
   * number them.
   */
  private static String withColumns(List<Column> wanted, List<Column> given, String query) {
    List<String> items =
        wanted.stream()
            .map(
                column ->
                    "CAST("
                        + (Column.find(given, column.name()).isPresent()
                            ? Quote.name(column.name())
                            : column.generation() instanceof Generation.Identity
                                ? "monotonically_increasing_id() + 1"
                                : "NULL")
                        + " AS "
                        + column.type().bare().sql()
                        + ") AS "
                        + Quote.name(column.name()))
            .toList();
    return SqlFormat.clause("SELECT", items) + "\nFROM " + block(query);
  }
}
