package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;
import org.apache.spark.sql.connector.expressions.ClusterByTransform;
import org.apache.spark.sql.connector.expressions.IdentityTransform;
import org.apache.spark.sql.connector.expressions.Transform;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Reads a statement that creates a table, a streaming table or a materialized view. */
final class CreateReader {
  private static final String[] OF_A_REFRESH = {"schedule", "trigger on", "refresh policy"};

  /**
   * The words that start a clause. A clause that is not parsed is skipped up to the next of these.
   */
  private static final String[] CLAUSES = {
    "as",
    "cluster by",
    "collation",
    "comment",
    "default collation",
    "flow",
    "location",
    "options",
    "partitioned by",
    "refresh policy",
    "row filter",
    "schedule",
    "tblproperties",
    "trigger on",
    "using",
    "with"
  };

  private final Cursor sql;
  private final KnownTables known;
  private final TableDraft table;
  private final List<Token> clauses = new ArrayList<>();
  private @Nullable Tokens query;
  private @Nullable TableDraft original;

  private CreateReader(Cursor sql, KnownTables known, TableDraft table) {
    this.sql = sql;
    this.known = known;
    this.table = table;
  }

  /** {@code sql} must be positioned at the table's name. */
  static TableDraft read(Cursor sql, KnownTables known) {
    List<String> name = sql.dottedName();
    TableDraft table = new TableDraft(known.nameOf(name), false);
    if (KnownTables.isPath(name)) {
      table.setLocation(name.get(1));
    }
    new CreateReader(sql, known, table).readDefinition();
    return table;
  }

  private void readDefinition() {
    boolean hasList = sql.sees("(") && !seesQuery();
    Cursor list = hasList ? sql.parentheses() : null;
    readClauses();
    if (original != null) {
      table.copyDefinition(original.table());
    }
    List<Token> columns = columns(list == null ? List.of() : list.items());
    List<Token> statement = new ArrayList<>(List.of(sql.inserted("CREATE TABLE t")));
    statement.addAll(columns);
    statement.addAll(clauses);
    take((CreateTable) SparkDdl.parse(statement));
    if (table.columns.isEmpty()) {
      throw new LeftOut("it lists no columns; import the table's folder, or its SHOW CREATE TABLE");
    }
    if (query != null) {
      table.leaveOut("its query: the entity has the columns, and nothing loads it");
    }
  }

  private boolean seesQuery() {
    return sql.sees("select", "values", "from", "with _ as", "with _ ( _", "( select", "( (")
        && !sql.sees("with row");
  }

  private void readClauses() {
    while (!sql.atEnd()) {
      int start = sql.position();
      if (sql.take("as") || seesQuery()) {
        // Databricks shows a bare AS for a table that Python code defines.
        query = sql.atEnd() ? null : sql.rest();
      } else if (sql.sees("stored as", "stored by", "row format")
          || (sql.sees("using _") && !sql.sees("using delta", "using `delta`"))) {
        throw new LeftOut("it is not a Delta table");
      } else if (sql.take("default collation", "collation", "collate")) {
        ColumnReader.leaveOutCollation(sql.value("a collation"), "the table", table);
      } else if (sql.take("with row filter", "row filter")) {
        ColumnReader.readRowFilter(sql, table);
      } else if (sql.take("cluster by auto")) {
        table.clusterAutomatically();
      } else if (sql.take("like", "clone", "shallow clone", "deep clone")) {
        readOriginal();
      } else if (sql.take(OF_A_REFRESH)) {
        sql.skipTo(CLAUSES);
        table.leaveOut(sql.textSince(start));
      } else if (sql.sees("with ( credential")) {
        sql.skip();
        sql.skip();
        table.leaveOut(sql.textSince(start));
      } else if (sql.take("flow")) {
        sql.rest();
        table.leaveOut("its flow: the entity has the columns, and nothing loads it");
      } else if (!sql.take("cluster by none")) {
        sql.skip();
        clauses.addAll(sql.since(start).all());
      }
    }
  }

  private void readOriginal() {
    TableName name = known.nameOf(sql.dottedName());
    original =
        known
            .find(name)
            .orElseThrow(
                () ->
                    new LeftOut(
                        "it copies `"
                            + name
                            + "`, which no earlier statement defines;"
                            + " import the table itself, or its SHOW CREATE TABLE"));
    if (sql.take("version as of", "timestamp as of")) {
      sql.skipTo(CLAUSES);
    }
  }

  /** The column list for Spark, with the types of the query where the script gives none. */
  private List<Token> columns(List<Cursor> items) {
    List<Cursor> listed = items.stream().filter(item -> !ConstraintReader.isOfTable(item)).toList();
    List<Column> typed =
        query != null && listed.stream().noneMatch(ColumnReader::hasType)
            ? QueryColumns.of(query, known)
            : List.of();
    if (listed.isEmpty()) {
      table.columns.addAll(typed);
    } else if (!typed.isEmpty() && typed.size() != listed.size()) {
      throw new LeftOut("it does not list as many columns as its query gives");
    }
    List<Token> tokens = new ArrayList<>();
    for (Cursor item : items) {
      int place = listed.indexOf(item);
      if (place < 0) {
        new ConstraintReader(table, known).readOfTable(item);
      } else {
        tokens.add(item.inserted(place == 0 ? "(" : ","));
        tokens.addAll(
            new ColumnReader(table, known)
                .read(item, typed.isEmpty() ? null : typed.get(place).type()));
        tokens.addAll(item.rest().all());
        if (place == listed.size() - 1) {
          tokens.add(item.inserted(")"));
        }
      }
    }
    return tokens;
  }

  private void take(CreateTable create) {
    UnresolvedTableSpec spec = (UnresolvedTableSpec) create.tableSpec();
    Catalyst.list(create.columns()).stream().map(SparkDdl::column).forEach(table.columns::add);
    for (Transform transform : Catalyst.list(create.partitioning())) {
      if (transform instanceof ClusterByTransform cluster) {
        if (!table.clusterBy.equals(Table.AUTO)) {
          table.clusterBy.addAll(SparkDdl.paths(cluster.columnNames()));
        }
      } else if (transform instanceof IdentityTransform column) {
        table.partitionedBy.add(column.ref().fieldNames()[0]);
      } else {
        table.leaveOut("the partitioning " + transform.describe());
      }
    }
    if (spec.location().isDefined()) {
      table.setLocation(spec.location().get());
    }
    if (spec.comment().isDefined()) {
      table.comment = SparkDdl.orNull(spec.comment());
    }
    new TreeMap<>(CollectionConverters.asJava(spec.properties())).forEach(table::setProperty);
    Catalyst.list(spec.optionExpression().options())
        .forEach(option -> table.leaveOut("the option `" + option._1() + "` of OPTIONS"));
  }
}
