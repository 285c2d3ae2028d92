package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.parse.FileParser;
import dev.lakespec.compiler.internal.front.parse.LikeColumns;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.EnvironmentReader;
import dev.lakespec.compiler.internal.semantics.environment.Overrides;
import dev.lakespec.compiler.internal.semantics.environment.TargetProfile;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.QuarantineMode;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Resources;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a project and its imports declare, by name. */
public final class Declarations {
  private static final List<String> LIBRARIES =
      List.of("std.caf", "std.databricks", "std.medallion", "std.rules");
  private static final List<String> SOURCE_TYPES =
      List.of("log", "master_and_reference", "telemetry", "transactional");
  private static final List<String> TIERS = List.of("bronze", "silver", "gold", "other");

  private final Report report;
  private final Map<String, Span> declaredAt = new HashMap<>();
  private final Map<String, Clauses> layerClauses = new TreeMap<>();
  private final List<Statement.Broken> broken = new ArrayList<>();
  private final Set<String> brokenNames = new HashSet<>();
  private final List<Statement.Environment> environments = new ArrayList<>();
  private boolean incomplete;
  private @Nullable String lake;

  final Map<String, Layer> layers = new TreeMap<>();

  /** The type of each source, by the source's name. */
  final Map<String, String> sources = new TreeMap<>();

  private final List<Statement.Macro> importedMacros = new ArrayList<>();
  final Map<String, Statement.Macro> macros = new TreeMap<>();
  final Map<EntityName, Statement.Entity> entities = new TreeMap<>();
  final Map<EntityName, Statement.PrivateView> privateViews = new TreeMap<>();
  final Map<String, Statement.ExternalFunction> functions = new TreeMap<>();

  /** The forms of each imported function that no macro or function of the project hides. */
  final Map<String, List<Statement.ExternalFunction>> importedFunctions = new TreeMap<>();

  final Map<String, Statement.Assertion> assertions = new TreeMap<>();
  final Map<String, Statement.ColumnGroup> groups = new TreeMap<>();
  final Map<String, Statement.Test> tests = new LinkedHashMap<>();
  final Map<List<String>, Statement.External> externals = new LinkedHashMap<>();

  final Map<String, Statement.Connection> connections = new TreeMap<>();

  /** The content of the project's Avro schemas, by their paths. */
  final Map<String, byte[]> schemas;

  public Declarations(List<Statement> statements, Map<String, byte[]> schemas, Report report) {
    this.report = report;
    this.schemas = schemas;
    Set<String> imported = new HashSet<>();
    of(Statement.Broken.class, statements).forEach(broken::add);
    broken.forEach(each -> brokenNames.add(each.name()));
    incomplete =
        broken.stream()
            .anyMatch(
                each ->
                    each.name().isEmpty()
                        || each.keyword().equals("import")
                        || each.name().startsWith("std."));
    of(Statement.Import.class, statements)
        .filter(each -> imported.add(Name.key(each.library().toString())))
        .forEach(this::importLibrary);
    statements.forEach(this::declare);
    // The project's own names win over those of a library.
    Set<String> own = ownFunctions();
    importedMacros.stream()
        .filter(macro -> !own.contains(macro.name().key()))
        .forEach(this::declare);
    importedFunctions.keySet().removeAll(ownFunctions());
    layerClauses.forEach((name, clauses) -> layers.put(name, layer(name, clauses)));
    of(Statement.Entity.class, statements)
        .forEach(
            entity ->
                (entity.isSink() ? claimSink(entity.name()) : claimEntity(entity.name()))
                    .ifPresent(name -> entities.put(name, entity)));
    of(Statement.PrivateView.class, statements)
        .forEach(view -> claimEntity(view.name()).ifPresent(name -> privateViews.put(name, view)));
    of(Statement.External.class, statements).forEach(this::declareExternal);
    resolveLikes();
    new FlowDeclarations(this, report).attach(of(Statement.Flow.class, statements).toList());
    entities.forEach(
        (name, entity) ->
            companions(entity)
                .forEach(
                    companion ->
                        claim("entity", companion.of(name).toString(), entity.name().span())));
  }

  private void resolveLikes() {
    Likes likes = new Likes(this, report);
    groups.keySet().forEach(likes::itemsOf);
    for (EntityName name : List.copyOf(entities.keySet())) {
      Statement.Entity entity = requireNonNull(entities.remove(name));
      likes
          .itemsOf(name.toString())
          .ifPresentOrElse(
              items -> entities.put(name, entity.with(items)),
              () -> brokenNames.add(name.toString()));
    }
  }

