package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.semantics.dialect.SelectBlock.Part;
import dev.lakespec.compiler.internal.semantics.typing.Findings;
import dev.lakespec.compiler.internal.sql.Margins;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.List;

/**
 * Writes a {@code QUALIFY} as a filter on a subquery. {@code DISTINCT}, {@code ORDER BY} and {@code
 * LIMIT} apply after the filter, so they move to the outer query.
 */
final class Qualify {
  private static final int LINE = 100;

  private final SelectBlock block;
  private final Tokens sql;
  private final HelperColumns helpers;

  /** A line break, and the indentation of the block. */
  private final String newLine;

  private Qualify(SelectBlock block, List<Findings.Column> source) {
    this.block = block;
    this.sql = block.sql;
    this.helpers = new HelperColumns(block, source);
    int select = block.get(Part.SELECT).start();
    this.newLine =
        "\n"
            + Margins.at(sql, select)
            + (select == 0 || sql.get(select - 1).breaksLine() ? "" : "  ");
  }

  /**
   * The whole text with this block rewritten. {@code source} are the columns of its {@code FROM}.
   */
  static Tokens rewrite(SelectBlock block, List<Findings.Column> source) {
    return new Qualify(block, source).rewrite();
  }

  private Tokens rewrite() {
    Tokens condition = helpers.condition();
    Pieces after = pieces();
    Pieces windows = pieces();
    for (int at = 1; at < block.clauses.size(); at++) {
      SelectBlock.Clause clause = block.clauses.get(at);
      Tokens body = block.body(clause.part());
      if (clause.part().followsQualify()) {
        Tokens gap = sql.slice(block.clauses.get(at - 1).last() + 1, clause.start());
        (gap.text().isBlank() ? after.add(newLine) : after.add(gap))
            .add(sql.slice(clause.start(), clause.last() + 1 - body.size()))
            .add(clause.part().hasBy() ? helpers.ordering(body) : body);
      } else if (clause.start() > block.get(Part.QUALIFY).start()) {
        windows.add(newLine).add(sql.slice(clause.start(), clause.last() + 1));
      }
    }
    Tokens inner = pieces().add(innerQuery()).add(windows.build()).build();
    if (!helpers.windows.isEmpty()) {
      inner =
          from(withHelpers(pieces().add("SELECT *"), helpers.windows, newLine + "  "), inner)
              .build();
    }
    List<String> names =
        Lists.concat(helpers.inner, helpers.windows).stream()
            .map(HelperColumns.Helper::name)
            .toList();
    Pieces outer =
        pieces()
            .add(block.isDistinct() ? "SELECT DISTINCT *" : "SELECT *")
            .add(names.isEmpty() ? "" : " EXCEPT (" + String.join(", ", names) + ")");
    return from(outer, inner)
        .add(newLine + "WHERE ")
        .add(condition)
        .add(after.build())
        .replacing(sql, block.get(Part.SELECT).start(), Lists.last(block.clauses).last() + 1);
  }

  /**
   * The author's query up to {@code QUALIFY}, without {@code DISTINCT} and with the helper columns.
   */
  private Tokens innerQuery() {
    SelectBlock.Clause select = block.get(Part.SELECT);
    int quantifier = sql.previous(select.body());
    Pieces query =
        block.isDistinct()
            ? pieces()
                .add(sql.slice(select.start(), quantifier).trimmed())
                .add(sql.slice(quantifier + 1, select.last() + 1))
            : pieces().add(sql.slice(select.start(), select.last() + 1));
    boolean hasLines =
        sql.slice(select.start(), select.last()).all().stream().anyMatch(Token::breaksLine);
    Tokens lastItem = Lists.last(Operands.split(block.body(Part.SELECT)));
    withHelpers(
        query,
        helpers.inner,
        hasLines ? "\n" + Margins.at(sql, select.last() + 1 - lastItem.size()) : newLine + "  ");
    return query
        .add(sql.slice(select.last() + 1, block.get(Part.QUALIFY).start()))
        .build()
        .trimmed();
  }

  /** Adds to a select list, on the same line if all fits there. */
  private Pieces withHelpers(Pieces list, List<HelperColumns.Helper> added, String lineBreak) {
    String all =
        list.build().text()
            + added.stream()
                .map(each -> ", " + each.value().text() + " AS " + each.name())
                .collect(joining());
    String separator =
        all.contains("\n") || newLine.length() + all.length() > LINE ? "," + lineBreak : ", ";
    added.forEach(helper -> list.add(separator).add(helper.value()).add(" AS " + helper.name()));
    return list;
  }

  private Pieces from(Pieces selectList, Tokens subquery) {
    return selectList
        .add(newLine + "FROM (" + newLine + "  ")
        .add(Margins.indented(subquery, "  "))
        .add(newLine + ")");
  }

  private Pieces pieces() {
    return new Pieces(block.keyword());
  }
}
