package dev.lakespec.compiler.internal.resolve;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.analysis.references.ParsedQuery;
import dev.lakespec.compiler.internal.analysis.typing.Input;
import dev.lakespec.compiler.internal.analysis.typing.Typer;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.macro.Macros;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.Storage;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.syntax.Clause;
import dev.lakespec.compiler.internal.syntax.Clauses;
import dev.lakespec.compiler.internal.syntax.Statement;
import dev.lakespec.compiler.internal.text.DottedName;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Setting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one entity of the model, once those that it reads are there. */
final class EntityResolver {
  private final Declarations declared;
  private final Map<EntityName, Entity> resolved;
  private final Report report;
  private final Macros macros;
  private final Set<EntityName> earlierNames = new HashSet<>();
  private final Typer typer;
  private final ExpressionResolver expressions;
  private final ColumnResolver columns;
  private final Map<List<String>, List<Column>> externals = new HashMap<>();

  EntityResolver(
      Declarations declared, Macros macros, Map<EntityName, Entity> resolved, Report report) {
    this.declared = declared;
    this.resolved = resolved;
    this.report = report;
    this.macros = macros;
    this.typer = new Typer(macros.names(), report);
    this.expressions = new ExpressionResolver(macros, typer, report);
    this.columns = new ColumnResolver(expressions, report);
    declared.externals.forEach(
        (name, external) -> {
          ClauseRules.checkExternal(external, report);
          externals.put(
              name,
              columns.resolve(external.columns()).stream().map(Entity.Field::column).toList());
        });
  }

  Entity resolve(EntityName name, Statement.Entity syntax, ReadResolver.@Nullable Reads reads) {
    Layer layer = requireNonNull(declared.layers.get(name.layer()));
    Entity.Kind kind = kindOf(syntax, layer, reads);
    boolean fitsItsKind = ClauseRules.check(syntax, kind, layer, report);

    Typer.Result typed = reads == null || !fitsItsKind ? Typer.Result.UNKNOWN : type(reads);
    List<Typer.Output> outputs = typed.outputs();
    Query query =
        reads == null || !fitsItsKind
            ? null
            : reads
                .query()
                .typed(outputs.stream().map(Typer.Output::column).toList(), typed.keepsState());
    Contract contract = new Contract(name, outputs, report);
    boolean sound = contract.checkNames(!syntax.isView() || syntax.columns().isEmpty());
    List<Entity.Field> fields;
    if (syntax.columns().isEmpty()) {
      fields =
          sound
              ? outputs.stream()
                  .map(output -> new Entity.Field(output.column(), output.span(), List.of()))
                  .toList()
              : List.of();
    } else {
      fields =
          syntax.isView() ? contract.renamed(syntax.columns()) : columns.resolve(syntax.columns());
    }

    List<Constraint> constraints = List.of();
    boolean queryIsKnown = syntax.query() == null || (sound && !outputs.isEmpty());
    if (!fields.isEmpty() && kind.isTable()) {
      List<Column> stored = fields.stream().map(Entity.Field::column).toList();
      List<Column> extra = queryIsKnown ? contract.leftOver(stored) : null;
      int errors = report.errorCount();
      constraints = expressions.constraints(syntax.constraints(), stored, extra);
      if (queryIsKnown
          && query != null
          && !syntax.columns().isEmpty()
          && !syntax.clauses().refusedAny("CONFORM", "MERGE BY")) {
        contract.check(
            fields,
            constraints,
            report.errorCount() == errors && constraints.size() == syntax.constraints().size());
      }
    }
    return new Entity(
        name,
        syntax.name().span(),
        kind,
        layer,
        syntax.clauses().comment(),
        syntax.notes(),
        fields,
        constraints,
        query,
        storage(syntax, layer, reads),
        syntax
            .clauses()
            .get(Clause.RENAMED_FROM)
            .flatMap(old -> earlierName(old, name))
            .orElse(null),
        new HintResolver(macros, columns, report).resolve(syntax.columns(), fields));
  }

  private Optional<EntityName> earlierName(DottedName old, EntityName entity) {
    List<String> parts =
        old.parts().size() == 1 ? List.of(entity.layer(), old.last().key()) : old.keys();
    if (parts.size() != 2 || !parts.stream().allMatch(Quote::isPlain)) {
      report.add(
          Code.HINT.at(
              old.span(),
              "`" + old + "` cannot have been the name of an entity",
              "write `layer.name`"));
      return Optional.empty();
    }
    EntityName name = new EntityName(parts.get(0), parts.get(1));
    if (declared.entities.containsKey(name) || !earlierNames.add(name)) {
      report.add(
          Code.HINT.at(
              old.span(),
              "`"
                  + name
                  + "` is still in use, so a lake could not tell whether this rename has happened",
              "apply the rename first, then remove the hint and use the name again"));
    }
    return Optional.of(name);
  }

  private static Entity.Kind kindOf(
      Statement.Entity syntax, Layer layer, ReadResolver.@Nullable Reads reads) {
    if (syntax.isView()) {
      return Entity.Kind.VIEW;
    }
    if (layer.files()) {
      return Entity.Kind.FILES;
    }
    if (syntax.query() == null) {
      return Entity.Kind.WRITTEN_BY_OTHERS;
    }
    // A query that does not parse counts as streamed, the kind that draws no errors from its
    // readers.
    return reads == null
            || reads.parsed().references().stream().anyMatch(ParsedQuery.Reference::stream)
        ? Entity.Kind.STREAMED
        : Entity.Kind.RECOMPUTED;
  }

  /** The query's columns, or none if it or something that it reads has an error. */
  private Typer.Result type(ReadResolver.Reads reads) {
    Map<List<String>, Input> inputs = new HashMap<>();
    reads.relations().forEach((name, relation) -> inputs.put(name, input(relation)));
    return reads.sound() && inputs.values().stream().noneMatch(input -> input.columns().isEmpty())
        ? typer.query(reads.parsed(), inputs).orElse(Typer.Result.UNKNOWN)
        : Typer.Result.UNKNOWN;
  }

  private Input input(Relation relation) {
    List<String> name = ReadResolver.fullName(relation);
    if (relation instanceof Relation.Own own) {
      Entity entity = resolved.get(own.entity());
      return entity == null
          ? new Input(name, List.of(), false)
          : new Input(
              name,
              own.table().equals(own.entity()) ? entity.columns() : entity.errorColumns(),
              entity.kind() == Entity.Kind.FILES);
    }
    return new Input(name, externals.getOrDefault(name, List.of()), false);
  }

  private Storage storage(
      Statement.Entity syntax, Layer layer, ReadResolver.@Nullable Reads reads) {
    Clauses clauses = syntax.clauses();
    List<Setting> properties =
        syntax.isView() || layer.files()
            ? List.of()
            : Stream.concat(
                    layer.properties().stream(), clauses.list(Clause.TBLPROPERTIES).stream())
                .toList();
    return new Storage(
        clauses.get(Clause.LOCATION).orElse(null),
        new VariableResolver(declared, resolved, report).resolve(syntax, reads),
        clauses.list(Clause.PARTITIONED_BY),
        clauses.list(Clause.CLUSTER_BY),
        clauses.list(Clause.ZORDER_BY),
        clauses.list(Clause.BLOOMFILTER),
        properties,
        clauses.get(Clause.FORMAT).map(Name::key).orElse(null),
        clauses.list(Clause.OPTIONS));
  }
}
