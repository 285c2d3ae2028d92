package dev.lakespec.lsp.names;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.scopes.Findings;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Output;
import dev.lakespec.lsp.scopes.Queries;
import dev.lakespec.lsp.scopes.Source;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of one checked project. A statement is read when it is first asked about. */
public final class Names {
  private final Compilation project;
  private final ProjectTables tables;
  private final Map<Symbol, Statement> declarations = new HashMap<>();
  private final IdentityHashMap<Statement, Reading> readings = new IdentityHashMap<>();
  private final Map<String, List<Output>> derived = new HashMap<>();

  public Names(Compilation project, ProjectTables tables) {
    this.project = project;
    this.tables = tables;
    project
        .syntax()
        .statements()
        .forEach(
            statement ->
                Declaration.of(statement)
                    .ifPresent(each -> declarations.putIfAbsent(each.symbol(), statement)));
  }

  public Compilation project() {
    return project;
  }

  public ProjectTables tables() {
    return tables;
  }

  public Set<Symbol> declared() {
    return declarations.keySet();
  }

  public Optional<Statement> declarationOf(Symbol symbol) {
    return Optional.ofNullable(declarations.get(symbol));
  }

  public Optional<SourceFile> file(String path) {
    return project.syntax().files().stream()
        .map(ParsedFile::file)
        .filter(file -> file.path().equals(path))
        .findFirst();
  }

  /** An entity's statement, with {@code LIKE} written out. */
  public Optional<Statement.Entity> entity(String table) {
    return nameOf(table).map(project.syntax().entities()::get);
  }

  public Optional<Entity> modelOf(String table) {
    return nameOf(table).map(project.model().entities()::get);
  }

  private static Optional<EntityName> nameOf(String table) {
    return Optional.of(table).filter(name -> name.contains(".")).map(EntityName::parse);
  }

  /** Whether a view's list gives its columns other names than its query does. */
  boolean renamesByPosition(String table) {
    return modelOf(table)
        .filter(
            entity ->
                entity.kind() == EntityKind.VIEW
                    && !entity.given().isEmpty()
                    && !List.copyOf(Column.index(entity.columns()).keySet())
                        .equals(List.copyOf(Column.index(entity.given()).keySet())))
        .isPresent();
  }

  /**
   * The columns that an entity's rules can use: those that it stores, and those that only its query
   * gives.
   */
  public List<Output> rowOf(String table) {
    List<Column> all =
        modelOf(table)
            .map(entity -> List.copyOf(entity.lineage().columns().values()))
            .orElse(List.of());
    return all.isEmpty()
        ? source(table).map(Source::columns).orElse(List.of())
        : outputs(table, all);
  }

