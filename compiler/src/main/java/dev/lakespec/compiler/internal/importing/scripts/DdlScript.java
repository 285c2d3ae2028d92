package dev.lakespec.compiler.internal.importing.scripts;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects the Delta tables that scripts and notebooks define, and writes a note for each statement
 * that it leaves out.
 */
public final class DdlScript {
  private static final Pattern CREATE = Pattern.compile(Statements.CREATE_TABLE);
  private static final Pattern HOLDS_CREATE =
      Pattern.compile(Statements.CREATE_TABLE.replace(" ", "\\s+"), Pattern.CASE_INSENSITIVE);

  private final KnownTables known = new KnownTables(new ArrayList<>());
  private final Pipeline pipeline = new Pipeline(known);
  private final Report report;
  private final Consumer<String> notes;

  /** The position of the {@code DROP} of each table that no later statement creates again. */
  private final Map<TableDraft, Span> dropped = new LinkedHashMap<>();

  public DdlScript(Report report, Consumer<String> notes) {
    this.report = report;
    this.notes = notes;
  }

  /** The tables of all scripts read so far, each as the last statement about it has left it. */
  public List<TableDraft> finish() {
    dropped.forEach((table, span) -> table.leaveOut("the DROP at " + span));
    dropped.clear();
    return List.copyOf(known.all());
  }

  public void read(SourceFile file) {
    DeepStack.call(
        () -> {
          readHere(file);
          return file;
        });
  }

  private void readHere(SourceFile file) {
    known.startScript();
    for (Span cell : Notebook.sqlCells(file, notes)) {
      for (Tokens statement : Statements.of(cell, report)) {
        KnownTables names = known.asOfNow();
        try {
          if (!pipeline.read(statement, () -> readPlain(statement, names))) {
            readPlain(statement, names);
          }
        } catch (NotUnderstood wrong) {
          if (CREATE.matcher(Statements.head(statement, statement.next(-1))).lookingAt()) {
            report.add(wrong.diagnostic);
          } else {
            leaveOut(statement, "it is not understood (" + wrong.diagnostic.message() + ")");
          }
        }
      }
    }
  }

  private void readPlain(Tokens statement, KnownTables names) {
    Matcher create = CREATE.matcher(Statements.head(statement, statement.next(-1)));
    boolean creates = create.lookingAt();
    try {
      if (creates) {
        create(statement, List.of(create.group().split(" ", -1)), names);
      } else {
        readOther(statement);
      }
    } catch (LeftOut leftOut) {
      leaveOut(statement, requireNonNull(leftOut.getMessage()));
    } catch (NotUnderstood wrong) {
      if (creates) {
        report.add(wrong.diagnostic);
      } else {
        leaveOut(
            statement,
            "it is not understood ("
                + wrong.diagnostic.message()
                + "); add what it changes to the spec yourself");
      }
    }
  }

  public Pipeline pipeline() {
    return pipeline;
  }

  /** The datasets of a pipeline, if the scripts are one. Call this once, before {@link #finish}. */
  public List<Dataset> datasets(Predicate<Dataset> hasKnownInputs) {
    return DeepStack.call(() -> pipeline.finish(hasKnownInputs, notes));
  }

  /** {@code head} is the words before the table's name. */
  private void create(Tokens statement, List<String> head, KnownTables names) {
    if (head.contains("temp") || head.contains("temporary")) {
      throw new LeftOut("the table is temporary");
    }
    Cursor sql = new Cursor(statement);
    sql.take(String.join(" ", head));
    boolean ifNotExists = sql.take("if not exists");
    TableDraft table = CreateReader.read(sql, names);
    statement.all().stream()
        .takeWhile(token -> !token.isCode())
        .filter(Token::isLineComment)
        .forEach(token -> table.remarks.add(token.text().replaceFirst("^-- ?", "")));
    if (head.contains("streaming") || head.contains("live") || head.contains("materialized")) {
      table.notice(
          "this "
              + (head.contains("streaming") ? "streaming table" : "materialized view")
              + " is imported as a plain table; give the entity its query to have it loaded");
    }
    if (ifNotExists
        && known.find(table.name).filter(old -> !dropped.containsKey(old)).isPresent()) {
      throw new LeftOut("an earlier statement has created that table");
    }
    replace(table, statement);
    known.all().add(table);
  }

