package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of {@code AUTO CDC} or {@code APPLY CHANGES}.
 *
 * @param sequence each part of {@code SEQUENCE BY}
 * @param tracked null unless the target keeps a history
 */
public record ChangeFlow(
    List<String> keys,
    @Nullable Tokens where,
    boolean ignoresNulls,
    @Nullable Tokens deleteWhen,
    List<Tokens> sequence,
    Choice columns,
    @Nullable Choice tracked) {
  private static final String[] CLAUSES = {
    "ignore null updates", "apply as", "sequence by", "columns", "stored as", "track history"
  };

  /** A list of columns or, with {@code except}, all but those. */
  public record Choice(boolean except, List<String> names) {
    static final Choice ALL = new Choice(true, List.of());

    public boolean has(String column) {
      return names.stream().anyMatch(column::equalsIgnoreCase) != except;
    }
  }

  /** {@code sql} stands at {@code KEYS}. */
  static ChangeFlow read(Cursor sql, List<String> leftOut) {
    if (!sql.take("keys")) {
      throw sql.expected("KEYS");
    }
    List<String> keys = names(sql.parentheses());
    Tokens where = sql.take("where") ? clause(sql) : null;
    Tokens deleteWhen = null;
    List<Tokens> sequence = List.of();
    Choice columns = Choice.ALL;
    Choice tracked = Choice.ALL;
    boolean ignoresNulls = false;
    boolean history = false;
    while (!sql.atEnd()) {
      int start = sql.position();
      if (sql.take("ignore null updates")) {
        ignoresNulls = true;
        if (sql.take("on")) {
          clause(sql);
          leftOut.add(
              "the columns of " + sql.textSince(start) + ": NULL is ignored in every column");
        }
      } else if (sql.take("apply as delete when")) {
        deleteWhen = clause(sql);
      } else if (sql.take("apply as truncate when")) {
        clause(sql);
        leftOut.add(
            sql.textSince(start) + ": such an event is merged like any other, so filter it out");
      } else if (sql.take("sequence by")) {
        sequence = sql.sees("struct (", "(") ? partsOf(sql) : List.of(clause(sql));
      } else if (sql.take("columns")) {
        columns = choice(sql);
      } else if (sql.take("stored as scd type")) {
        history = sql.value("1 or 2").equals("2");
      } else if (sql.take("track history on")) {
        tracked = choice(sql);
      } else {
        throw sql.expected("a clause of AUTO CDC");
      }
    }
    if (sequence.isEmpty()) {
      throw sql.expected("SEQUENCE BY");
    }
    return new ChangeFlow(
        keys, where, ignoresNulls, deleteWhen, sequence, columns, history ? tracked : null);
  }

  private static List<Tokens> partsOf(Cursor sql) {
    sql.take("struct");
    return sql.parentheses().items().stream().map(item -> item.rest().trimmed()).toList();
  }

  private static Tokens clause(Cursor sql) {
    int start = sql.position();
    sql.skip();
    sql.skipTo(CLAUSES);
    return sql.since(start)
        .map(token -> token.isCode() ? token : token.with(Token.Kind.SPACE, " "))
        .trimmed();
  }

  private static Choice choice(Cursor sql) {
    if (sql.take("*")) {
      return sql.take("except") ? new Choice(true, names(sql.parentheses())) : Choice.ALL;
    }
    return new Choice(false, names(sql.sees("(") ? sql.parentheses() : new Cursor(clause(sql))));
  }

  private static List<String> names(Cursor list) {
    return list.items().stream().map(item -> item.value("a column")).toList();
  }
}
