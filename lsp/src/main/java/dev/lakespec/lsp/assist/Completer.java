package dev.lakespec.lsp.assist;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.SparkFunctions;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.names.Draft;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Expressions;
import dev.lakespec.lsp.scopes.Findings;
import dev.lakespec.lsp.scopes.Output;
import dev.lakespec.lsp.scopes.Queries;
import dev.lakespec.lsp.scopes.Scope;
import dev.lakespec.lsp.scopes.Source;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What may be typed at a place in a text. The text need not parse, and may be newer than the last
 * check.
 */
public record Completer(Names names) {
  private static final Set<String> BEFORE_A_TABLE = Set.of("like", "references", "into", "given");

  /** The kinds of suggestion, in the order in which they are offered. */
  public enum Kind {
    COLUMN,
    ALIAS,
    TABLE,
    LAYER,
    MACRO,
    TEMPLATE,
    KEYWORD,
    TYPE,
    FUNCTION
  }

  /** {@code text} is what is inserted. */
  public record Suggestion(String text, Kind kind, String detail) {}

  /** {@code text} has {@code \n} between its lines. */
  public List<Suggestion> at(String text, int offset) {
    // With a letter at the cursor, there is always a word there, also right after a dot.
    SourceFile file = new SourceFile("", text.substring(0, offset) + "x" + text.substring(offset));
    return Draft.at(file, offset).stream()
        .flatMap(draft -> in(draft, offset))
        .collect(toMap(Suggestion::text, each -> each, (first, again) -> first, LinkedHashMap::new))
        .values()
        .stream()
        .toList();
  }

  private static int indexAt(List<Term> terms, int offset) {
    return IntStream.range(0, terms.size())
        .filter(at -> terms.get(at).span().start() <= offset && offset < terms.get(at).span().end())
        .findFirst()
        .orElse(-1);
  }

  /** False in a string, a comment or a number. */
  private static boolean isAtWord(List<Term> terms, int offset) {
    int at = indexAt(terms, offset);
    return at >= 0
        && (terms.get(at).token().kind() == Token.Kind.WORD
            || isAtWord(terms.get(at).inside(), offset));
  }

  private Stream<Suggestion> in(Draft draft, int offset) {
    List<Term> terms = draft.terms();
    int at = indexAt(terms, offset);
    Findings found = names.findings(draft.layer(), offset);
    if (!isAtWord(terms, offset)) {
      return Stream.empty();
    } else if (at == 0) {
      return keywords(Draft.KEYWORDS);
    } else if (indexAt(draft.query(), offset) >= 0) {
      new Queries(found).walk(draft.query());
      return atCursor(found);
    } else if (draft.is("use") && at == 1) {
      return declared(Symbol.Kind.TEMPLATE, Kind.TEMPLATE);
    } else if (indexAt(draft.name(), offset) >= 0) {
      return at == draft.terms().indexOf(draft.name().get(0))
              && Set.of("entity", "view", "private view").contains(draft.kind())
          ? layers()
          : Stream.empty();
    } else if (!terms.get(at).is("(")) {
      return tableAfter(terms, at, draft)
          .orElseGet(
              () -> keywords(Keywords.AFTER_NAME.getOrDefault(terms.get(0).key(), List.of())));
    } else if (draft.list().filter(terms.get(at)::equals).isPresent()
        && Set.of("entity", "view", "columns", "external").contains(draft.kind())) {
      return inList(draft, terms.get(at).inside(), offset);
    } else if (draft.is("layer") && Term.is(terms, at - 1, "reads")) {
      return layers();
    } else if (draft.is("use")) {
      return tables(List.of());
    }
    List<Output> row =
        draft.is("test")
            ? columnsBefore(terms, at, found)
            : draft.is("macro")
                ? draft.list().stream()
                    .flatMap(list -> list.inside().stream())
                    .filter(Term::isName)
                    .map(name -> Output.local(name.name(), null))
                    .toList()
                : rowOf(draft);
    return inBrackets(terms, at, row, found);
  }

