package dev.lakespec.compiler.internal.front.parse;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads the names, literals and lists of a parse tree. */
public final class Leaves {
  private Leaves() {}

  public static Span span(ParserRuleContext tree) {
    return Lexeme.spanOf(tree.getStart()).through(Lexeme.spanOf(tree.getStop()));
  }

  public static Span span(TerminalNode token) {
    return Lexeme.spanOf(token.getSymbol());
  }

  /** The keywords that a clause starts with. */
  static Span keywords(ParserRuleContext clause) {
    Span span = Lexeme.spanOf(clause.getStart());
    for (int at = 1;
        clause.getChild(at) instanceof TerminalNode token
            && Lexeme.isKeyword(token.getSymbol().getType());
        at++) {
      span = span.through(span(token));
    }
    return span;
  }

  /** The text between the parentheses of an expression, including comments. */
  public static Span inside(LakeParser.ExpressionContext expression) {
    Span whole = span(expression);
    return new Span(whole.file(), whole.start() + 1, whole.end() - 1);
  }

  static Name name(LakeParser.NameContext name) {
    return new Name(Quote.nameValue(name.getText()), span(name));
  }

  static List<Name> names(List<LakeParser.NameContext> names) {
    return names.stream().map(Leaves::name).toList();
  }

  /** The names of an optional list; empty if the list is absent. */
  static List<Name> listed(LakeParser.@Nullable NamesContext list) {
    return list == null ? List.of() : names(list.name());
  }

  static Action action(LakeParser.@Nullable ActionContext tree, Action ifAbsent) {
    if (tree == null) {
      return ifAbsent;
    }
    return tree.DROP() != null
        ? Action.DROP
        : tree.FAIL() != null ? Action.FAIL : Action.QUARANTINE;
  }

  static DottedName dottedName(LakeParser.DottedNameContext name) {
    return new DottedName(names(name.name()));
  }

  static Literal string(LakeParser.StringContext string) {
    return new Literal(
        string.STRING().stream().map(part -> Quote.stringValue(part.getText())).collect(joining()),
        span(string));
  }

  static Literal verbatim(ParserRuleContext tree) {
    return new Literal(Quote.nameValue(tree.getText()), span(tree));
  }

  static List<Setting> settings(LakeParser.@Nullable PropertiesContext list, Report report) {
    if (list == null) {
      return List.of();
    }
    Map<String, Setting> settings = new LinkedHashMap<>();
    for (LakeParser.PropertyContext property : list.property()) {
      Literal key = key(property.dottedName(), property.string());
      Setting setting = new Setting(key, value(property.value()));
      if (settings.putIfAbsent(Name.key(key.value()), setting) != null) {
        report.add(
            Code.REPEATED.at(
                key.span(), "`" + key.value() + "` is given twice", "keep one of them"));
      }
    }
    return List.copyOf(settings.values());
  }

  /** A setting's key, which is written as a name or else as a string. */
  static Literal key(LakeParser.@Nullable DottedNameContext name, LakeParser.StringContext string) {
    return name == null ? string(string) : new Literal(dottedName(name).toString(), span(name));
  }

  static Literal value(LakeParser.ValueContext value) {
    return value.string() != null ? string(value.string()) : verbatim(value);
  }
}
