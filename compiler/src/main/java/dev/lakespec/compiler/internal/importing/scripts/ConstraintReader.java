package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads keys, checks and expectations, with the options that Spark's parser does not know. */
final class ConstraintReader {
  private static final String[] OF_TABLE = {
    "primary key (", "foreign key (", "unique (", "check (", "expect ("
  };
  private static final String[] OF_COLUMN = {
    "primary key", "foreign key references", "references", "unique", "check ("
  };

  /**
   * The options that only say that a key is not enforced. That is true of every key in a spec, so
   * they are dropped without a note.
   */
  private static final String[] USUAL_OPTIONS = {
    "not enforced",
    "norely",
    "deferrable",
    "not deferrable",
    "initially deferred",
    "enable novalidate",
    "on update no action",
    "on delete no action"
  };

  private static final String[] OTHER_OPTIONS = {
    "rely", "match full", "timeseries", "on _ set _", "on _ cascade", "on _ restrict"
  };

  private final TableDraft table;
  private final KnownTables known;

  ConstraintReader(TableDraft table, KnownTables known) {
    this.table = table;
    this.known = known;
  }

  /** Whether an item of a column list is a constraint rather than a column. */
  static boolean isOfTable(Cursor sql) {
    return sees(sql, OF_TABLE);
  }

  static boolean isOfColumn(Cursor sql) {
    return sees(sql, OF_COLUMN);
  }

  private static boolean sees(Cursor sql, String[] starts) {
    return Stream.of(starts).anyMatch(start -> sql.sees(start, "constraint _ " + start));
  }

  /** Reads a constraint that fills all of {@code sql}. */
  void readOfTable(Cursor sql) {
    read(sql, null);
    if (!sql.atEnd()) {
      throw sql.expected("`,` or the end of the constraint");
    }
  }

  /**
   * Reads one constraint. {@code column} is the column whose definition contains it, or null for a
   * table constraint.
   */
  void read(Cursor sql, @Nullable String column) {
    int start = sql.position();
    String name = sql.take("constraint") ? Name.key(sql.value("a name")) : null;
    if (sql.take("expect")) {
      sql.rest();
      table.leaveOut("the expectation " + sql.textSince(start));
    } else if (sql.take("check")) {
      Tokens condition = sql.parentheses().rest();
      table.addCheck(
          name,
          condition
              .map(token -> token.isLineComment() ? token.withText("") : token)
              .text()
              .strip());
      while (sql.take("enforced") || sql.take(USUAL_OPTIONS) || sql.take("rely")) {
        // Delta enforces every check, so these options change nothing.
      }
    } else {
      readKey(sql, name, column);
    }
  }

  private void readKey(Cursor sql, @Nullable String name, @Nullable String column) {
    KeyKind kind =
        sql.sees("primary")
            ? KeyKind.PRIMARY
            : sql.sees("unique") ? KeyKind.UNIQUE : KeyKind.FOREIGN;
    sql.take("primary key", "unique", "foreign key");
    List<String> options = new ArrayList<>();
    List<String> columns = column == null ? names(sql, options) : List.of(column);
    TableKey key = new TableKey(name, kind, columns, null, List.of());
    if (kind == KeyKind.FOREIGN) {
      if (!sql.take("references")) {
        throw sql.expected("REFERENCES");
      }
      TableName target = known.referredBy(table.name, sql.dottedName());
      key = key.referringTo(target, sql.sees("(") ? names(sql, options) : List.of());
    }
    while (sql.sees(USUAL_OPTIONS) || sql.sees(OTHER_OPTIONS) || sql.sees("enforced")) {
      int start = sql.position();
      if (!sql.take(USUAL_OPTIONS) && (sql.take(OTHER_OPTIONS) || sql.take("enforced"))) {
        options.add(sql.textSince(start).toUpperCase(Locale.ROOT));
      }
    }
    if (!table.keys.contains(key)) {
      table.keys.add(key);
    }
    for (String option : options) {
      table.leaveOut("the option " + option + " of " + key.sql());
    }
  }

  private static List<String> names(Cursor sql, List<String> options) {
    List<String> names = new ArrayList<>();
    for (Cursor item : sql.parentheses().items()) {
      names.add(item.value("a column"));
      if (item.take("timeseries")) {
        options.add("TIMESERIES");
      }
      if (!item.atEnd()) {
        throw item.expected("`,` or `)`");
      }
    }
    return names;
  }
}
