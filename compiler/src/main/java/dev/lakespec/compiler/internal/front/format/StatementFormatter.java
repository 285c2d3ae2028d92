package dev.lakespec.compiler.internal.front.format;

import dev.lakespec.compiler.internal.front.format.Printer.Blank;
import dev.lakespec.compiler.internal.front.format.Printer.Gap;
import dev.lakespec.compiler.internal.front.parse.Leaves;
import dev.lakespec.compiler.internal.front.parse.Lexeme;
import dev.lakespec.compiler.internal.sql.Margins;
import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Decides the whitespace before each token of one statement. */
final class StatementFormatter {
  private static final int WIDTH = 100;

  /** The longest column name after which the type is still aligned with the other types. */
  private static final int MAX_ALIGNED_NAME = 32;

  private final Printer printer;

  /** Whether line breaks are suppressed, in order to measure how wide something is on one line. */
  private final boolean flat;

  private Gap next = Gap.of(0, 0);

  /** The indentation of the line that is being printed. */
  private int indent;

  StatementFormatter(Printer printer) {
    this(printer, false);
  }

  private StatementFormatter(Printer printer, boolean flat) {
    this.printer = printer;
    this.flat = flat;
  }

  /** {@code semicolon} is null if the file's last statement has none. */
  void print(
      LakeParser.StatementContext statement, @Nullable Span semicolon, boolean afterEmptyLine) {
    next = Gap.line(0, afterEmptyLine ? Blank.ALWAYS : Blank.AS_WRITTEN);
    Span whole = Leaves.span(statement);
    LakeParser.SqlContext query = statement.getRuleContext(LakeParser.SqlContext.class, 0);
    List<ParseTree> parts = statement.children;
    if (query == null) {
      sequence(statement, parts);
      printer.token(semicolon == null ? whole.atEnd() : semicolon, ";", Gap.of(0, 0));
      return;
    }
    sequence(statement, parts.subList(0, parts.size() - 2));
    Span as = spanOf(parts.get(parts.size() - 2));
    int end = semicolon == null ? whole.file().text().length() : semicolon.start();
    query(
        as,
        new Span(whole.file(), as.end(), end),
        parts.size() == 4
            || (statement instanceof LakeParser.SinkContext sink && sink.sinkClause().isEmpty())
            || statement instanceof LakeParser.FlowContext
            || statement instanceof LakeParser.PrivateViewContext);
    printer.token(
        semicolon == null ? new Span(whole.file(), end, end) : semicolon, ";", Gap.of(0, 0));
  }

  /**
   * Prints {@code AS} and the query. A long query starts at the left margin. The compiler removes a
   * query's common indentation too, so moving the query does not change the generated SQL.
   */
  private void query(Span as, Span query, boolean followsName) {
    Tokens sql = Margins.dedented(SqlScanner.tokens(query).trimmed());
    boolean isShort =
        !sql.text().contains("\n") && Display.width("  AS " + sql.text() + ";") <= WIDTH;
    printer.token(
        as,
        "AS",
        isShort
                && followsName
                && printer.column() + Display.width(" AS " + sql.text() + ";") <= WIDTH
            ? Gap.of(1, 2)
            : Gap.line(isShort ? 2 : 0, Blank.NEVER));
    printer.token(query, sql.text(), isShort ? Gap.of(1, 0) : Gap.line(0, Blank.NEVER));
    if (Lists.last(sql.all()).isLineComment()) {
      printer.closeLine();
    }
  }

  private void node(ParseTree tree) {
    if (tree instanceof TerminalNode terminal) {
      terminal(terminal);
    } else if (tree instanceof LakeParser.ExpressionContext expression) {
      expression(expression);
    } else if (tree instanceof LakeParser.NameContext name) {
      emit(
          spanOf(name),
          name.getParent() instanceof LakeParser.PrivilegeContext && Quote.isPlain(name.getText())
              ? upper(name)
              : name.getText());
    } else if (tree instanceof LakeParser.DefaultValueContext
        || tree instanceof LakeParser.ArgumentContext) {
      emit(spanOf(tree), spanOf(tree).text());
    } else if (tree instanceof LakeParser.TestRowsContext rows
        && rows.expression().size() > 1
        && rows.VALUES() != null) {
      values(rows);
    } else if (tree instanceof ParserRuleContext rule) {
      sequence(rule, rule.children);
    }
  }

