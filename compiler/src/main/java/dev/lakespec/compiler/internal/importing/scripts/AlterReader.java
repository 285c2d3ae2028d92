package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.typing.SparkTypes;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumnSpec;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumns;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableClusterBy;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetTableLocation;
import org.apache.spark.sql.catalyst.plans.logical.SetTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.UnsetTableProperties;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Applies the statements that change a table to what is known of it. */
final class AlterReader {
  private final Cursor sql;
  private final TableDraft table;
  private final KnownTables known;

  AlterReader(Cursor sql, TableDraft table, KnownTables known) {
    this.sql = sql;
    this.table = table;
    this.known = known;
  }

  /** Reads what follows {@code ALTER TABLE name}. */
  void read() {
    if (sql.sees(
        "add constraint _ _",
        "add primary key",
        "add foreign key",
        "add unique (",
        "add check (")) {
      sql.skip();
      sql.items().forEach(new ConstraintReader(table, known)::readOfTable);
    } else if (sql.take("add columns", "add column")) {
      listed().forEach(this::addColumn);
    } else if (sql.take("drop constraint if exists", "drop constraint")) {
      String name = Name.key(sql.value("a name"));
      table.checks.remove(name);
      table.keys.removeIf(key -> name.equals(key.name()));
    } else if (sql.take("drop primary key")) {
      table.keys.removeIf(key -> key.kind() == KeyKind.PRIMARY);
    } else if (sql.take("drop foreign key if exists", "drop foreign key")) {
      List<String> columns = listed().stream().map(item -> item.value("a column")).toList();
      table.keys.removeIf(
          key ->
              key.target() != null
                  && key.columns().size() == columns.size()
                  && columns.stream().allMatch(key::hasColumn));
    } else if (sql.take("drop columns", "drop column")) {
      dropColumns();
    } else if (sql.take("rename column")) {
      int place = placeOf(sql.dottedName());
      sql.take("to");
      renameColumn(place, sql.value("a name"));
    } else if (sql.take("set row filter")) {
      ColumnReader.readRowFilter(sql, table);
    } else if (sql.take("drop row filter")) {
      table.rowFilter = null;
    } else if (sql.take("cluster by auto")) {
      table.clusterAutomatically();
    } else if (sql.sees("set tags", "unset tags")) {
      readTags(table.tags);
    } else {
      readColumnChange();
    }
  }

  /** The items of a list that may be written without its parentheses. */
  private List<Cursor> listed() {
    return (sql.sees("(") ? sql.parentheses() : sql).items();
  }

  private void addColumn(Cursor item) {
    List<Token> statement = new ArrayList<>(List.of(item.inserted("CREATE TABLE t (")));
    statement.addAll(new ColumnReader(table, known).read(item, null));
    statement.add(item.inserted(")"));
    Column column = SparkDdl.column(((CreateTable) SparkDdl.parse(statement)).columns().head());
    int place =
        item.take("first")
            ? 0
            : item.take("after") ? placeOf(item.dottedName()) + 1 : table.columns.size();
    if (table.indexOf(column.name()) >= 0) {
      throw new LeftOut("the table has a column `" + column.name() + "` already");
    }
    table.columns.add(place, column);
  }

  private void dropColumns() {
    boolean ifExists = sql.take("if exists");
    for (Cursor item : listed()) {
      List<String> path = item.dottedName();
      if (!ifExists || table.indexOf(path.get(0)) >= 0) {
        Column dropped = table.columns.remove(placeOf(path));
        table.masks.remove(dropped.key());
        table.columnTags.remove(dropped.key());
      }
    }
  }

  private void renameColumn(int place, String name) {
    Column old = table.columns.get(place);
    UnaryOperator<String> renamed = each -> each.equalsIgnoreCase(old.name()) ? name : each;
    table.columns.set(
        place, new Column(name, old.type(), old.nullable(), old.comment(), old.generation()));
    table.partitionedBy.replaceAll(renamed);
    table.clusterBy.replaceAll(
        path ->
            path.isEmpty()
                ? path
                : Lists.concat(List.of(renamed.apply(path.get(0))), Lists.from(path, 1)));
    table.keys.replaceAll(key -> key.withColumns(key.columns().stream().map(renamed).toList()));
    Optional.ofNullable(table.masks.remove(old.key()))
        .ifPresent(mask -> table.masks.put(Name.key(name), mask));
    Optional.ofNullable(table.columnTags.remove(old.key()))
        .ifPresent(tags -> table.columnTags.put(Name.key(name), tags));
  }

