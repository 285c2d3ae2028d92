package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.typing.ExternalFunction;
import dev.lakespec.compiler.internal.semantics.typing.Input;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Access;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Loading;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.PartialRefresh;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.compiler.model.WriteMode;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.QuarantineMode;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds one entity of the model, after the entities that it reads have been built. Several threads
 * share one resolver.
 */
final class EntityResolver {
  private final Declarations declared;
  private final Map<EntityName, Entity> resolved;
  private final Report report;
  private final Macros macros;
  private final Dialect dialect;
  private final QueryTyping queries;
  private final Repeatability repeatability;

  /** For each old name in a {@code RENAMED FROM}, the first entity that gives that name. */
  private final Map<List<String>, EntityName> renamedTo = new HashMap<>();

  private final ExpressionResolver expressions;
  private final ColumnResolver columns;
  private final Map<List<String>, Lineage> externals = new LinkedHashMap<>();

  EntityResolver(
      Declarations declared,
      List<Environment> environments,
      Macros macros,
      Dialect dialect,
      ReadResolver reads,
      Map<EntityName, Entity> resolved,
      Memo memo,
      Report report) {
    this.dialect = dialect;
    this.declared = declared;
    this.resolved = resolved;
    this.report = report;
    this.macros = macros;
    Typer typer = new Typer(macros.names(), report);

    boolean oneWatermark =
        environments.stream()
            .map(each -> each.settings().get("spark.sql.streaming.statefulOperator.allowMultiple"))
            .noneMatch("false"::equalsIgnoreCase);
    this.expressions =
        new ExpressionResolver(
            macros,
            dialect,
            typer,
            new DeltaExpressions(
                environments.stream().anyMatch(each -> !each.can(Capability.DATABRICKS_DELTA)),
                report),
            report);
    this.columns = new ColumnResolver(expressions, report);
    declared.functions.forEach(
        (name, function) -> {
          if (TypeTable.functions().contains(name)) {
            report.add(
                Code.DUPLICATE.at(
                    function.name().span(),
                    "`" + name + "` is built into Spark",
                    "remove this declaration"));
          } else {
            typer.declare(new ExternalFunction(name, List.of(formOf(function))));
          }
        });
    declared.importedFunctions.forEach(
        (name, forms) ->
            typer.declare(new ExternalFunction(name, forms.stream().map(this::formOf).toList())));
    declared.entities.forEach(
        (name, entity) ->
            entity
                .clauses()
                .get(Clause.RENAMED_FROM)
                .ifPresent(old -> renamedTo.putIfAbsent(partsOf(old, name), name)));
    declared.externals.forEach(
        (name, external) -> {
          ClauseRules.checkExternal(external, report);
          externals.put(
              name,
              LineageResolver.ofExternal(
                  String.join(".", name),
                  external.columns(),
                  columnsOf(columns.resolve(external.columns()))));
        });
    this.repeatability =
        new Repeatability(
            Stream.concat(
                    declared.functions.values().stream()
                        .map(function -> function.name().last().key()),
                    declared.importedFunctions.keySet().stream())
                .collect(toSet()),
            resolved);
    this.queries = new QueryTyping(reads, dialect, typer, memo, this::input, oneWatermark);
  }

  private ExternalFunction.Form formOf(Statement.ExternalFunction function) {
    return new ExternalFunction.Form(
        function.parameters().stream().map(type -> columns.type(type, false)).toList(),
        columns.type(function.result(), false));
  }

  List<Lineage> externals() {
    return List.copyOf(externals.values());
  }