  private static <T> Stream<T> of(Class<T> kind, List<Statement> statements) {
    return statements.stream().filter(kind::isInstance).map(kind::cast);
  }

  /**
   * Whether an error may have hidden arbitrary declarations, as an unclosed string or an unknown
   * import does. A name that seems unknown may then be declared after all.
   */
  public boolean isIncomplete() {
    return incomplete;
  }

  /** The environments that have no error. */
  public List<Environment> environments(List<TargetProfile> targets, Overrides overrides) {
    if (environments.isEmpty()) {
      return incomplete || brokenOf("environment").findAny().isPresent()
          ? List.of()
          : List.of(Environment.local(targets.get(0), overrides));
    }
    if (lake == null && brokenOf("lake").findAny().isEmpty()) {
      environments.stream()
          .map(Statement.Environment::name)
          .filter(name -> !name.key().equals("local"))
          .findFirst()
          .ifPresent(
              name ->
                  report.add(
                      Code.MISSING_LAKE.at(
                          name.span(),
                          "a project with the environment `" + name.text() + "` needs a name",
                          "add `LAKE name;`, which marks the tables that this project owns")));
    }
    return environments.stream()
        .flatMap(each -> EnvironmentReader.read(each, targets, overrides, report).stream())
        .sorted(comparing(Environment::name))
        .toList();
  }

  /** The project's own statements, and what has been made of them. */
  public Syntax syntax(List<ParsedFile> files, List<Statement> own) {
    return new Syntax(
        files,
        Stream.<List<? extends Statement>>concat(
                Stream.of(
                    own,
                    importedMacros.stream()
                        .filter(macro -> macro.equals(macros.get(macro.name().key())))
                        .toList()),
                importedFunctions.values().stream())
            .<Statement>flatMap(List::stream)
            .toList(),
        Collections.unmodifiableMap(entities));
  }

  /** A reader for this project's SQL. */
  public Dialect dialect(Dialect.Spelling spelling) {
    return new Dialect(spelling, ownFunctions(), importedFunctions.keySet(), report);
  }

  /** The names of the project's macros and external functions. */
  private Set<String> ownFunctions() {
    return Stream.of(macros.keySet().stream(), functions.keySet().stream(), brokenOf("macro"))
        .flatMap(names -> names)
        .collect(toSet());
  }

  @Nullable String lake() {
    return lake;
  }

  /** Whether this name belongs to a statement whose error has already been reported. */
  boolean isBroken(String name) {
    return brokenNames.contains(name);
  }

  Stream<String> brokenOf(String keyword) {
    return broken.stream()
        .filter(each -> each.keyword().equals(keyword))
        .map(Statement.Broken::name);
  }

  static List<Companion> companions(Statement.Entity entity) {
    Clauses clauses = entity.clauses();
    List<Companion> companions = new ArrayList<>();
    if (clauses.get(Clause.CONFORM).orElse(null) == Action.QUARANTINE
        || entity.constraints().stream().anyMatch(each -> each.action() == Action.QUARANTINE)) {
      companions.add(Companion.ERROR);
      if (clauses
          .get(Clause.QUARANTINE_TO)
          .filter(mode -> mode != QuarantineMode.TABLE)
          .isPresent()) {
        companions.add(Companion.INPUT);
      }
    }
    if (clauses
        .get(Clause.MERGE_BY)
        .filter(merge -> !merge.sequence().isEmpty() && !merge.snapshots())
        .isPresent()) {
      companions.add(Companion.EVENTS);
    }
    return entity.query() == null ? List.of() : List.copyOf(companions);
  }

  private void importLibrary(Statement.Import statement) {
    String name = Name.key(statement.library().toString());
    if (!LIBRARIES.contains(name)) {
      report.add(Diagnostic.notOneOf(statement.library().span(), "a library", name, LIBRARIES));
      incomplete = true;
      return;
    }
    String text =
        Resources.text(
                Declarations.class,
                "/dev/lakespec/stdlib/" + statement.library().last().key() + ".lake")
            .orElseThrow();
    for (Statement imported :
        FileParser.parse(new SourceFile("<" + name + ">", text), report).statements()) {
      if (imported instanceof Statement.Layer layer
          && claim("imported layer", layer.name().key(), statement.library().span())) {
        layerClauses.put(layer.name().key(), layer.clauses());
      } else if (imported instanceof Statement.Macro macro) {
        importedMacros.add(macro);
      } else if (imported instanceof Statement.ExternalFunction function) {
        importedFunctions
            .computeIfAbsent(function.name().last().key(), any -> new ArrayList<>())
            .add(function);
      }
    }
  }

