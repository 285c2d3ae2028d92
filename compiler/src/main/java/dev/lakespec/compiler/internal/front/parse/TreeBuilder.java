package dev.lakespec.compiler.internal.front.parse;

import static dev.lakespec.compiler.internal.front.parse.Leaves.dottedName;
import static dev.lakespec.compiler.internal.front.parse.Leaves.inside;
import static dev.lakespec.compiler.internal.front.parse.Leaves.keywords;
import static dev.lakespec.compiler.internal.front.parse.Leaves.name;
import static dev.lakespec.compiler.internal.front.parse.Leaves.names;
import static dev.lakespec.compiler.internal.front.parse.Leaves.span;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.ConstraintSyntax;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.grammar.LakeParserBaseVisitor;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Turns the parse tree of a statement into the syntax tree. */
final class TreeBuilder extends LakeParserBaseVisitor<Statement> {
  private final Report report;
  private final Notes notes;

  TreeBuilder(Report report, Notes notes) {
    this.report = report;
    this.notes = notes;
  }

  @Override
  public Statement visitLake(LakeParser.LakeContext tree) {
    return new Statement.Lake(name(tree.name()));
  }

  @Override
  public Statement visitImportLibrary(LakeParser.ImportLibraryContext tree) {
    return new Statement.Import(dottedName(tree.dottedName()));
  }

  @Override
  public Statement visitEnvironment(LakeParser.EnvironmentContext tree) {
    return new Statement.Environment(name(tree.name()), Leaves.settings(tree.properties(), report));
  }

  @Override
  public Statement visitLayer(LakeParser.LayerContext tree) {
    return new Statement.Layer(name(tree.name()), clauses(tree.layerClause()));
  }

  @Override
  public Statement visitSource(LakeParser.SourceContext tree) {
    return new Statement.Source(name(tree.name(0)), name(tree.name(1)));
  }

  @Override
  public Statement visitMacro(LakeParser.MacroContext tree) {
    List<Name> names = names(tree.name());
    return new Statement.Macro(
        names.get(0), names.subList(1, names.size()), inside(tree.expression()));
  }

  @Override
  public Statement visitEntity(LakeParser.EntityContext tree) {
    List<ColumnSyntax> columns = new ArrayList<>();
    List<ConstraintSyntax> constraints = new ArrayList<>();
    List<KeySyntax> keys = new ArrayList<>();
    List<LakeParser.ItemContext> items = tree.item();
    Span list =
        items.isEmpty() ? span(tree) : span(tree.LEFT_PAREN()).through(span(tree.RIGHT_PAREN()));
    for (int at = 0; at < items.size(); at++) {
      LakeParser.ItemContext item = items.get(at);
      int next = at + 1 < items.size() ? span(items.get(at + 1)).start() : list.end();
      Supplier<List<String>> itsNotes = () -> notes.ofItem(list.start(), span(item), next);
      if (item instanceof LakeParser.ColumnItemContext column) {
        columns.add(column(column.column(), itsNotes));
        Stream.of(Clause.PRIMARY_KEY, Clause.REFERENCES)
            .forEach(key -> Lists.last(columns).options().get(key).ifPresent(keys::add));
      } else if (item instanceof LakeParser.CheckContext check) {
        constraints.add(
            new ConstraintSyntax(
                name(check.name()), inside(check.expression()), null, itsNotes.get()));
      } else if (item instanceof LakeParser.ExpectationContext expectation) {
        constraints.add(
            new ConstraintSyntax(
                name(expectation.name()),
                inside(expectation.expression()),
                Leaves.action(expectation.action(), Action.WARN),
                itsNotes.get()));
      } else if (item instanceof LakeParser.KeyItemContext key) {
        keys.add(key(key));
      }
    }
    Clauses clauses = clauses(tree.entityClause());
    Span query = tree.sql() == null ? null : notes.query(span(tree.AS()));
    return new Statement.Entity(
        dottedName(tree.dottedName()),
        false,
        List.copyOf(columns),
        List.copyOf(constraints),
        List.copyOf(keys),
        clauses,
        query,
        notes.rest(),
        List.of());
  }