  Entity resolve(
      EntityName name,
      Statement.Entity written,
      ReadResolver.@Nullable Reads reads,
      Map<Statement.Flow, ReadResolver.Reads> flows,
      @Nullable TableRead copyFrom,
      List<Key> keys) {
    Layer layer = requireNonNull(declared.layers.get(name.layer()));
    EntityKind kind = kindOf(written, layer, reads);
    UntypedColumns untyped = new UntypedColumns(written, report);
    boolean mayHaveQuery = ClauseRules.check(written, kind, layer, report) && untyped.check();
    QueryTyping.Typed checked =
        reads == null || !mayHaveQuery
            ? null
            : written.clauses().has(Clause.UNCHECKED_READS)
                ? QueryTyping.Typed.of(reads.query(), assumedResult(written, reads))
                : queries.type(reads, written.clauses().has(Clause.MERGE_BY));
    Typer.Result typed = checked == null ? Typer.Result.UNKNOWN : checked.result();
    Query query = checked == null ? null : checked.query();
    Contract contract = new Contract(name, typed.outputs(), report);
    boolean hasNames =
        contract.checkNames(!written.isView() || written.columns().isEmpty(), written.isView());
    Optional<Statement.Entity> completed =
        untyped.completed(hasNames ? typed.outputs() : List.of());
    Statement.Entity syntax = completed.orElseGet(() -> written.withColumns(List.of()));
    boolean namesAreValid = hasNames && completed.isPresent();
    StorageResolver storage = new StorageResolver(declared, resolved, report);

    List<Entity.Field> fields;
    if (!syntax.columns().isEmpty()) {
      fields =
          syntax.isView()
              ? contract.renamed(syntax.columns())
              : columns.resolve(syntax.columns(), writer(syntax, typed));
    } else if (namesAreValid && query != null) {
      fields =
          typed.outputs().stream()
              .map(output -> new Entity.Field(output.column(), output.span(), List.of()))
              .toList();
    } else {
      fields = storage.original(copyFrom).map(Entity::fields).orElse(List.of());
    }

    Rules rules = Rules.of(List.of());
    if (!fields.isEmpty() && kind != EntityKind.FILES) {
      rules =
          kind != EntityKind.VIEW && namesAreValid && query != null && !query.columns().isEmpty()
              ? rulesOfLoad(syntax, fields, typed.outputs(), contract)
              : Rules.of(
                  expressions.constraints(
                      syntax.constraints(), columnsOf(fields), kind.isLoaded() ? null : List.of()));
    }
    List<Repair> repairs =
        kind.isLoaded() && namesAreValid && query != null && !query.columns().isEmpty()
            ? new RepairResolver(expressions, report).resolve(syntax, query.columns())
            : List.of();
    ColumnHints hints =
        new HintResolver(macros, dialect, columns, report).resolve(syntax.columns(), fields);
    Merge merge =
        syntax.takesSnapshots() && reads != null && query != null
            ? new SnapshotResolver(queries, resolved, report)
                .resolve(syntax, reads, query, rules.merge())
            : rules.merge();
    if (merge != null) {
      fields =
          Lists.concat(
              fields,
              merge.historyColumns().stream()
                  .map(column -> new Entity.Field(column, merge.span(), List.of()))
                  .toList());
    } else if (syntax.clauses().get(Clause.MERGE_BY).filter(Clause.Merge::history).isPresent()) {
      // The merge has an error, so its history columns are unknown. Leave out all columns, so that
      // queries that read this entity do not report the history columns as missing.
      fields = List.of();
    }
    FlowResolver flowResolver = new FlowResolver(queries, name, syntax, report);
    List<Feeder> feeders =
        checked == null
            ? List.of()
            : flowResolver.resolve(checked, flows, fields, rules.constraints());
    List<Repeatability.Cause> unrepeatable =
        reads == null || query == null
            ? List.of()
            : repeatability.causesIn(
                reads,
                typed.castsRelativeTime(),
                query,
                fields,
                kind == EntityKind.VIEW ? List.of() : rules.constraints(),
                repairs);
    boolean isChecked = !syntax.clauses().has(Clause.UNCHECKED_READS);
    PartialRefresh partialRefresh =
        kind == EntityKind.RECOMPUTED
                && isChecked
                && reads != null
                && query != null
                && !query.columns().isEmpty()
                && !fields.isEmpty()
            ? new RefreshResolver(queries, resolved, report)
                .resolve(syntax, reads, query.columns(), columnsOf(fields), unrepeatable)
                .orElse(null)
            : null;
    Entity entity =
        new Entity(
            name,
            syntax.name().span(),
            kind,
            layer,
            syntax.clauses().comment(),
            syntax.notes(),
            fields,
            rules.constraints(),
            keys,
            query,
            feeders,
            new Loading(
                repairs,
                syntax.clauses().get(Clause.CONFORM).orElse(null),
                formats(syntax),
                rules.conversions(),
                syntax.clauses().get(Clause.QUARANTINE_TO).orElse(QuarantineMode.TABLE),
                merge != null ? merge : insertModeOf(kind),
                kind.isLoaded() ? Declarations.companions(syntax) : List.of(),
                partialRefresh,
                isChecked && unrepeatable.isEmpty()),
            storage.resolve(syntax, layer, reads, copyFrom),
            access(syntax),
            syntax
                .clauses()
                .get(Clause.RENAMED_FROM)
                .flatMap(old -> earlierName(old, name))
                .orElse(null),
            hints,
            new LineageResolver(resolved)
                .resolve(
                    name,
                    syntax,
                    columnsOf(fields),
                    Lists.concat(typed.outputs(), flowResolver.outputs()),
                    storage.original(copyFrom).orElse(null),
                    hints,
                    repairs,
                    merge));
    return fields.isEmpty() || !kind.isTable()
        ? entity
        : entity.with(new PolicyResolver(expressions, entity, report).resolve(syntax));
  }