  private Stream<Suggestion> inBrackets(
      List<Term> terms, int at, List<Output> row, Findings found) {
    if (Stream.of("options", "tblproperties", "tags").anyMatch(word -> Term.is(terms, at - 1, word))
        || Term.is(terms, at - 2, "environment")) {
      return Stream.empty();
    }
    if (Stream.of("by", "key", "unique", "on", "bloomfilter")
            .anyMatch(word -> Term.is(terms, at - 1, word))
        || Term.is(terms, at - 2, ".")) {
      return columns(row, "");
    }
    new Expressions(found).walk(terms.subList(at, at + 1), Scope.of(row));
    return atCursor(found);
  }

  private Stream<Suggestion> inList(Draft draft, List<Term> list, int offset) {
    List<Term> item =
        Term.items(list).stream()
            .filter(each -> indexAt(each, offset) >= 0)
            .findFirst()
            .orElseThrow();
    int at = indexAt(item, offset);
    Findings found = names.findings(draft.layer(), offset);
    if (item.get(at).is("(")) {
      return inBrackets(
          item,
          at,
          Term.is(item, at - 2, ".") ? columnsBefore(item, at, found) : rowOf(draft),
          found);
    } else if (at == 0) {
      return Stream.concat(columns(givenBy(draft), ""), keywords(Keywords.OF_ITEM));
    }
    boolean isRule =
        Keywords.OF_ITEM.stream().anyMatch(phrase -> item.get(0).is(phrase.split(" ", -1)[0]));
    return tableAfter(item, at, draft)
        .orElseGet(
            () ->
                isRule
                    ? Stream.concat(
                        Term.is(item, at - 1, "set") ? columns(rowOf(draft), "") : Stream.empty(),
                        keywords(Keywords.OF_RULE))
                    : Stream.concat(
                        Keywords.TYPES.stream().map(type -> new Suggestion(type, Kind.TYPE, "")),
                        keywords(Keywords.OF_COLUMN)));
  }

  /**
   * The tables, if the word at an index is part of a name that follows a word such as {@code
   * REFERENCES}.
   */
  private Optional<Stream<Suggestion>> tableAfter(List<Term> terms, int at, Draft draft) {
    int first = at;
    while (Term.is(terms, first - 1, ".") && Term.isName(terms, first - 2)) {
      first -= 2;
    }
    Term before = terms.get(Math.max(0, first - 1));
    if (!before.isOneOf(BEFORE_A_TABLE)
        && !(before.is("expect") && draft.is("test"))
        && !Term.is(terms, first - 2, "copy")) {
      return Optional.empty();
    }
    List<String> qualifier = Term.keys(Term.dottedName(terms.subList(0, at), first));
    return Optional.of(
        Stream.concat(
            before.is("like") && qualifier.isEmpty()
                ? declared(Symbol.Kind.GROUP, Kind.TEMPLATE)
                : Stream.empty(),
            tables(qualifier)));
  }

  /** The columns of the table whose name ends just before an index. */
  private static List<Output> columnsBefore(List<Term> terms, int at, Findings found) {
    int first = at - 1;
    while (Term.is(terms, first - 1, ".")) {
      first -= 2;
    }
    return found
        .tables()
        .find(Term.keys(Term.dottedName(terms, first)))
        .map(Source::columns)
        .orElse(List.of());
  }

  private List<Output> givenBy(Draft draft) {
    return new Queries(names.findings(draft.layer(), -1)).walk(draft.query());
  }

  /** The columns of an entity as it is now written, with the types that the last check found. */
  private List<Output> rowOf(Draft draft) {
    Stream<Output> listed =
        draft.list().stream()
            .flatMap(list -> Term.items(list.inside()).stream())
            .map(item -> item.get(0))
            .filter(
                first ->
                    first.isName()
                        && Keywords.OF_ITEM.stream()
                            .noneMatch(phrase -> first.is(phrase.split(" ", -1)[0])))
            .map(first -> Output.local(first.name(), null));
    return Stream.of(
            names.rowOf(String.join(".", draft.entity())).stream(), listed, givenBy(draft).stream())
        .flatMap(each -> each)
        .toList();
  }

