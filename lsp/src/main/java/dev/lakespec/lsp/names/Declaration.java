package dev.lakespec.lsp.names;

import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.Optional;

/** The symbol that a statement declares, and the place of its name. */
public record Declaration(Symbol symbol, Span name) {
  public static Optional<Declaration> of(Statement statement) {
    return Optional.ofNullable(
        statement instanceof Statement.Entity entity
            ? table(entity.name())
            : statement instanceof Statement.PrivateView view
                ? table(view.name())
                : statement instanceof Statement.External external
                    ? table(external.name())
                    : statement instanceof Statement.Macro macro
                        ? named(Symbol.Kind.FUNCTION, macro.name())
                        : statement instanceof Statement.ExternalFunction function
                            ? named(
                                Symbol.Kind.FUNCTION,
                                new Name(function.name().toString(), function.name().span()))
                            : statement instanceof Statement.Template template
                                ? named(Symbol.Kind.TEMPLATE, template.name())
                                : statement instanceof Statement.ColumnGroup group
                                    ? named(Symbol.Kind.GROUP, group.name())
                                    : statement instanceof Statement.Layer layer
                                        ? named(Symbol.Kind.LAYER, layer.name())
                                        : null);
  }

  /**
   * The place of the name after a statement's keyword. Empty for a statement that mentions no
   * symbol.
   */
  public static Optional<Span> placeOf(Statement statement) {
    Name name =
        statement instanceof Statement.Flow flow
            ? flow.name()
            : statement instanceof Statement.Assertion assertion
                ? assertion.name()
                : statement instanceof Statement.Test test
                    ? test.name()
                    : statement instanceof Statement.Use use ? use.template() : null;
    return name != null ? Optional.of(name.span()) : of(statement).map(Declaration::name);
  }

  private static Declaration table(DottedName name) {
    return new Declaration(new Symbol.Table(String.join(".", name.keys())), name.span());
  }

  private static Declaration named(Symbol.Kind kind, Name name) {
    return new Declaration(new Symbol.Declared(kind, name.key()), name.span());
  }
}