  /**
   * The assumed result of a query with {@code UNCHECKED READS}, which cannot be analyzed. The query
   * is assumed to return every listed column except generated and identity columns. Each column is
   * assumed to derive from every column that the query reads.
   */
  private Typer.Result assumedResult(Statement.Entity syntax, ReadResolver.Reads reads) {
    List<Origin> everything =
        reads.query().reads().stream()
            .map(read -> input(read.relation()))
            .flatMap(
                input ->
                    input.columns().stream()
                        .map(
                            column ->
                                Origin.of(
                                    String.join(".", input.name()),
                                    column.name(),
                                    Origin.Way.DERIVED)))
            .toList();
    return new Typer.Result(
        columns.resolve(syntax.columns()).stream()
            .filter(
                field ->
                    field.column().generation() == null
                        || field.column().generation() instanceof Generation.Default)
            .map(
                field ->
                    new Typer.Output(
                        field.column().bare(), field.span(), Typer.Naming.GIVEN, everything))
            .toList(),
        false,
        Set.of(),
        true,
        Uses.NONE);
  }

  private static DeltaExpressions.Writer writer(Statement.Entity syntax, Typer.Result typed) {
    return new DeltaExpressions.Writer(
        typed.outputs().stream().map(output -> output.column().key()).collect(toSet()),
        syntax.clauses().has(Clause.MERGE_BY));
  }

  private static Map<String, String> formats(Statement.Entity syntax) {
    Map<String, String> formats = new HashMap<>();
    syntax
        .columns()
        .forEach(
            column ->
                column
                    .options()
                    .get(Clause.VALUE_FORMAT)
                    .ifPresent(format -> formats.put(column.name().key(), format.value())));
    return Map.copyOf(formats);
  }

  private static Access access(Statement.Entity syntax) {
    SortedMap<String, List<Setting>> columnTags = new TreeMap<>();
    syntax
        .columns()
        .forEach(
            column ->
                column
                    .options()
                    .get(Clause.TAGS)
                    .ifPresent(tags -> columnTags.put(column.name().key(), tags)));
    return new Access(
        syntax.clauses().list(Clause.GRANT),
        syntax.clauses().list(Clause.TAGS),
        columnTags,
        Map.of());
  }

  /** The constraints, conversions and merge that apply to the rows of a table. */
  private record Rules(
      List<Constraint> constraints, Map<String, String> conversions, @Nullable Merge merge) {
    static Rules of(List<Constraint> constraints) {
      return new Rules(constraints, Map.of(), null);
    }
  }

