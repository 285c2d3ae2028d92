package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.front.expand.Variables;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves each entity after the entities that it reads, and reports cycles. One thread walks the
 * dependency graph. Worker threads parse the queries that the walk will reach soon, and type the
 * queries that it has passed.
 */
public final class ModelBuilder {
  /**
   * How many queries may be parsed ahead of the walk, and how many may wait to be typed behind it.
   * The limit exists because a parsed query takes much memory.
   */
  private static final int WINDOW = 64;

  private final Declarations declared;
  private final Report report;
  private final Workers workers;
  private final ReadResolver reads;
  private final EntityResolver resolver;
  private final Map<EntityName, Entity> resolved = new ConcurrentHashMap<>();
  private final Map<EntityName, FutureTask<Waiting>> parsing = new HashMap<>();
  private final Map<EntityName, CompletableFuture<Void>> resolving = new LinkedHashMap<>();
  private final Deque<CompletableFuture<Void>> unfinished = new ArrayDeque<>();
  private final Map<EntityName, Integer> depths = new HashMap<>();

  private ModelBuilder(
      Declarations declared,
      List<Environment> environments,
      Dialect dialect,
      Variables variables,
      Memo memo,
      Workers workers,
      Report report) {
    this.declared = declared;
    this.workers = workers;
    this.report = report;
    Macros macros =
        new Macros(
            declared.macros.values(),
            declared.brokenOf("macro").collect(toSet()),
            Stream.concat(
                    declared.functions.keySet().stream(),
                    declared.importedFunctions.keySet().stream())
                .collect(toSet()),
            dialect::parseable,
            variables,
            report);
    this.reads = new ReadResolver(declared, macros, dialect, memo, report);
    this.resolver =
        new EntityResolver(
            declared,
            environments,
            macros,
            dialect,
            reads,
            Collections.unmodifiableMap(resolved),
            memo,
            report);
  }

  public static Model build(
      Declarations declared,
      List<Environment> environments,
      Dialect dialect,
      Variables variables,
      Memo memo,
      Workers workers,
      Focus focus,
      Report report) {
    ModelBuilder builder =
        new ModelBuilder(declared, environments, dialect, variables, memo, workers, report);
    for (List<EntityName> open = focus.rootsIn(declared);
        !open.isEmpty();
        open = builder.unresolvedTargetsOfKeys()) {
      builder.resolveAll(open);
    }
    declared.privateViews.keySet().stream()
        .filter(view -> focus.has(requireNonNull(declared.privateViews.get(view)).query()))
        .forEach(
            view ->
                builder
                    .reads
                    .ofPrivateView(view)
                    .ifPresent(found -> builder.resolver.checkPrivateView(view, found)));
    Map<EntityName, Entity> ordered = new LinkedHashMap<>();
    declared.entities.keySet().stream()
        .filter(builder.resolved::containsKey)
        .sorted(comparingInt(name -> builder.depths.getOrDefault(name, 0)))
        .forEach(name -> ordered.put(name, builder.resolved.get(name)));
    return Model.of(
        declared.lake(),
        declared.declaredLayers(),
        Collections.unmodifiableMap(ordered),
        declared.externals.values().stream()
            .map(external -> new Relation.External(external.name()))
            .toList(),
        builder.resolver.externals(),
        declared.assertions.values().stream()
            .filter(each -> focus.has(each.condition()))
            .flatMap(each -> builder.resolver.assertions().resolve(each).stream())
            .toList(),
        workers
            .map(
                declared.tests.values().stream()
                    .filter(each -> focus.has(each.name().span()))
                    .toList(),
                builder.resolver.tests(ordered)::resolve)
            .stream()
            .flatMap(Optional::stream)
            .toList());
  }

  private List<EntityName> unresolvedTargetsOfKeys() {
    return resolved.values().stream()
        .flatMap(entity -> entity.keys().stream())
        .flatMap(
            key ->
                key.target() instanceof Relation.Own own ? Stream.of(own.entity()) : Stream.empty())
        .filter(name -> !resolved.containsKey(name))
        .distinct()
        .sorted()
        .toList();
  }

  private void resolveAll(List<EntityName> names) {
    int ahead = 0;
    try {
      for (int at = 0; at < names.size(); at++) {
        for (; ahead < Math.min(names.size(), at + WINDOW); ahead++) {
          EntityName name = names.get(ahead);
          if (!resolving.containsKey(name)) {
            workers.execute(
                parsing.computeIfAbsent(name, any -> new FutureTask<>(() -> parse(name))));
          }
        }
        workers.stopIfCancelled();
        resolveWithInputs(names.get(at));
      }
    } finally {
      // Wait in the order of the walk. If several entities exceed a limit, the exception of the
      // first is thrown, however the threads were scheduled.
      unfinished.forEach(DeepStack::await);
    }
  }

  /** The parsed entity. The current thread parses it, unless a worker has already started to. */
  private Waiting parsed(EntityName name) {
    FutureTask<Waiting> task = parsing.remove(name);
    if (task == null) {
      return parse(name);
    }
    task.run();
    return DeepStack.await(task);
  }

  /** An entity whose query has been parsed, and which waits for its inputs to be resolved. */
  private record Waiting(
      EntityName name,
      Statement.Entity syntax,
      ReadResolver.@Nullable Reads reads,
      Map<Statement.Flow, ReadResolver.Reads> flows,
      @Nullable TableRead copyFrom,
      List<TableRead> sources,
      Iterator<TableRead> inputs) {}

