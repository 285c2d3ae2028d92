package dev.lakespec.compiler.internal.diff;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two definitions of one table. Only a change of meaning is a difference. */
final class TableDiffer {
  private final Table from;
  private final Table to;
  private final List<Refusal> refusals;
  private final List<TableChange> changes = new ArrayList<>();

  TableDiffer(Table from, Table to, List<Refusal> refusals) {
    this.from = from;
    this.to = to;
    this.refusals = refusals;
  }

  List<TableChange> changes() {
    compare("location", from.location(), to.location());
    compare(
        "partitioning",
        Name.key(Quote.names(from.partitionedBy())),
        Name.key(Quote.names(to.partitionedBy())));
    compare(
        "clustering", Name.key(Ddl.paths(from.clusterBy())), Name.key(Ddl.paths(to.clusterBy())));
    compare("load", from.properties().get(Marks.LOAD), to.properties().get(Marks.LOAD));
    // Properties come first: column mapping may be what lets a new column in.
    properties();
    if (!Objects.equals(from.comment(), to.comment())) {
      changes.add(new TableChange.CommentTable(from.comment(), to.comment()));
    }
    columns();
    from.checks().keySet().stream()
        .sorted()
        .filter(this::checkDiffers)
        .forEach(name -> changes.add(new TableChange.DropCheck(name)));
    to.checks()
        .forEach(
            (name, condition) -> {
              if (checkDiffers(name)) {
                changes.add(new TableChange.AddCheck(name, condition));
              }
            });
    return List.copyOf(changes);
  }

  private boolean checkDiffers(String name) {
    return !NormalSql.of(from.checks().getOrDefault(name, ""))
        .equals(NormalSql.of(to.checks().getOrDefault(name, "")));
  }

  private void properties() {
    if (DeltaProperty.mapsColumns(from.properties())
        ? declaresMapping()
        : "id".equals(to.properties().get(DeltaProperty.COLUMN_MAPPING))) {
      compare(
          "column mapping",
          from.properties().get(DeltaProperty.COLUMN_MAPPING),
          to.properties().get(DeltaProperty.COLUMN_MAPPING));
    }
    Map<String, String> set = new LinkedHashMap<>();
    to.properties()
        .forEach(
            (key, value) -> {
              if (!DeltaProperty.satisfies(key, from.properties().get(key), value)) {
                set.put(key, value);
              }
            });
    List<String> removed =
        Stream.concat(
                Marks.split(from.properties().get(Marks.PROPERTIES)).stream(),
                from.properties().keySet().stream().filter(Marks::isMark))
            .filter(
                key ->
                    from.properties().containsKey(key)
                        && !to.properties().containsKey(key)
                        && !DeltaProperty.isProtocol(key))
            .sorted()
            .toList();
    if (!set.isEmpty() || !removed.isEmpty()) {
      changes.add(new TableChange.SetProperties(set, removed));
    }
  }

  private boolean declaresMapping() {
    return to.properties().containsKey(DeltaProperty.COLUMN_MAPPING)
        || Marks.split(from.properties().get(Marks.PROPERTIES))
            .contains(DeltaProperty.COLUMN_MAPPING);
  }

  private void columns() {
    Map<String, Column> old = Column.index(from.columns());
    Map<String, Column> wanted = Column.index(to.columns());
    old.values().stream()
        .filter(column -> !wanted.containsKey(column.key()))
        .forEach(column -> refuse("the column `" + column.name() + "` would be dropped"));
    compare(
        "order of columns",
        String.join(", ", old.keySet().stream().filter(wanted::containsKey).toList()),
        String.join(", ", wanted.keySet().stream().filter(old::containsKey).toList()));
    String previous = null;
    for (Column column : to.columns()) {
      Column existing = old.get(column.key());
      if (existing != null) {
        column(existing, column);
      } else if (!column.nullable()
          || column.generation() != null
          || !withoutComments(column.type()).equals(nullable(column.type()))) {
        refuse("the new column `" + column.sql() + "` needs a value in the existing rows");
      } else {
        changes.add(new TableChange.AddColumn(column, previous));
      }
      previous = column.name();
    }
  }

  private void column(Column existing, Column wanted) {
    if (!meaning(existing).equals(meaning(wanted))) {
      refuse(
          "`"
              + existing.withComment(null).sql()
              + "` would become `"
              + wanted.withComment(null).sql()
              + "`");
    } else {
      comments(List.of(wanted.name()), existing, wanted);
    }
  }

  private void comments(List<String> path, Column existing, Column wanted) {
    if (!Objects.equals(existing.comment(), wanted.comment())) {
      changes.add(new TableChange.CommentColumn(path, existing.comment(), wanted.comment()));
    }
    List<Column> before = children(existing.type());
    List<Column> after = children(wanted.type());
    for (int at = 0; at < after.size(); at++) {
      comments(
          Stream.concat(path.stream(), Stream.of(after.get(at).name())).toList(),
          before.get(at),
          after.get(at));
    }
  }

  /** What lies one step further down a path, by the names that {@code ALTER} uses. */
  private static List<Column> children(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return List.of(Column.of("element", array.element()));
    }
    if (type instanceof SqlType.MapOf map) {
      return List.of(Column.of("key", map.key()), Column.of("value", map.value()));
    }
    return type instanceof SqlType.StructOf struct ? struct.fields() : List.of();
  }

  private static List<Object> meaning(Column column) {
    return List.of(
        column.name(),
        withoutComments(column.type()),
        column.nullable(),
        NormalSql.of(column.generation()));
  }

  private static SqlType withoutComments(SqlType type) {
    return type.withFields(field -> field.withComment(null));
  }

  private static SqlType nullable(SqlType type) {
    return type.withFields(field -> Column.of(field.name(), field.type()));
  }

  private void compare(String what, @Nullable String before, @Nullable String after) {
    if (!Objects.equals(before, after)) {
      refuse("its " + what + " would go from " + shown(before) + " to " + shown(after));
    }
  }

  private static String shown(@Nullable String value) {
    return value == null || value.isEmpty()
        ? "none"
        : "`" + value.replace(Quote.PROJECT_FOLDER + "/", "") + "`";
  }

  private void refuse(String difference) {
    refusals.add(Refusal.notSupported(to.name(), difference));
  }
}