  private void declare(Statement statement) {
    if (statement instanceof Statement.Lake named
        && claim("lake's name", "LAKE", named.name().span())) {
      checkPlain(named.name(), "a lake");
      lake = named.name().key();
    } else if (statement instanceof Statement.Environment environment
        && claimPlain("environment", environment.name())) {
      environments.add(environment);
    } else if (statement instanceof Statement.Layer layer && claimPlain("layer", layer.name())) {
      layerClauses.merge(layer.name().key(), layer.clauses(), Clauses::replacedBy);
    } else if (statement instanceof Statement.Source source
        && claimPlain("source", source.name())) {
      sources.put(source.name().key(), source.type().key());
      checkOneOf(source.type(), "a type of source", SOURCE_TYPES);
    } else if (statement instanceof Statement.Connection connection
        && claimPlain("connection", connection.name())) {
      ConnectionRules.check(connection, report);
      connections.put(connection.name().key(), connection);
    } else if (statement instanceof Statement.Macro macro
        && claimAmong("function", "macro", macro.name().key(), macro.name().span())) {
      macros.put(macro.name().key(), macro);
    } else if (statement instanceof Statement.ExternalFunction function
        && claim("function", Name.key(function.name().toString()), function.name().span())) {
      functions.put(Name.key(function.name().toString()), function);
    } else if (statement instanceof Statement.Assertion assertion
        && claimPlain("assertion", assertion.name())) {
      assertions.put(assertion.name().key(), assertion);
    } else if (statement instanceof Statement.Test test && claimPlain("test", test.name())) {
      tests.put(test.name().key(), test);
    } else if (statement instanceof Statement.ColumnGroup group
        && claimPlain("group of columns", group.name())) {
      groups.put(group.name().key(), group);
      if (LikeColumns.makesAColumn(group.name().text())) {
        report.add(
            Code.LIKE.at(
                group.name().span(),
                "a group may not be named `"
                    + group.name().text()
                    + "`, since `like "
                    + group.name().text()
                    + "` is a column",
                "name it `" + group.name().text() + "_columns`"));
      }
    }
  }

  private Layer layer(String name, Clauses clauses) {
    clauses.get(Clause.TIER).ifPresent(tier -> checkOneOf(tier, "a tier", TIERS));
    boolean known =
        clauses.list(Clause.READS).stream()
            .filter(read -> !checkLayerExists(read))
            .toList()
            .isEmpty();
    List<String> reads =
        clauses.has(Clause.READS) && known
            ? clauses.list(Clause.READS).stream().map(Name::key).toList()
            : null;
    if (clauses.has(Clause.FILES)) {
      for (Clause<?> clause : List.of(Clause.TBLPROPERTIES, Clause.ERROR_PATH, Clause.GRANT)) {
        if (clauses.has(clause) && !clauses.spanOf(clause).file().isLibrary()) {
          report.add(
              Code.CLAUSES.at(
                  clauses.spanOf(clause),
                  "a FILES layer holds no tables, so it takes no `" + clause.keywords() + "`",
                  "remove it"));
        }
      }
    }
    return new Layer(
        name,
        clauses.has(Clause.FILES),
        clauses.get(Clause.TIER).map(Name::key).orElse(null),
        reads,
        clauses.get(Clause.PATH).orElse(null),
        clauses.get(Clause.ERROR_PATH).orElse(null),
        clauses.comment(),
        clauses.list(Clause.TBLPROPERTIES),
        clauses.list(Clause.GRANT));
  }

  /** Sinks share a layer that no statement declares, and that may read any other. */
  private Optional<EntityName> claimSink(DottedName name) {
    if (layerClauses.containsKey(EntityKind.SINKS)) {
      report.add(
          Code.DUPLICATE.at(
              name.span(),
              "this sink would be called `" + name + "`, and the project has a layer of that name",
              "give that layer another name, and each of its tables a RENAMED FROM"));
      return Optional.empty();
    }
    layers.computeIfAbsent(
        EntityKind.SINKS, layer -> layer(layer, new Clauses.Builder(report).build()));
    return checkPlain(name.last(), "a sink")
            && claimAmong("entity", "sink", Name.key(name.toString()), name.span())
        ? Optional.of(new EntityName(EntityKind.SINKS, name.last().key()))
        : Optional.empty();
  }

