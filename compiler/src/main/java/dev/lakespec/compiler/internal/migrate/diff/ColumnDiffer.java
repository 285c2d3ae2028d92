package dev.lakespec.compiler.internal.migrate.diff;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares the columns of two definitions of a table, to any depth. */
final class ColumnDiffer {
  private final ColumnHints hints;

  /**
   * The changes to apply first: renames, types, nullability and additions. A parent's come before
   * those of its fields.
   */
  final List<TableChange> early = new ArrayList<>();

  /**
   * The changes that must wait until nothing refers to the old columns, or until all new columns
   * exist.
   */
  final List<TableChange> late = new ArrayList<>();

  /**
   * The earlier names, in lower case, of the columns in which something is renamed, retyped or
   * dropped.
   */
  final Set<String> changedColumns = new HashSet<>();

  /** The new name of each column, by its earlier name in lower case. */
  final Map<String, String> newNames = new HashMap<>();

  ColumnDiffer(Table from, Table to) {
    this.hints = to.hints().columns();
    fields(List.of(), from.columns(), to.columns());
  }

  /** Returns whether something was renamed, retyped or dropped. */
  private boolean fields(List<String> parent, List<Column> before, List<Column> after) {
    FieldMatch match = new FieldMatch(parent, before, after, hints);
    Map<String, String> names = new HashMap<>();
    Set<String> changed = new HashSet<>();
    for (Column wanted : after) {
      Column existing = match.earlier(wanted);
      if (existing != null) {
        names.put(existing.key(), wanted.name());
        if (field(parent, existing, wanted)) {
          changed.add(existing.key());
        }
      }
    }
    List<String> order =
        before.stream()
            .map(column -> names.get(column.key()))
            .filter(Objects::nonNull)
            .collect(Collectors.toCollection(ArrayList::new));
    List<Column> added = after.stream().filter(wanted -> match.earlier(wanted) == null).toList();
    for (Column column : added) {
      int place = after.indexOf(column);
      String previous = place == 0 ? null : after.get(place - 1).name();
      int at = previous == null ? 0 : order.indexOf(previous) + 1;
      early.add(new TableChange.AddColumn(parent, column, previous, at == order.size()));
      order.add(at, column.name());
    }
    for (Column gone : match.dropped()) {
      String lookalike =
          added.stream()
              .filter(column -> column.type().bare().equals(gone.type().bare()))
              .map(Column::name)
              .findFirst()
              .orElse(null);
      late.add(new TableChange.DropColumn(Lists.plus(parent, gone.name()), lookalike));
      changed.add(gone.key());
    }
    moves(parent, order, Column.names(after));
    if (parent.isEmpty()) {
      changedColumns.addAll(changed);
      newNames.putAll(names);
    }
    return !changed.isEmpty();
  }

  private void moves(List<String> parent, List<String> order, List<String> wanted) {
    for (int at = 0; at < wanted.size(); at++) {
      if (!order.get(at).equals(wanted.get(at))) {
        String moved = wanted.get(at);
        String previous = at == 0 ? null : wanted.get(at - 1);
        order.remove(moved);
        order.add(at, moved);
        late.add(new TableChange.MoveColumn(Lists.plus(parent, moved), previous));
      }
    }
  }

  private boolean field(List<String> parent, Column existing, Column wanted) {
    List<String> path = Lists.plus(parent, wanted.name());
    boolean renamed = !existing.name().equals(wanted.name());
    if (renamed) {
      early.add(new TableChange.RenameColumn(Lists.plus(parent, existing.name()), wanted.name()));
    }
    boolean converted =
        parent.isEmpty() && FieldMatch.conversion(existing, wanted, hints).isPresent();
    if (converted) {
      early.add(new TableChange.Retype(path, existing.type(), wanted.type(), true));
    }
    boolean retyped = converted || type(path, existing.type(), wanted.type());
    if (existing.nullable() != wanted.nullable()) {
      early.add(new TableChange.SetNullable(path, wanted.nullable()));
    }
    if (!Generation.normalSql(existing.generation())
        .equals(Generation.normalSql(wanted.generation()))) {
      late.add(
          new TableChange.SetGeneration(wanted.name(), existing.generation(), wanted.generation()));
    }
    if (!Objects.equals(existing.comment(), wanted.comment())) {
      late.add(new TableChange.CommentColumn(path, existing.comment(), wanted.comment()));
    }
    return renamed || retyped;
  }

  private boolean type(List<String> path, SqlType before, SqlType after) {
    if (before instanceof SqlType.StructOf old && after instanceof SqlType.StructOf wanted) {
      return fields(path, old.fields(), wanted.fields());
    }
    if (before instanceof SqlType.ArrayOf old && after instanceof SqlType.ArrayOf wanted) {
      return type(Lists.plus(path, "element"), old.element(), wanted.element());
    }
    if (before instanceof SqlType.MapOf old && after instanceof SqlType.MapOf wanted) {
      boolean keys = type(Lists.plus(path, "key"), old.key(), wanted.key());
      return type(Lists.plus(path, "value"), old.value(), wanted.value()) || keys;
    }
    if (!before.equals(after)) {
      early.add(new TableChange.Retype(path, before, after, false));
    }
    return !before.equals(after);
  }
}
