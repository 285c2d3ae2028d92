package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Takes masks and constraints out of a column's definition, and leaves the rest to Spark. */
final class ColumnReader {
  private static final String DEFAULT_COLLATION = "UTF8_BINARY";

  private final TableDraft table;
  private final ConstraintReader constraints;

  ColumnReader(TableDraft table, KnownTables known) {
    this.table = table;
    this.constraints = new ConstraintReader(table, known);
  }

  /** A materialized view may list its columns without their types. */
  static boolean hasType(Cursor column) {
    return column.sees("_ _") && !column.sees("_ comment", "_ mask", "_ not null");
  }

  /**
   * Reads a column's definition, and returns the tokens that are left for Spark's parser. {@code
   * type} is the type of a column that is listed without a type, and otherwise null.
   */
  List<Token> read(Cursor sql, @Nullable SqlType type) {
    int first = sql.position();
    String name = sql.value("a column");
    Token written = sql.since(first).get(0);
    // Databricks accepts letters in an unquoted name that Spark accepts only in backquotes.
    List<Token> kept = new ArrayList<>(List.of(written.withText(Quote.backquoted(name) + " ")));
    if (type != null) {
      kept.add(sql.inserted(type.sql()));
    }
    while (!sql.atEnd() && !sql.sees("first", "after _")) {
      int start = sql.position();
      if (ConstraintReader.isOfColumn(sql)) {
        constraints.read(sql, name);
      } else if (sql.sees("mask _", "mask $")) {
        readMask(sql, name, table);
      } else if (sql.take("collate")) {
        leaveOutCollation(Lists.last(sql.dottedName()), "`" + name + "`", table);
      } else {
        if (!sql.take("string collate _ . _ . _", "string collate _")) {
          sql.skip();
        }
        kept.addAll(withoutSizedCollations(sql.since(start), name));
      }
    }
    return kept;
  }

  /** Spark's parser accepts a collation on {@code STRING}, but not on {@code VARCHAR(n)}. */
  private List<Token> withoutSizedCollations(Tokens sql, String column) {
    List<Token> kept = new ArrayList<>();
    boolean isType = sql.is(sql.next(0), "<");
    int at = 0;
    while (at < sql.size()) {
      if (isType
          && sql.is(at, "collate")
          && sql.is(sql.previous(at), ")")
          && sql.isName(sql.next(at))) {
        at = sql.next(at);
        leaveOutCollation(sql.get(at).key(), "`" + column + "`", table);
      } else {
        kept.add(sql.get(at));
      }
      at++;
    }
    return kept;
  }

  static void readMask(Cursor sql, String column, TableDraft table) {
    sql.take("mask");
    int start = sql.position();
    sql.dottedName();
    if (sql.take("using columns")) {
      sql.parentheses();
    }
    table.masks.put(Name.key(column), sql.textSince(start).replace("`", ""));
  }

  static void readRowFilter(Cursor sql, TableDraft table) {
    int start = sql.position();
    sql.dottedName();
    if (sql.take("on")) {
      sql.parentheses();
    }
    table.rowFilter = sql.textSince(start).replace("`", "");
  }

  static void leaveOutCollation(String collation, String owner, TableDraft table) {
    if (!collation.equalsIgnoreCase(DEFAULT_COLLATION)) {
      table.leaveOutCollation(collation.toUpperCase(Locale.ROOT), owner);
    }
  }
}
