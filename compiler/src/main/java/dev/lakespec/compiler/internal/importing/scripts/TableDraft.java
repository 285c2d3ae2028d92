package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Hints;
import dev.lakespec.program.catalog.Remarks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The mutable definition of a table that is being imported. Both a script's statements and the
 * import edit it.
 */
public final class TableDraft {
  public TableName name;
  public final List<Column> columns = new ArrayList<>();
  public final List<String> partitionedBy = new ArrayList<>();
  public final List<List<String>> clusterBy = new ArrayList<>();
  public @Nullable String location;
  public @Nullable String comment;
  public final Map<String, String> properties = new TreeMap<>();
  public final Map<String, String> checks = new LinkedHashMap<>();
  public final List<TableKey> keys = new ArrayList<>();
  public final Map<String, String> tags = new LinkedHashMap<>();

  /** The tags of each column, by the column's name in lower case. */
  public final Map<String, Map<String, String>> columnTags = new HashMap<>();

  /** The comment lines above the table's {@code CREATE} statement. */
  public final List<String> remarks = new ArrayList<>();

  /**
   * Whether the table was read from a folder or a lake instead of a script, so that its location is
   * known to hold its rows.
   */
  public final boolean stored;

  /** The clause of each mask, by the column's name in lower case. */
  final Map<String, String> masks = new LinkedHashMap<>();

  @Nullable String rowFilter;

  private final List<String> notices = new ArrayList<>();

  TableDraft(TableName name, boolean stored) {
    this.name = name;
    this.stored = stored;
  }

  /**
   * The draft of a stored table. The table's remarks, which say what was left out when it was read,
   * become notices.
   */
  public static TableDraft of(TableName name, Table table) {
    TableDraft draft = new TableDraft(name, true);
    draft.copyDefinition(table);
    draft.location = table.location();
    draft.notices.addAll(table.remarks().table());
    return draft;
  }

  void copyDefinition(Table table) {
    columns.addAll(table.columns());
    partitionedBy.addAll(table.partitionedBy());
    clusterBy.addAll(table.clusterBy());
    comment = table.comment();
    properties.putAll(table.properties());
    checks.putAll(table.checks());
  }

  /**
   * The draft as a {@link Table}. A {@code Table} cannot hold keys, so its remarks list the keys
   * after the {@link #notices}.
   */
  public Table table() {
    List<String> keysLeftOut = keys.stream().map(key -> "left out the key " + key.sql()).toList();
    return new Table(
        new ObjectName(List.of(name.schema(), name.table())),
        List.copyOf(columns),
        List.copyOf(partitionedBy),
        List.copyOf(clusterBy),
        location,
        comment,
        new TreeMap<>(properties),
        new LinkedHashMap<>(checks),
        new Remarks(Lists.concat(notices(), keysLeftOut), Map.of(), Map.of(), Set.of()),
        Hints.NONE,
        true);
  }

  /** Each way in which the spec will differ from the table, as a sentence for the user. */
  public List<String> notices() {
    List<String> all = new ArrayList<>();
    masks.forEach(
        (column, mask) ->
            all.add(
                "left out the mask of `"
                    + column
                    + "` ("
                    + mask
                    + "). A table made from this spec shows that column UNMASKED to every reader,"
                    + " until you give the column a MASK (expression)"));
    if (rowFilter != null) {
      all.add(
          "left out the row filter ("
              + rowFilter
              + "). A table made from this spec shows ALL ROWS to every reader,"
              + " until you give the entity a ROW FILTER (condition)");
    }
    all.addAll(notices);
    return all;
  }

  public void notice(String sentence) {
    notices.add(sentence);
  }

  public void leaveOut(String what) {
    notice("left out " + what);
  }

  public void leaveOutCollation(String collation, String owner) {
    leaveOut("the collation " + collation + " of " + owner + ": a spec compares text byte by byte");
  }

  /** The index of the column with this name, or -1. */
  public int indexOf(String column) {
    return Column.find(columns, column).map(columns::indexOf).orElse(-1);
  }

  void addCheck(@Nullable String given, String condition) {
    int number = checks.size() + 1;
    while (checks.containsKey("check_" + number)) {
      number++;
    }
    String check = given == null ? "check_" + number : Name.key(given);
    String earlier = checks.put(check, condition);
    if (earlier != null && !earlier.equals(condition)) {
      leaveOut("CHECK (" + earlier + "), since a later check is also named `" + check + "`");
    }
  }

  /**
   * Delta shows a {@code CHECK} as a property, and Databricks does the same with {@code CLUSTER BY
   * AUTO}.
   */
  void setProperty(String key, String value) {
    if (Name.key(key).startsWith(DeltaProperty.CONSTRAINT_PREFIX)) {
      addCheck(key.substring(DeltaProperty.CONSTRAINT_PREFIX.length()), value);
    } else if (key.equalsIgnoreCase("clusterByAuto") && Boolean.parseBoolean(value)) {
      clusterAutomatically();
    } else {
      properties.put(DeltaProperty.canonical(key), value);
    }
  }

  void clusterAutomatically() {
    clusterBy.clear();
    clusterBy.addAll(Table.AUTO);
  }

  void setLocation(String path) {
    if (path.contains("${")) {
      leaveOut("LOCATION '" + path + "', which holds a parameter of the script");
    } else {
      location = Location.of(path);
    }
  }
}
