package dev.lakespec.lsp.names;

import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement as its tokens show it, whether it parses or not.
 *
 * @param terms without the {@code ;}
 */
public record Draft(List<Term> terms) {
  /** The first words of statements. */
  public static final List<String> KEYWORDS =
      List.of(
          "LAKE",
          "IMPORT",
          "ENVIRONMENT",
          "LAYER",
          "SOURCE",
          "CONNECTION",
          "SINK",
          "MACRO",
          "ENTITY",
          "VIEW",
          "PRIVATE VIEW",
          "FLOW",
          "EXTERNAL",
          "EXTERNAL FUNCTION",
          "ASSERTION",
          "COLUMNS",
          "TEMPLATE",
          "USE",
          "TEST");

  /** At the start of a line, these start a statement even if the one before lacks its {@code ;}. */
  private static final Pattern HEAD =
      Pattern.compile(
          "(?m)^(?=(ENTITY|VIEW|PRIVATE VIEW|FLOW|EXTERNAL|ASSERTION|MACRO|TEST|TEMPLATE|USE|COLUMNS|LAYER|CONNECTION|SINK) )");

  public static List<Draft> in(SourceFile file) {
    return in(new Span(file, 0, file.text().length()));
  }

  private static List<Draft> in(Span text) {
    List<Draft> drafts = new ArrayList<>();
    int start = text.start();
    int depth = 0;
    Token first = null;
    for (Token token : SqlScanner.tokens(text).code()) {
      int at = token.span().start();
      boolean inTemplate = first != null && first.is("template") && depth > 0;
      boolean isHead =
          first != null
              && text.file().lineStart(at) == at
              && HEAD.matcher(text.file().text()).region(at, text.end()).lookingAt();
      if (!inTemplate && (token.is(";") || isHead)) {
        drafts.add(new Draft(Term.of(new Span(text.file(), start, at))));
        start = isHead ? at : at + 1;
        first = isHead ? token : null;
        depth = 0;
      } else {
        first = first == null ? token : first;
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      }
    }
    drafts.add(new Draft(Term.of(new Span(text.file(), start, text.end()))));
    drafts.removeIf(draft -> draft.terms.isEmpty());
    return drafts;
  }

  /** The statement at an offset. In the body of a template, that is one of the body's. */
  public static Optional<Draft> at(SourceFile file, int offset) {
    return at(in(file), offset);
  }

  private static Optional<Draft> at(List<Draft> drafts, int offset) {
    return drafts.stream()
        .filter(draft -> draft.span().start() <= offset && offset <= draft.span().end())
        .findFirst()
        .map(
            draft -> {
              List<Term> body =
                  draft.is("template") && draft.terms.size() > 3
                      ? Lists.last(draft.terms).inside()
                      : List.of();
              return body.isEmpty() ? draft : at(in(Term.spanOf(body)), offset).orElse(draft);
            });
  }

  public Span span() {
    return Term.spanOf(terms);
  }

  public boolean is(String keyword) {
    return terms.get(0).is(keyword);
  }

  private int startOfName() {
    return is("private")
            || (is("external") && Term.is(terms, 1, "function") && !Term.is(terms, 2, "."))
        ? 2
        : 1;
  }

  /** The parts of the name that it declares or, for a USE, calls. */
  public List<Term> name() {
    return Term.dottedName(terms, startOfName());
  }

  /** The words before the name, in lower case. */
  public String kind() {
    return String.join(" ", Term.keys(terms.subList(0, Math.min(terms.size(), startOfName()))));
  }

  /** The name of the entity that it declares or feeds. */
  public List<String> entity() {
    return Term.keys(is("flow") ? Term.dottedName(terms, 3) : name());
  }

  /** The layer of the tables that its query names without one. */
  public @Nullable String layer() {
    return entity().size() > 1 ? entity().get(0) : null;
  }

  /** The list in parentheses after its name. */
  public Optional<Term> list() {
    int at = startOfName() + 2 * name().size() - 1;
    return Term.is(terms, at, "(") ? Optional.of(terms.get(at)) : Optional.empty();
  }

  public List<Term> query() {
    boolean hasQuery = is("entity") || is("view") || is("private") || is("flow") || is("sink");
    return hasQuery
        ? Lists.from(terms, Math.min(terms.size(), Term.indexOf(terms, "as") + 1))
        : List.of();
  }
}