  private Stream<Suggestion> atCursor(Findings found) {
    Findings.Cursor cursor = found.cursor().orElse(null);
    if (cursor == null) {
      return keywords(Keywords.OF_QUERY);
    }
    Scope scope = cursor.scope();
    if (cursor.wantsTable()) {
      return !cursor.qualifier().isEmpty()
          ? tables(cursor.qualifier())
          : Stream.of(
                  scope.ctesInSight().stream()
                      .map(cte -> new Suggestion(Quote.name(cte), Kind.ALIAS, "CTE")),
                  tables(List.of()),
                  keywords(List.of("STREAM")))
              .flatMap(each -> each);
    }
    if (!cursor.qualifier().isEmpty()) {
      return columns(membersOf(cursor.qualifier(), scope), "");
    }
    return Stream.of(
            scope.sourcesInSight().stream()
                .flatMap(
                    source ->
                        columns(
                            source.allColumns(),
                            source.name().isEmpty()
                                ? ""
                                : " in " + String.join(".", source.name()))),
            columns(scope.aliasesInSight(), ""),
            scope.sourcesInSight().stream()
                .filter(source -> !source.name().isEmpty())
                .map(
                    source ->
                        new Suggestion(Quote.name(Lists.last(source.name())), Kind.ALIAS, "table")),
            declared(Symbol.Kind.FUNCTION, Kind.MACRO),
            keywords(Keywords.OF_QUERY),
            SparkFunctions.names().stream()
                .filter(name -> name.matches("\\w+"))
                .sorted()
                .map(name -> new Suggestion(name, Kind.FUNCTION, "")))
        .flatMap(each -> each);
  }

  /** The columns of the table, or the fields of the struct, that a dotted name stands for. */
  private static List<Output> membersOf(List<String> name, Scope scope) {
    String last = Lists.last(name);
    return scope
        .source(name)
        .map(Source::allColumns)
        .orElseGet(
            () ->
                (name.size() == 1
                        ? scope.column(last)
                        : Output.find(membersOf(name.subList(0, name.size() - 1), scope), last))
                    .map(Output::fields)
                    .orElse(List.of()));
  }

  private static Stream<Suggestion> columns(List<Output> columns, String place) {
    return columns.stream()
        .map(
            column ->
                new Suggestion(
                    Quote.name(column.name()),
                    Kind.COLUMN,
                    ((column.type() == null ? "" : column.type().withoutComments().sql()) + place)
                        .strip()));
  }

  private Stream<Suggestion> tables(List<String> qualifier) {
    String start = qualifier.stream().map(part -> part + ".").collect(joining());
    return Stream.concat(
            names.tables().names().stream(),
            names.project().syntax().statements().stream()
                .flatMap(
                    each ->
                        each instanceof Statement.PrivateView view
                            ? Stream.of(String.join(".", view.name().keys()))
                            : Stream.empty()))
        .filter(name -> name.startsWith(start))
        .map(
            name ->
                new Suggestion(
                    Quote.dottedName(List.of(name.substring(start.length()).split("\\.", -1))),
                    Kind.TABLE,
                    names.modelOf(name).map(Entity::kindName).orElse("")));
  }

  private Stream<Suggestion> layers() {
    return names.project().model().layers().stream()
        .map(layer -> new Suggestion(layer.name(), Kind.LAYER, "layer"));
  }

  private Stream<Suggestion> declared(Symbol.Kind wanted, Kind kind) {
    return names.declared().stream()
        .flatMap(
            symbol ->
                symbol instanceof Symbol.Declared declared && declared.kind() == wanted
                    ? Stream.of(new Suggestion(declared.name(), kind, parametersOf(symbol)))
                    : Stream.empty())
        .sorted(comparing(Suggestion::text));
  }

  private String parametersOf(Symbol symbol) {
    Statement statement = names.declarationOf(symbol).orElseThrow();
    List<Name> parameters =
        statement instanceof Statement.Macro macro
            ? macro.parameters()
            : statement instanceof Statement.Template template ? template.parameters() : null;
    return parameters == null
        ? ""
        : parameters.stream().map(Name::text).collect(joining(", ", "(", ")"));
  }

  private static Stream<Suggestion> keywords(List<String> phrases) {
    return phrases.stream().map(phrase -> new Suggestion(phrase, Kind.KEYWORD, ""));
  }
}