  private Rules rulesOfLoad(
      Statement.Entity syntax,
      List<Entity.Field> fields,
      List<Typer.Output> outputs,
      Contract contract) {
    List<Column> given = outputs.stream().map(Typer.Output::column).toList();
    List<Column> stored = columnsOf(fields);
    List<Constraint> declaredRules =
        expressions.constraints(syntax.constraints(), stored, Column.except(given, stored));
    Merge merge =
        new MergeResolver(expressions, report).resolve(syntax, stored, outputs).orElse(null);
    Conformer conformer = new Conformer(syntax, fields, given, report);
    if (!syntax.columns().isEmpty()) {
      Set<String> used = new HashSet<>(merge == null ? Set.of() : merge.uses());
      declaredRules.forEach(constraint -> used.addAll(constraint.columns()));
      boolean allTyped =
          declaredRules.size() == syntax.constraints().size()
              && (merge != null || !syntax.clauses().has(Clause.MERGE_BY));
      contract.check(
          fields,
          allTyped ? used : null,
          syntax.clauses().has(Clause.CONFORM) ? conformer.conversions().keySet() : null);
    }
    return new Rules(
        Lists.concat(conformer.expectations(merge), declaredRules), conformer.conversions(), merge);
  }

  private static List<Column> columnsOf(List<Entity.Field> fields) {
    return fields.stream().map(Entity.Field::column).toList();
  }

  /** Reports the mistakes of a private view, which would pass unnoticed if nothing read it. */
  void checkPrivateView(EntityName name, ReadResolver.Reads reads) {
    new Contract(name, queries.type(reads, false).result().outputs(), report)
        .checkNames(true, false);
  }

  TestResolver tests(Map<EntityName, Entity> ordered) {
    return new TestResolver(
        ordered, queries, new TestRowsResolver(expressions, queries, report), report);
  }

  AssertionResolver assertions() {
    return new AssertionResolver(macros, queries, report);
  }

  private static List<String> partsOf(DottedName old, EntityName entity) {
    return old.parts().size() == 1 ? List.of(entity.layer(), old.last().key()) : old.keys();
  }

  private Optional<EntityName> earlierName(DottedName old, EntityName entity) {
    List<String> parts = partsOf(old, entity);
    if (parts.size() != 2 || !parts.stream().allMatch(Quote::isPlain)) {
      report.add(
          Code.HINT.at(
              old.span(),
              "`" + old + "` cannot have been the name of an entity",
              "write `layer.name`"));
      return Optional.empty();
    }
    EntityName name = new EntityName(parts.get(0), parts.get(1));
    if (declared.entities.containsKey(name) || !entity.equals(renamedTo.get(parts))) {
      report.add(
          Code.HINT.at(
              old.span(),
              "`"
                  + name
                  + "` is still in use, so a lake could not tell whether this rename has happened",
              "apply the rename first, then remove RENAMED FROM and use the name again"));
    }
    return Optional.of(name);
  }

  private static EntityKind kindOf(
      Statement.Entity syntax, Layer layer, ReadResolver.@Nullable Reads reads) {
    if (syntax.isView()) {
      return EntityKind.VIEW;
    }
    if (syntax.isSink()) {
      return EntityKind.SINK;
    }
    if (layer.files()) {
      return EntityKind.FILES;
    }
    if (syntax.query() == null) {
      return EntityKind.WRITTEN_BY_OTHERS;
    }
    // A query that does not parse counts as streamed. A streamed entity can be read in every way,
    // so the entities that read it get no follow-on errors.
    return reads == null
            || syntax.takesSnapshots()
            || !syntax.flows().isEmpty()
            || reads.parsed().references().stream().anyMatch(ParsedQuery.Reference::stream)
        ? EntityKind.STREAMED
        : EntityKind.RECOMPUTED;
  }

  private Input input(Relation relation) {
    List<String> name = ReadResolver.fullName(relation);
    if (relation instanceof Relation.Own own) {
      Entity entity = resolved.get(own.entity());
      return entity == null
          ? new Input(name, List.of())
          : new Input(
              name,
              own.companion().map(entity::columnsOf).orElseGet(entity::columns),
              entity.hiddenColumns());
    }
    return new Input(name, List.copyOf(requireNonNull(externals.get(name)).columns().values()));
  }

  private static WriteMode insertModeOf(EntityKind kind) {
    return switch (kind) {
      case STREAMED, SINK -> WriteMode.Insert.APPEND;
      case RECOMPUTED -> WriteMode.Insert.OVERWRITE;
      case FILES, WRITTEN_BY_OTHERS, VIEW -> WriteMode.Insert.NOTHING;
    };
  }
}