  @Override
  public Statement visitView(LakeParser.ViewContext tree) {
    List<ColumnSyntax> columns =
        tree.viewColumn().stream()
            .map(
                column ->
                    new ColumnSyntax(
                        name(column.name()),
                        null,
                        clauses(column.getRuleContexts(LakeParser.CommentContext.class)),
                        List.of()))
            .toList();
    return new Statement.Entity(
        dottedName(tree.dottedName()),
        true,
        columns,
        List.of(),
        List.of(),
        clauses(tree.viewClause()),
        notes.query(span(tree.AS())),
        notes.rest(),
        List.of());
  }

  @Override
  public Statement visitPrivateView(LakeParser.PrivateViewContext tree) {
    return new Statement.PrivateView(dottedName(tree.dottedName()), notes.query(span(tree.AS())));
  }

  @Override
  public Statement visitFlow(LakeParser.FlowContext tree) {
    return new Statement.Flow(
        name(tree.name()),
        dottedName(tree.dottedName()),
        tree.ONCE() != null,
        tree.renamedFrom() == null ? null : dottedName(tree.renamedFrom().dottedName()),
        notes.query(span(tree.AS())),
        notes.rest());
  }

  @Override
  public Statement visitExternal(LakeParser.ExternalContext tree) {
    return new Statement.External(
        dottedName(tree.dottedName()),
        tree.column().stream().map(column -> column(column, List::of)).toList());
  }

  @Override
  public Statement visitExternalFunction(LakeParser.ExternalFunctionContext tree) {
    List<TypeSyntax> types = tree.type().stream().map(this::type).toList();
    return new Statement.ExternalFunction(
        dottedName(tree.dottedName()), types.subList(0, types.size() - 1), Lists.last(types));
  }

  @Override
  public Statement visitAssertion(LakeParser.AssertionContext tree) {
    return new Statement.Assertion(
        name(tree.name()), inside(tree.expression()), tree.FAIL() != null, notes.rest());
  }

  private ColumnSyntax column(LakeParser.ColumnContext tree, Supplier<List<String>> itsNotes) {
    return new ColumnSyntax(
        name(tree.name()), type(tree.type()), clauses(tree.columnOption()), itsNotes.get());
  }

  private TypeSyntax type(LakeParser.TypeContext tree) {
    if (tree instanceof LakeParser.ArrayTypeContext array) {
      return new TypeSyntax.ArrayOf(type(array.type()), span(tree));
    }
    if (tree instanceof LakeParser.MapTypeContext map) {
      return new TypeSyntax.MapOf(type(map.type(0)), type(map.type(1)), span(tree));
    }
    if (tree instanceof LakeParser.StructTypeContext struct) {
      return new TypeSyntax.StructOf(struct.field().stream().map(this::field).toList(), span(tree));
    }
    return new TypeSyntax.Simple(
        tree.children.stream().map(child -> child.getText()).collect(joining(" ")), span(tree));
  }

  private ColumnSyntax field(LakeParser.FieldContext tree) {
    List<ParserRuleContext> parts = tree.getRuleContexts(ParserRuleContext.class);
    return new ColumnSyntax(
        name(tree.name()), type(tree.type()), clauses(parts.subList(2, parts.size())), List.of());
  }

  private static KeySyntax key(LakeParser.KeyItemContext item) {
    LakeParser.KeyContext key = item.key();
    return new KeySyntax(
        item.name() == null ? null : name(item.name()),
        key.PRIMARY() != null
            ? KeyKind.PRIMARY
            : key.UNIQUE() != null ? KeyKind.UNIQUE : KeyKind.FOREIGN,
        keywords(key),
        Leaves.listed(key.names(0)),
        key.dottedName() == null ? null : dottedName(key.dottedName()),
        Leaves.listed(key.names(1)));
  }

  private Clauses clauses(List<? extends ParserRuleContext> trees) {
    ClauseBuilder builder = new ClauseBuilder(report, this::type);
    trees.forEach(builder::visit);
    return builder.build();
  }
}
