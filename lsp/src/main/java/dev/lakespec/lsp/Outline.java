package dev.lakespec.lsp;

import dev.lakespec.lsp.names.Draft;
import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.SymbolKind;

/** The statements of a spec and their columns, for an editor's outline. */
final class Outline {
  private static final Set<String> RULES = Set.of("constraint", "repair");
  private static final Set<String> UNNAMED = Set.of("primary", "unique", "foreign", "like");

  private Outline() {}

  static List<DocumentSymbol> of(SourceFile file) {
    return Draft.in(file).stream()
        .filter(
            draft ->
                !draft.name().isEmpty()
                    && Draft.KEYWORDS.contains(draft.kind().toUpperCase(Locale.ROOT)))
        .map(Outline::statement)
        .toList();
  }

  static SymbolKind kindOf(String statement) {
    return switch (statement) {
      case "entity", "external", "columns" -> SymbolKind.Struct;
      case "view", "private view" -> SymbolKind.Interface;
      case "macro", "external function" -> SymbolKind.Function;
      case "template", "use" -> SymbolKind.Class;
      case "test", "assertion", "flow" -> SymbolKind.Method;
      default -> SymbolKind.Namespace;
    };
  }

  private static DocumentSymbol statement(Draft draft) {
    SymbolKind kind = kindOf(draft.kind());
    Span name = Term.spanOf(draft.name());
    List<DocumentSymbol> items =
        draft
            .list()
            .filter(any -> kind == SymbolKind.Struct || kind == SymbolKind.Interface)
            .stream()
            .flatMap(list -> Term.items(list.inside()).stream())
            .flatMap(Outline::item)
            .toList();
    return new DocumentSymbol(
        name.text(), kind, Places.rangeOf(draft.span()), Places.rangeOf(name), draft.kind(), items);
  }

  private static Stream<DocumentSymbol> item(List<Term> terms) {
    boolean isRule = terms.get(0).isOneOf(RULES) && terms.size() > 2;
    Term name = terms.get(isRule ? 1 : 0);
    return !name.isName() || name.isOneOf(UNNAMED)
        ? Stream.empty()
        : Stream.of(
            new DocumentSymbol(
                name.span().text(),
                isRule ? SymbolKind.Boolean : SymbolKind.Field,
                Places.rangeOf(Term.spanOf(terms)),
                Places.rangeOf(name.span())));
  }
}