  private void sequence(ParserRuleContext owner, List<ParseTree> parts) {
    boolean breaksClauses =
        !flat
            && parts.stream().anyMatch(StatementFormatter::isClause)
            && (!(owner instanceof LakeParser.LayerContext)
                || !fits(parts, 0, trial -> trial.sequence(owner, parts)));
    int at = 0;
    while (at < parts.size()) {
      ParseTree part = parts.get(at);
      if (isSymbol(part, "(") || isSymbol(part, "<")) {
        int open = at;
        while (!isSymbol(parts.get(at), isSymbol(part, "(") ? ")" : ">")) {
          at++;
        }
        list(owner, parts.subList(open, at + 1));
      } else {
        if (breaksClauses && isClause(part)) {
          indent = 2;
          next = Gap.line(indent, Blank.NEVER);
        }
        node(part);
        if (owner instanceof LakeParser.FieldContext field && at == 0 && field.COLON() == null) {
          printer.attach(":");
        }
      }
      at++;
    }
  }

  /** Several rows stand on a line each, so that their values can be compared. */
  private void values(LakeParser.TestRowsContext rows) {
    terminal(rows.VALUES());
    indent = 4;
    for (LakeParser.ExpressionContext row : rows.expression()) {
      next = Gap.line(indent, Blank.NEVER);
      expression(row);
      printer.attach(row.equals(Lists.last(rows.expression())) ? "" : ",");
    }
  }

  /** {@code parts} run from the opening bracket to the closing one. */
  private void list(ParserRuleContext owner, List<ParseTree> parts) {
    boolean followsWithoutSpace =
        owner instanceof LakeParser.TypeContext
            || owner instanceof LakeParser.MacroContext
            || owner instanceof LakeParser.TemplateContext
            || owner instanceof LakeParser.UseContext
            || owner instanceof LakeParser.ExternalFunctionContext;
    List<ParseTree> items =
        parts.subList(1, parts.size() - 1).stream().filter(part -> !isSymbol(part, ",")).toList();
    boolean separated = !(owner instanceof LakeParser.IdentityContext);
    boolean breaks =
        !flat
            && !items.isEmpty()
            && mayBreak(owner)
            && (items.stream()
                    .anyMatch(
                        item ->
                            item instanceof LakeParser.ItemContext
                                && !(item instanceof LakeParser.ColumnItemContext
                                    || item instanceof LakeParser.UntypedItemContext
                                    || item instanceof LakeParser.LikeItemContext))
                || !fits(owner, parts));
    int outer = indent;
    next = Gap.of(followsWithoutSpace ? 0 : 1, indent + 2);
    emit(spanOf(parts.get(0)), parts.get(0).getText());
    next = Gap.of(0, indent + 2);
    int width =
        items.stream()
            .map(StatementFormatter::columnOf)
            .filter(Objects::nonNull)
            .mapToInt(column -> Display.width(column.name().getText()))
            .filter(each -> each <= MAX_ALIGNED_NAME)
            .max()
            .orElse(0);
    for (int at = 0; at < items.size(); at++) {
      LakeParser.ColumnContext column = columnOf(items.get(at));
      if (breaks) {
        indent = outer + 2;
        next = Gap.line(indent, at == 0 ? Blank.NEVER : Blank.AS_WRITTEN);
      }
      // The author decides where the arguments of a USE break.
      if (owner instanceof LakeParser.UseContext && printer.startsLine(spanOf(items.get(at)))) {
        next = Gap.line(2, Blank.NEVER);
      }
      if (breaks && column != null) {
        node(column.name());
        next = Gap.of(1 + Math.max(0, width - Display.width(column.name().getText())), indent + 2);
        Lists.from(column.children, 1).forEach(this::node);
      } else {
        node(items.get(at));
      }
      if (breaks || (separated && at + 1 < items.size())) {
        printer.attach(",");
      }
    }
    indent = outer;
    printer.token(
        spanOf(Lists.last(parts)),
        Lists.last(parts).getText(),
        breaks ? Gap.line(indent, Blank.NEVER) : Gap.of(0, indent),
        indent + 2);
    next = Gap.of(1, indent + 2);
  }