  /** Forgets any other table with the same name as {@code table}, and says so in a note. */
  private void replace(TableDraft table, Tokens statement) {
    known.all().stream()
        .filter(old -> !old.equals(table) && old.name.matches(table.name))
        .findFirst()
        .ifPresent(
            old -> {
              known.all().remove(old);
              dropped.remove(old);
              notes.accept(
                  statement.span()
                      + ": an earlier definition of "
                      + old.name
                      + " is left out: this statement replaces it");
            });
  }

  private void readOther(Tokens statement) {
    Cursor sql = new Cursor(statement);
    boolean sets = sql.sees("set");
    if (sql.take("alter table", "alter streaming table", "alter materialized view")) {
      sql.take("if exists");
      alter(sql, statement);
    } else if (sql.sees("comment on table", "comment on column")) {
      sql.take("comment on");
      Target target = target(sql);
      new AlterReader(sql, target.table(), known).readComment(target.column());
    } else if (sql.sees("_ tag on table", "_ tag on column")) {
      sql.take("_ tag on");
      Target target = target(sql);
      new AlterReader(sql, target.table(), known).readTag(target.column(), sets);
    } else if (sql.take("drop table", "drop materialized view")) {
      sql.take("if exists");
      known
          .find(known.nameOf(sql.dottedName()))
          .ifPresent(table -> dropped.put(table, statement.span()));
    } else if (sql.take("use catalog", "set catalog")) {
      known.useCatalog(sql.seesString() ? sql.value("a name") : Lists.last(sql.dottedName()));
    } else if (sql.take("use schema", "use database", "use namespace", "use")) {
      known.useSchema(sql.seesString() ? List.of(sql.value("a name")) : sql.dottedName());
    } else if (sql.take("create schema", "create database", "create catalog")) {
      sql.take("if not exists");
      sql.dottedName();
      if (!sql.atEnd()) {
        throw new LeftOut("a layer is declared for each schema, but with none of these clauses");
      }
    } else if (sql.sees("grant", "revoke", "deny")) {
      throw new LeftOut("give the entity or its layer a GRANT clause yourself");
    } else if (statement.code().stream()
        .anyMatch(token -> HOLDS_CREATE.matcher(token.text()).find())) {
      throw new LeftOut("it has a CREATE TABLE inside quotes, which is not read");
    } else if (!sql.sees("set", "drop") || sql.sees("set tag")) {
      throw new LeftOut("it defines no table");
    }
  }

  private void alter(Cursor sql, Tokens statement) {
    TableDraft table = existing(sql.dottedName());
    if (sql.take("rename to")) {
      table.name = known.renamed(table.name, sql.dottedName());
      replace(table, statement);
    } else {
      new AlterReader(sql, table, known).read();
    }
  }

  /** A table, or one of its columns. */
  private record Target(TableDraft table, @Nullable String column) {}

  private Target target(Cursor sql) {
    boolean isColumn = sql.sees("column");
    sql.skip();
    List<String> name = sql.dottedName();
    return isColumn && name.size() > 1
        ? new Target(existing(name.subList(0, name.size() - 1)), Lists.last(name))
        : new Target(existing(name), null);
  }

  private TableDraft existing(List<String> name) {
    return known
        .find(known.nameOf(name))
        .orElseThrow(
            () ->
                new LeftOut(
                    pipeline.find(known.nameOf(name)).isPresent()
                        ? "it changes a dataset of a pipeline; add that to the spec yourself"
                        : "no earlier statement has defined that table"));
  }

  /**
   * Writes a note that a statement is left out. The note quotes the statement only up to its first
   * string or list, since those may hold secrets.
   */
  private void leaveOut(Tokens statement, String reason) {
    Cursor sql = new Cursor(statement);
    int start = sql.position();
    while (!sql.atEnd() && !sql.seesString() && !sql.sees("(", "=", "as", "values")) {
      sql.skip();
    }
    String words = Display.shortened(sql.textSince(start), 100);
    notes.accept(
        statement.span()
            + ": this statement is left out: "
            + (words.isEmpty() ? "" : words + ": ")
            + reason);
  }
}