  /** The layers that statements declare. */
  List<Layer> declaredLayers() {
    return layers.values().stream()
        .filter(layer -> layerClauses.containsKey(layer.name()))
        .toList();
  }

  /** Empty if the name is not valid, or is taken. */
  private Optional<EntityName> claimEntity(DottedName name) {
    List<Name> parts = name.parts();
    if (parts.size() == 1) {
      report.add(
          Code.INVALID_NAME.at(
              name.span(), "`" + name + "` has no layer", "name it `<layer>." + name + "`"));
      incomplete = true;
    } else if (parts.size() > 2) {
      report.add(
          Code.INVALID_NAME.at(
              name.span(),
              "an entity is named `layer.name`, and `" + name + "` has more parts",
              "did you mean `"
                  + parts.get(0).text()
                  + "."
                  + String.join("__", name.texts().subList(1, parts.size()))
                  + "`? A catalog is set by the environment"));
    } else if (!checkLayerExists(parts.get(0))) {
      brokenNames.add(
          Suggestions.nearest(parts.get(0).key(), layers.keySet()).orElse("")
              + "."
              + name.last().key());
    } else if (checkPlain(parts.get(1), "an entity")) {
      return claim("entity", Name.key(name.toString()), name.span())
          ? Optional.of(new EntityName(parts.get(0).key(), parts.get(1).key()))
          : Optional.empty();
    }
    brokenNames.add(Name.key(name.toString()));
    return Optional.empty();
  }

  private void declareExternal(Statement.External external) {
    DottedName name = external.name();
    if (name.parts().size() == 1) {
      report.add(
          Code.INVALID_NAME.at(
              name.span(),
              "`" + name + "` has no schema",
              "name it `<schema>."
                  + name
                  + "`; in a query, a bare name means the query's own layer"));
      incomplete = true;
    } else if (claim("entity", Name.key(name.toString()), name.span())) {
      externals.put(name.keys(), external);
    }
  }

  private boolean checkLayerExists(Name layer) {
    if (!layerClauses.containsKey(layer.key()) && !isBroken(layer.key())) {
      report.add(
          Code.UNKNOWN_NAME.at(
              layer.span(),
              "there is no layer `" + layer.text() + "`",
              Suggestions.didYouMean(
                  layer.text(),
                  layerClauses.keySet(),
                  "declare it with `LAYER "
                      + Quote.name(layer.key())
                      + ";`, or IMPORT std.caf or std.medallion")));
    }
    return layerClauses.containsKey(layer.key());
  }

  private void checkOneOf(Name word, String what, List<String> allowed) {
    if (!allowed.contains(word.key())) {
      report.add(Diagnostic.notOneOf(word.span(), what, word.text(), allowed));
    }
  }

  private boolean claimPlain(String kind, Name name) {
    checkPlain(name, (kind.matches("[ae].*") ? "an " : "a ") + kind);
    return claim(kind, name.key(), name.span());
  }

  boolean checkPlain(Name name, String what) {
    // The metastore's limit is 128, and a prefix or a suffix such as `_error` may be added.
    int longest = 120;
    if (name.text().length() > longest) {
      report.add(
          Code.INVALID_NAME.at(
              name.span(),
              "the name of " + what + " may have " + longest + " characters at most",
              "shorten it"));
      return false;
    }
    if (!Quote.isPlain(name.text())) {
      String plain =
          name.text().replace(".", "__").replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_");
      report.add(
          Code.INVALID_NAME.at(
              name.span(),
              "the name of " + what + " is ASCII letters, digits and `_`, and starts with no digit",
              plain.matches("_*")
                  ? "choose such a name; a COMMENT may be any text"
                  : "did you mean `" + plain + "`?"));
    }
    return Quote.isPlain(name.text());
  }

  private boolean claim(String kind, String name, Span span) {
    return claimAmong(kind, kind, name, span);
  }

  /** Claims a name that different kinds share, as macros and external functions do. */
  private boolean claimAmong(String namespace, String kind, String name, Span span) {
    Span other = declaredAt.putIfAbsent(namespace + " " + name, span);
    if (other != null) {
      report.add(Diagnostic.duplicate("the " + kind + " `" + name + "`", other, span));
    }
    return other == null;
  }
}