  private static boolean mayBreak(ParserRuleContext owner) {
    return owner instanceof LakeParser.ColumnGroupContext
        || owner instanceof LakeParser.ConnectionContext
        || owner instanceof LakeParser.FromTopicContext
        || owner instanceof LakeParser.EntityContext
        || owner instanceof LakeParser.ViewContext
        || owner instanceof LakeParser.ExternalContext
        || owner instanceof LakeParser.PropertiesContext
        || owner instanceof LakeParser.StructTypeContext;
  }

  /** Whether a list has room on the rest of this line. */
  private boolean fits(ParserRuleContext owner, List<ParseTree> list) {
    return fits(list, printer.column(), trial -> trial.list(owner, list));
  }

  private boolean fits(List<ParseTree> parts, int taken, Consumer<StatementFormatter> print) {
    Span span = spanOf(parts.get(0)).through(spanOf(Lists.last(parts)));
    if (printer.hasCommentsIn(span)) {
      return false;
    }
    Printer trial = printer.trial(span);
    print.accept(new StatementFormatter(trial, true));
    return !trial.hasSeveralLines() && taken + trial.column() < WIDTH;
  }

  /**
   * Prints an expression in parentheses. A long or multi-line expression becomes an indented block,
   * whose lines keep their indentation relative to each other.
   */
  private void expression(LakeParser.ExpressionContext expression) {
    Tokens sql = Margins.dedented(SqlScanner.tokens(Leaves.inside(expression)).trimmed());
    if (!(expression.getParent() instanceof LakeParser.TemplateContext)
        && (flat || printer.column() + Display.width(sql.text()) + " (),".length() <= WIDTH)
        && sql.all().stream().noneMatch(token -> token.isLineComment() || token.breaksLine())) {
      emit(spanOf(expression), "(" + sql.text() + ")");
      return;
    }
    String margin = " ".repeat(indent);
    emit(
        spanOf(expression),
        "(\n  " + margin + Margins.indented(sql, margin + "  ").text() + "\n" + margin + ")");
  }

  private void terminal(TerminalNode terminal) {
    int type = terminal.getSymbol().getType();
    if (type == LakeLexer.COMMA) {
      // Outside brackets, commas stand between assignments, and between or after the privileges of
      // a GRANT.
      ParserRuleContext owner = (ParserRuleContext) terminal.getParent();
      printer.attach(
          owner.getChild(owner.children.indexOf(terminal) + 1) instanceof ParserRuleContext
              ? ","
              : "");
    } else if (type == LakeLexer.COLON) {
      printer.attach(":");
    } else {
      if (type == LakeLexer.DOT) {
        next = Gap.of(0, indent + 2);
      }
      emit(spanOf(terminal), Lexeme.isWord(type) ? upper(terminal) : terminal.getText());
      if (type == LakeLexer.DOT || type == LakeLexer.MINUS) {
        next = Gap.of(0, indent + 2);
      }
    }
  }

  private void emit(Span source, String text) {
    printer.token(source, text, next);
    next = Gap.of(1, indent + 2);
  }

  private static String upper(ParseTree word) {
    return word.getText().toUpperCase(Locale.ROOT);
  }

  private static boolean isClause(ParseTree tree) {
    return tree instanceof LakeParser.EntityClauseContext
        || tree instanceof LakeParser.ViewClauseContext
        || tree instanceof LakeParser.SinkClauseContext
        || tree instanceof LakeParser.LayerClauseContext
        || tree instanceof LakeParser.TestStepContext;
  }

  private static boolean isSymbol(ParseTree tree, String symbol) {
    return tree instanceof TerminalNode && tree.getText().equals(symbol);
  }

  private static LakeParser.@Nullable ColumnContext columnOf(ParseTree item) {
    return item instanceof LakeParser.ColumnItemContext listed
        ? listed.column()
        : item instanceof LakeParser.ColumnContext column ? column : null;
  }

  private static Span spanOf(ParseTree tree) {
    return tree instanceof TerminalNode terminal
        ? Leaves.span(terminal)
        : Leaves.span((ParserRuleContext) tree);
  }
}
