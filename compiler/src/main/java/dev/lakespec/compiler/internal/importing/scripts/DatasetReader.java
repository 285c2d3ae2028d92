package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a statement that defines a dataset of a pipeline, or a flow. */
final class DatasetReader {
  private static final String[] CLAUSES = {
    "as",
    "cluster by",
    "comment",
    "flow",
    "location",
    "partitioned by",
    "tblproperties",
    "using",
    "with",
    "schedule",
    "trigger on",
    "refresh policy",
    "default collation",
    "options"
  };

  private final Cursor sql;
  private final KnownTables known;
  private final Dataset dataset;

  private DatasetReader(Cursor sql, KnownTables known, Dataset dataset) {
    this.sql = sql;
    this.known = known;
    this.dataset = dataset;
  }

  /** {@code sql} stands at the dataset's name. */
  static Dataset read(Cursor sql, Dataset.Kind kind, KnownTables known) {
    Dataset dataset = new Dataset(kind, new TableDraft(known.nameOf(sql.dottedName()), false));
    DatasetReader reader = new DatasetReader(sql, known, dataset);
    if (sql.sees("(") && !reader.seesQuery()) {
      reader.items(sql.parentheses());
    }
    reader.clauses();
    return dataset;
  }

  private boolean seesQuery() {
    return sql.sees("select", "from", "with _ as", "( select", "( with") && !sql.sees("with row");
  }

  /** The old spelling lets a constraint follow another without a comma. */
  private void items(Cursor list) {
    List<String> above = comments(list.gapBefore().all());
    while (!list.atEnd()) {
      int start = list.position();
      boolean isConstraint = ConstraintReader.isOfTable(list);
      list.skip();
      while (!list.atEnd()
          && !list.sees(",", "constraint _ expect")
          && !(isConstraint && list.sees("constraint"))) {
        list.skip();
      }
      Tokens item = list.since(start);
      List<Token> beside = new ArrayList<>(item.all());
      List<Token> gap = list.take(",") ? list.gapBefore().all() : List.of();
      List<Token> sameLine = gap.stream().takeWhile(token -> !token.breaksLine()).toList();
      beside.addAll(sameLine);
      item(
          new Cursor(
              item.map(
                      token ->
                          token.isCode() || token.kind() == Token.Kind.SPACE
                              ? token
                              : token.with(Token.Kind.SPACE, ""))
                  .trimmed()),
          Lists.concat(above, comments(beside)));
      above = comments(Lists.from(gap, sameLine.size()));
    }
  }

  static List<String> comments(List<Token> tokens) {
    return tokens.stream()
        .filter(token -> token.kind() == Token.Kind.COMMENT)
        .flatMap(
            token ->
                token.isLineComment()
                    ? Stream.of(token.text().replaceFirst("^-- ?", ""))
                    : token
                        .text()
                        .substring(2, token.text().length() - 2)
                        .strip()
                        .lines()
                        .map(String::strip))
        .toList();
  }

  private void item(Cursor item, List<String> comments) {
    ConstraintReader constraints = new ConstraintReader(dataset.table, known);
    if (item.sees("constraint _ expect", "constraint _ check")) {
      dataset.items.add(new Dataset.Item(null, false, item.rest(), comments));
    } else if (ConstraintReader.isOfTable(item)) {
      constraints.readOfTable(item);
    } else {
      boolean hasType = ColumnReader.hasType(item);
      int first = item.position();
      String name = item.value("a column");
      List<Token> kept = new ArrayList<>(item.since(first).all());
      while (!item.atEnd()) {
        int start = item.position();
        if (ConstraintReader.isOfColumn(item)) {
          constraints.read(item, name);
        } else if (item.sees("mask _", "mask $")) {
          ColumnReader.readMask(item, name, dataset.table);
        } else if (item.take("collate")) {
          ColumnReader.leaveOutCollation(
              Lists.last(item.dottedName()), "`" + name + "`", dataset.table);
        } else {
          item.skip();
          kept.addAll(item.since(start).all());
        }
      }
      dataset.items.add(new Dataset.Item(name, hasType, new Tokens(kept).trimmed(), comments));
    }
  }

  private void clauses() {
    while (!sql.atEnd()) {
      int start = sql.position();
      if (seesQuery() || sql.take("as")) {
        dataset.query = sql.atEnd() ? null : sql.restWithComments();
      } else if (sql.take("flow")) {
        List<String> leftOut = new ArrayList<>();
        dataset.flows.add(flow(sql, null, List.of(), leftOut, target -> {}));
        leftOut.forEach(dataset.table::leaveOut);
      } else if (sql.take("comment")) {
        StringBuilder text = new StringBuilder(sql.value("a comment"));
        while (sql.seesString()) {
          text.append(sql.value("a comment"));
        }
        dataset.table.comment = text.toString();
      } else if (sql.take("location")) {
        dataset.table.setLocation(sql.value("a path"));
      } else if (sql.take("tblproperties")) {
        sql.parentheses().items().forEach(this::property);
      } else if (sql.take("with row filter", "row filter")) {
        ColumnReader.readRowFilter(sql, dataset.table);
      } else if (sql.take("partitioned by", "cluster by")) {
        boolean isNone = sql.sees("none");
        sql.skip();
        dataset.clauses.addAll(isNone ? List.of() : List.of(sql.textSince(start)));
      } else if (!sql.take("using delta")) {
        sql.skip();
        sql.skipTo(CLAUSES);
        dataset.table.leaveOut(sql.textSince(start));
      }
    }
  }

  private void property(Cursor setting) {
    String key =
        setting.seesString() ? setting.value("a key") : String.join(".", setting.dottedName());
    setting.take("=");
    int start = setting.position();
    String value = setting.seesString() ? setting.value("a value") : setting.rest().text().strip();
    if (key.equalsIgnoreCase("pipelines.autoOptimize.zOrderCols")) {
      dataset.clauses.add(
          "ZORDER BY ("
              + Quote.names(Arrays.stream(value.split(",", -1)).map(String::strip).toList())
              + ")");
    } else if (value.contains("${")) {
      dataset.table.leaveOut(
          "the property `" + key + "`, which holds a parameter: " + setting.textSince(start));
    } else {
      dataset.table.setProperty(key, value);
    }
  }

  /**
   * Reads a flow from its {@code INSERT}, {@code AUTO CDC} or {@code APPLY CHANGES} on.
   *
   * @param target is given the name after {@code INTO}, if there is one
   */
  static Dataset.Flow flow(
      Cursor sql,
      @Nullable String name,
      List<String> comments,
      List<String> leftOut,
      Consumer<List<String>> target) {
    boolean inserts = sql.take("insert");
    if (!inserts && !sql.take("auto cdc", "apply changes")) {
      throw sql.expected("INSERT or AUTO CDC");
    }
    boolean once = sql.take("once");
    if (sql.take("into")) {
      once |= sql.sees("once _") && !sql.sees("once by", "once from") && sql.take("once");
      target.accept(sql.dottedName());
    }
    if (inserts) {
      sql.take("by name");
      return new Dataset.Flow(name, once, sql.restWithComments(), null, comments);
    }
    int start = sql.position();
    if (!sql.take("from")) {
      throw sql.expected("FROM");
    }
    sql.skipTo("keys (");
    Tokens source = sql.since(start).trimmed();
    int clauses = sql.position();
    ChangeFlow changes = ChangeFlow.read(sql, leftOut);
    return new Dataset.Flow(
        name, once, source, changes, Lists.concat(comments, comments(sql.since(clauses).all())));
  }
}