  /** Reads Databricks' own changes to a column, and leaves every other statement to Spark. */
  private void readColumnChange() {
    int start = sql.position();
    if (sql.take("alter column", "change column", "alter", "change")) {
      Column column = table.columns.get(placeOf(sql.dottedName()));
      if (sql.sees("set tags", "unset tags")) {
        readTags(tagsOf(column));
        return;
      }
      if (sql.sees("set mask")) {
        sql.skip();
        ColumnReader.readMask(sql, column.name(), table);
        return;
      }
      if (sql.take("drop mask")) {
        table.masks.remove(column.key());
        return;
      }
    }
    Token head = sql.inserted("ALTER TABLE t");
    sql.rest();
    take(SparkDdl.parse(Lists.concat(List.of(head), sql.since(start).all())));
  }

  private void take(LogicalPlan plan) {
    if (plan instanceof SetTableProperties set) {
      CollectionConverters.asJava(set.properties()).forEach(table::setProperty);
      if (table.properties.containsKey("comment")) {
        table.comment = table.properties.remove("comment");
      }
    } else if (plan instanceof UnsetTableProperties unset) {
      Catalyst.list(unset.propertyKeys())
          .forEach(key -> table.properties.remove(DeltaProperty.canonical(key)));
    } else if (plan instanceof SetTableLocation move && move.partitionSpec().isEmpty()) {
      table.setLocation(move.location());
    } else if (plan instanceof AlterTableClusterBy cluster) {
      table.clusterBy.clear();
      if (cluster.clusterBySpec().isDefined()) {
        table.clusterBy.addAll(SparkDdl.paths(cluster.clusterBySpec().get().columnNames()));
      }
    } else if (plan instanceof AlterColumns alter) {
      Catalyst.list(alter.specs()).forEach(this::alterColumn);
    } else {
      throw new LeftOut("add what it changes to the spec yourself");
    }
  }

  private void alterColumn(AlterColumnSpec change) {
    int place = placeOf(Catalyst.list(change.column().name()));
    Column old = table.columns.get(place);
    Generation generation =
        change.newDefaultExpression().isDefined()
            ? new Generation.Default(change.newDefaultExpression().get().originalSQL())
            : change.dropDefault() ? null : old.generation();
    table.columns.set(
        place,
        new Column(
            old.name(),
            change.newDataType().isDefined()
                ? SparkTypes.fromSpark(change.newDataType().get())
                : old.type(),
            change.newNullability().isDefined()
                ? (Boolean) change.newNullability().get()
                : old.nullable(),
            change.newComment().isDefined() ? SparkDdl.orNull(change.newComment()) : old.comment(),
            generation));
    if (change.newPosition().isDefined()) {
      table.leaveOut("the move of the column `" + old.name() + "` to another place");
    }
  }

  private void readTags(Map<String, String> tags) {
    boolean sets = sql.sees("set");
    sql.take("_ tags");
    sql.parentheses().items().forEach(item -> readTag(item, sets, tags));
  }

  /** Reads the tag of a {@code SET TAG ON} or {@code UNSET TAG ON}. */
  void readTag(@Nullable String column, boolean sets) {
    readTag(
        sql,
        sets,
        column == null ? table.tags : tagsOf(table.columns.get(placeOf(List.of(column)))));
  }

  private static void readTag(Cursor item, boolean sets, Map<String, String> tags) {
    String key = item.value("a tag");
    if (sets) {
      tags.put(key, item.take("=") ? item.value("a value") : "");
    } else {
      tags.remove(key);
    }
  }

  /** Reads what follows the name in {@code COMMENT ON}. */
  void readComment(@Nullable String column) {
    if (!sql.take("is") || !(sql.seesString() || sql.sees("null"))) {
      throw sql.expected("IS and a string");
    }
    StringBuilder text = new StringBuilder();
    while (sql.seesString()) {
      text.append(sql.value("a string"));
    }
    String comment = text.isEmpty() ? null : text.toString();
    if (column == null) {
      table.comment = comment;
    } else {
      int place = placeOf(List.of(column));
      table.columns.set(place, table.columns.get(place).withComment(comment));
    }
  }

  private Map<String, String> tagsOf(Column column) {
    return table.columnTags.computeIfAbsent(column.key(), key -> new LinkedHashMap<>());
  }

  private int placeOf(List<String> path) {
    int place = table.indexOf(path.get(0));
    if (place < 0) {
      throw new LeftOut("the table has no column `" + path.get(0) + "`");
    }
    if (path.size() > 1) {
      throw new LeftOut("it changes a field of a struct; make that change in the spec yourself");
    }
    return place;
  }
}
