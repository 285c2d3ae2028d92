package dev.lakespec.compiler.internal.front.parse;

import static dev.lakespec.compiler.internal.front.parse.Leaves.dottedName;
import static dev.lakespec.compiler.internal.front.parse.Leaves.inside;
import static dev.lakespec.compiler.internal.front.parse.Leaves.keywords;
import static dev.lakespec.compiler.internal.front.parse.Leaves.name;
import static dev.lakespec.compiler.internal.front.parse.Leaves.names;
import static dev.lakespec.compiler.internal.front.parse.Leaves.span;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.ConstraintSyntax;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Item;
import dev.lakespec.compiler.syntax.Items;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.RepairSyntax;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.grammar.LakeParserBaseVisitor;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;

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
  public Statement visitConnection(LakeParser.ConnectionContext tree) {
    List<Setting> plain = new ArrayList<>();
    List<Setting> secrets = new ArrayList<>();
    for (LakeParser.SettingContext each : tree.setting()) {
      Literal key = Leaves.key(each.dottedName(), each.string(0));
      if (each.secret == null) {
        plain.add(new Setting(key, Leaves.value(each.value())));
      } else {
        secrets.add(new Setting(key, Leaves.string(each.secret)));
      }
    }
    return new Statement.Connection(name(tree.name()), plain, secrets);
  }

  @Override
  public Statement visitSink(LakeParser.SinkContext tree) {
    Name name = name(tree.name());
    return new Statement.Entity(
        new DottedName(List.of(new Name(EntityKind.SINKS, name.span()), name)),
        false,
        Items.of(List.of()),
        clauses(
            Lists.<ParserRuleContext>concat(
                List.of(tree.destination()), List.copyOf(tree.sinkClause()))),
        notes.query(span(tree.AS())),
        notes.rest(),
        List.of());
  }

  @Override
  public Statement visitMacro(LakeParser.MacroContext tree) {
    List<Name> names = names(tree.name());
    return new Statement.Macro(
        names.get(0), names.subList(1, names.size()), inside(tree.expression()));
  }

  @Override
  public Statement visitEntity(LakeParser.EntityContext tree) {
    return entity(tree, tree.dottedName(), tree.entityClause());
  }

  @Override
  public Statement visitView(LakeParser.ViewContext tree) {
    return entity(tree, tree.dottedName(), tree.viewClause());
  }

  private Statement entity(
      LakeParser.StatementContext tree,
      LakeParser.DottedNameContext name,
      List<? extends ParserRuleContext> clauses) {
    Items items = items(tree);
    TerminalNode as = tree.getToken(LakeParser.AS, 0);
    return new Statement.Entity(
        dottedName(name),
        tree instanceof LakeParser.ViewContext,
        items,
        clauses(clauses),
        as == null ? null : notes.query(span(as)),
        notes.rest(),
        List.of());
  }

  @Override
  public Statement visitColumnGroup(LakeParser.ColumnGroupContext tree) {
    return new Statement.ColumnGroup(name(tree.name()), items(tree));
  }

  private Items items(LakeParser.StatementContext tree) {
    List<LakeParser.ItemContext> written = tree.getRuleContexts(LakeParser.ItemContext.class);
    List<Item> items = new ArrayList<>();
    for (int at = 0; at < written.size(); at++) {
      LakeParser.ItemContext item = written.get(at);
      int start = span(tree.getToken(LakeParser.LEFT_PAREN, 0)).start();
      int next =
          at + 1 < written.size()
              ? span(written.get(at + 1)).start()
              : span(tree.getToken(LakeParser.RIGHT_PAREN, 0)).end();
      // The comments beside a view's columns go above the view.
      boolean keepsNotes =
          !(tree instanceof LakeParser.ViewContext
              && item instanceof LakeParser.UntypedItemContext);
      items.add(item(item, () -> keepsNotes ? notes.ofItem(start, span(item), next) : List.of()));
      if (Lists.last(items) instanceof ColumnSyntax column) {
        Stream.of(Clause.PRIMARY_KEY, Clause.REFERENCES)
            .forEach(key -> column.options().get(key).ifPresent(items::add));
      }
    }
    return Items.of(items);
  }

  private Item item(LakeParser.ItemContext item, Supplier<List<String>> itsNotes) {
    if (item instanceof LakeParser.CheckContext check) {
      return new ConstraintSyntax(
          name(check.name()), inside(check.expression()), null, itsNotes.get());
    } else if (item instanceof LakeParser.ExpectationContext expectation) {
      return new ConstraintSyntax(
          name(expectation.name()),
          inside(expectation.expression()),
          Leaves.action(expectation.action(), Action.WARN),
          itsNotes.get());
    } else if (item instanceof LakeParser.KeyItemContext key) {
      return key(key);
    } else if (item instanceof LakeParser.RepairContext repair) {
      return repair(repair, itsNotes.get());
    } else if (item instanceof LakeParser.LikeItemContext like) {
      if (like.WORD() != null && !Name.key(like.WORD().getText()).equals("string")) {
        report.add(
            Code.SYNTAX.at(
                span(like.WORD()),
                "`LIKE` can give its columns no other type than STRING",
                "write `AS STRING`, or leave `AS` out"));
      }
      return new Item.Like(dottedName(like.dottedName()), like.AS() != null);
    } else if (item instanceof LakeParser.UntypedItemContext untyped) {
      return new ColumnSyntax(
          name(untyped.name()), null, clauses(untyped.columnOption()), itsNotes.get());
    }
    return column(((LakeParser.ColumnItemContext) item).column(), itsNotes);
  }

  @Override
  public Statement visitTemplate(LakeParser.TemplateContext tree) {
    List<Name> names = names(tree.name());
    return new Statement.Template(
        names.get(0),
        names.subList(1, names.size()),
        inside(tree.expression()),
        notes.withComments());
  }

  @Override
  public Statement visitUse(LakeParser.UseContext tree) {
    List<Span> arguments = new ArrayList<>();
    for (LakeParser.ArgumentContext argument : tree.argument()) {
      Span whole = span(argument);
      arguments.add(
          argument.LEFT_PAREN() == null
              ? whole
              : new Span(whole.file(), whole.start() + 1, whole.end() - 1));
    }
    return new Statement.Use(name(tree.name()), List.copyOf(arguments), notes.code());
  }

  @Override
  public Statement visitTest(LakeParser.TestContext tree) {
    return new Statement.Test(
        name(tree.name()),
        tree.string() == null ? null : Leaves.string(tree.string()),
        tree.testStep().stream().map(TestSteps::of).toList());
  }

  private static RepairSyntax repair(LakeParser.RepairContext tree, List<String> itsNotes) {
    return new RepairSyntax(
        name(tree.name()),
        inside(tree.expression()),
        tree.assignment().stream()
            .map(each -> new RepairSyntax.Assignment(name(each.name()), inside(each.expression())))
            .toList(),
        itsNotes);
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