  /**
   * Schedules an entity after all its inputs, depth first. The stack is explicit, because a long
   * chain of entities would overflow the call stack.
   */
  private void resolveWithInputs(EntityName start) {
    if (resolving.containsKey(start)) {
      return;
    }
    Deque<Waiting> path = new ArrayDeque<>(List.of(parsed(start)));
    Set<EntityName> onPath = new HashSet<>(Set.of(start));
    while (!path.isEmpty()) {
      Waiting top = path.getLast();
      if (!top.inputs().hasNext()) {
        path.removeLast();
        onPath.remove(top.name());
        schedule(top);
        continue;
      }
      TableRead read = top.inputs().next();
      if (read.relation() instanceof Relation.Own input && !resolving.containsKey(input.entity())) {
        if (onPath.add(input.entity())) {
          path.addLast(parsed(input.entity()));
        } else {
          reportCycle(path, input.entity(), read);
        }
      }
    }
  }

  private Waiting parse(EntityName name) {
    Statement.Entity syntax = requireNonNull(declared.entities.get(name));
    Span query = syntax.query();
    ReadResolver.Reads found =
        query == null
            ? null
            : syntax
                .clauses()
                .get(Clause.UNCHECKED_READS)
                .map(
                    listed ->
                        reads.resolveUnchecked(AuthoredSql.query(query), listed, name.layer()))
                .orElseGet(() -> reads.resolve(AuthoredSql.query(query), name.layer()))
                .orElse(null);
    TableRead copyFrom =
        syntax
            .clauses()
            .get(Clause.COPY_FROM)
            .filter(
                any -> query == null && requireNonNull(declared.layers.get(name.layer())).files())
            .flatMap(source -> reads.resolve(source, name.layer()))
            .orElse(null);
    List<TableRead> sources =
        new ArrayList<>(
            found == null ? Stream.ofNullable(copyFrom).toList() : found.query().reads());
    Map<Statement.Flow, ReadResolver.Reads> flows = new LinkedHashMap<>();
    syntax
        .flows()
        .forEach(
            flow ->
                reads
                    .resolve(AuthoredSql.query(flow.query()), name.layer())
                    .ifPresent(parsed -> flows.put(flow, parsed)));
    flows.values().forEach(parsed -> sources.addAll(parsed.query().reads()));
    return new Waiting(name, syntax, found, flows, copyFrom, sources, sources.iterator());
  }

  /**
   * Resolves a key. A foreign key does not count as a read: its target need not be loaded first,
   * and may be the entity itself.
   */
  private Key key(KeySyntax key, EntityName entity) {
    String columns = key.columns().stream().map(Name::key).collect(joining("_"));
    String name =
        key.name() != null
            ? key.name().text()
            : entity.name()
                + switch (key.kind()) {
                  case PRIMARY -> "_pk";
                  case UNIQUE -> "_" + columns + "_unique";
                  case FOREIGN -> "_" + columns + "_fk";
                };
    Relation target =
        key.target() == null
            ? null
            : reads.resolve(key.target(), entity.layer()).map(TableRead::relation).orElse(null);
    return new Key(
        name,
        key.targetColumns().isEmpty() && target instanceof Relation.Own own
            ? key.referringTo(primaryKeyOf(own.entity()))
            : key,
        target);
  }

  private List<Name> primaryKeyOf(EntityName entity) {
    return requireNonNull(declared.entities.get(entity)).keys().stream()
        .filter(key -> key.kind() == KeyKind.PRIMARY)
        .findFirst()
        .map(KeySyntax::columns)
        .orElse(List.of());
  }

  /**
   * Schedules an entity to be resolved once its inputs are. An input that closes a cycle has not
   * been scheduled yet, so the entity does not wait for that input.
   */
  private void schedule(Waiting waiting) {
    List<EntityName> inputs =
        waiting.sources().stream().flatMap(read -> read.entity().stream()).toList();
    CompletableFuture<Void> task =
        CompletableFuture.allOf(
                inputs.stream()
                    .map(resolving::get)
                    .filter(Objects::nonNull)
                    .toArray(CompletableFuture<?>[]::new))
            .thenRunAsync(
                () ->
                    resolved.put(
                        waiting.name(),
                        resolver.resolve(
                            waiting.name(),
                            waiting.syntax(),
                            waiting.reads(),
                            waiting.flows(),
                            waiting.copyFrom(),
                            waiting.syntax().keys().stream()
                                .map(key -> key(key, waiting.name()))
                                .toList())),
                workers);
    resolving.put(waiting.name(), task);
    depths.put(
        waiting.name(),
        inputs.stream().mapToInt(input -> depths.getOrDefault(input, 0) + 1).max().orElse(0));
    unfinished.add(task);
    if (unfinished.size() > WINDOW) {
      DeepStack.await(unfinished.getFirst());
      unfinished.removeFirst();
    }
  }

  private void reportCycle(Deque<Waiting> path, EntityName start, TableRead read) {
    EntityName last = path.getLast().name();
    String cycle =
        path.stream()
            .map(Waiting::name)
            .dropWhile(name -> !name.equals(start))
            .map(EntityName::toString)
            .collect(joining(" → "));
    report.add(
        Code.CYCLE.at(
            read.span(),
            "`" + last + "` reads itself" + (last.equals(start) ? "" : ": " + last + " → " + cycle),
            "remove one of these reads; an entity is loaded after all that it reads"));
  }
}