  private static List<Output> outputs(String owner, List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                new Output(
                    column.name(), new Symbol.Field(owner, column.name()), column.type(), null))
        .toList();
  }

  /** The start of a walk over SQL whose bare table names are of this layer. */
  public Findings findings(@Nullable String layer, int cursor) {
    return new Findings(
        name ->
            source(name.size() == 1 ? layer + "." + name.get(0) : String.join(".", name))
                .or(() -> live(name)),
        cursor);
  }

  private Optional<Source> live(List<String> name) {
    return name.size() == 2 && name.get(0).equals("live")
        ? tables.names().stream()
            .filter(table -> table.endsWith("." + name.get(1)))
            .findFirst()
            .flatMap(this::source)
        : Optional.empty();
  }

  private Optional<Source> source(String table) {
    List<String> name = List.of(table.split("\\.", -1));
    if (declarations.get(new Symbol.Table(table)) instanceof Statement.PrivateView view) {
      return Optional.of(
          new Source(name, new Symbol.Table(table), columnsOf(name, view.query()), List.of()));
    }
    return tables
        .named(table)
        .map(
            known ->
                new Source(
                    name,
                    new Symbol.Table(known.owner()),
                    known.columns().isEmpty()
                        ? guessedColumns(name, table)
                        : outputs(known.owner(), known.columns()),
                    outputs(table, known.hidden())));
  }

  /** The columns of an entity that has not been typed yet, as far as its query names them. */
  private List<Output> guessedColumns(List<String> name, String table) {
    return entity(table)
        .map(Statement.Entity::query)
        .map(query -> columnsOf(name, query))
        .orElse(List.of())
        .stream()
        .map(
            column -> new Output(column.name(), new Symbol.Field(table, column.name()), null, null))
        .toList();
  }

  private synchronized List<Output> columnsOf(List<String> name, Span query) {
    String table = String.join(".", name);
    // The empty list stands in for a query that reads itself.
    if (derived.putIfAbsent(table, List.of()) == null) {
      derived.put(table, new Queries(findings(name.get(0), -1)).walk(Term.of(query)));
    }
    return requireNonNull(derived.get(table));
  }

  public synchronized Reading readingOf(Statement statement) {
    return readings.computeIfAbsent(statement, any -> StatementReader.read(statement, this));
  }

  /** The readings of all statements. */
  public List<Reading> all() {
    return Stream.concat(
            project.syntax().statements().stream().map(this::readingOf),
            project.syntax().files().stream().flatMap(this::brokenIn))
        .toList();
  }

  private Stream<Reading> brokenIn(ParsedFile file) {
    if (file.statements().stream().noneMatch(Statement.Broken.class::isInstance)) {
      return Stream.empty();
    }
    List<Span> parsed =
        file.statements().stream().flatMap(each -> Declaration.placeOf(each).stream()).toList();
    return Draft.in(file.file()).stream()
        .filter(draft -> parsed.stream().noneMatch(draft.span()::contains))
        .map(draft -> StatementReader.read(draft, this));
  }

  /**
   * The readings that can have a mention in a file. The text of a template or a group is read where
   * it is used.
   */
  private Stream<Reading> around(ParsedFile file) {
    return file.statements().stream()
            .anyMatch(
                each -> each instanceof Statement.Template || each instanceof Statement.ColumnGroup)
        ? all().stream()
        : Stream.concat(
            project.syntax().statements().stream()
                .filter(
                    each ->
                        Declaration.placeOf(each)
                            .filter(place -> place.file().path().equals(file.file().path()))
                            .isPresent())
                .map(this::readingOf),
            brokenIn(file));
  }

  /**
   * The mentions at an offset, the narrowest first. A place in a template has one for each
   * instance.
   */
  public List<Mention> at(SourceFile file, int offset) {
    Span place = new Span(file, offset, offset);
    return project.syntax().files().stream()
        .filter(each -> each.file().equals(file))
        .flatMap(this::around)
        .flatMap(reading -> reading.mentions().stream())
        .filter(
            each -> each.role() != Mention.Role.UNDER_STAR && each.span().written().contains(place))
        .sorted(comparingInt(each -> each.span().written().text().length()))
        .toList();
  }

  public List<Mention> mentionsOf(Set<Symbol> symbols) {
    return all().stream()
        .flatMap(reading -> reading.mentions().stream())
        .filter(each -> symbols.contains(each.symbol()) && each.role() != Mention.Role.UNDER_STAR)
        .toList();
  }

  /**
   * Where a symbol is defined. For a column that is not listed, that is its item in the select
   * list, or else the name of its table.
   */
  public Optional<Span> definitionOf(Symbol symbol) {
    if (symbol instanceof Symbol.Local local) {
      return Optional.of(local.definition());
    }
    if (!(symbol instanceof Symbol.Field field)) {
      return declarationOf(symbol)
          .flatMap(Declaration::placeOf)
          .or(
              () ->
                  symbol instanceof Symbol.Table
                      ? mentionsOf(Set.of(symbol)).stream()
                          .filter(each -> each.role() == Mention.Role.DEFINES)
                          .map(Mention::span)
                          .findFirst()
                      : Optional.empty());
    }
    Symbol table = new Symbol.Table(field.table());
    List<Reading> own =
        Stream.<Statement>concat(
                declarationOf(table).stream(),
                entity(field.table()).stream().flatMap(entity -> entity.flows().stream()))
            .map(this::readingOf)
            .toList();
    return own.stream()
        .flatMap(reading -> reading.mentions().stream())
        .filter(each -> each.role() == Mention.Role.DEFINES && each.symbol().equals(symbol))
        .map(Mention::span)
        .min(Comparator.naturalOrder())
        .or(
            () ->
                own.stream()
                    .flatMap(reading -> reading.links().stream())
                    .filter(link -> link.column().equals(symbol))
                    .flatMap(link -> Stream.ofNullable(link.output().item()))
                    .map(
                        item ->
                            item instanceof Output.Bare bare
                                ? bare.span()
                                : ((Output.Starred) item).star())
                    .findFirst())
        .or(
            () ->
                definitionOf(
                    field.path().size() > 1
                        ? new Symbol.Field(
                            field.table(), field.path().subList(0, field.path().size() - 1))
                        : table));
  }
}
