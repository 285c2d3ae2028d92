package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Collects the clauses that say how an entity is stored. A file set with {@code COPY FROM} inherits
 * the format, options and partitions of its original, unless it declares its own.
 */
final class StorageResolver {
  private final Declarations declared;
  private final Map<EntityName, Entity> resolved;
  private final Report report;

  StorageResolver(Declarations declared, Map<EntityName, Entity> resolved, Report report) {
    this.declared = declared;
    this.resolved = resolved;
    this.report = report;
  }

  /** The file set that a {@code COPY FROM} names, if that name resolved to a file set. */
  Optional<Entity> original(@Nullable TableRead copyFrom) {
    return Optional.ofNullable(copyFrom)
        .flatMap(TableRead::entity)
        .map(resolved::get)
        .filter(entity -> entity.kind() == EntityKind.FILES);
  }

  Storage resolve(
      Statement.Entity syntax,
      Layer layer,
      ReadResolver.@Nullable Reads reads,
      @Nullable TableRead copyFrom) {
    Clauses clauses = syntax.clauses();
    Storage original = original(copyFrom).map(Entity::storage).orElse(null);
    String format = clauses.get(Clause.FORMAT).map(Name::key).orElse(null);
    List<Setting> options = clauses.list(Clause.OPTIONS);
    List<Name> partitions = clauses.list(Clause.PARTITIONED_BY);
    FolderPattern pattern = null;
    Literal written =
        clauses
            .get(Clause.PATTERN)
            .filter(any -> layer.files())
            .filter(this::isPattern)
            .orElse(null);
    if (written != null) {
      pattern = new FolderPattern(written.value());
      partitions = pattern.columns().stream().map(name -> new Name(name, written.span())).toList();
    }
    if (original != null) {
      if (format == null) {
        format = original.format();
        // Copies are always stored in subfolders, so the original's recursiveFileLookup is not
        // inherited.
        options =
            original.options().stream()
                .filter(option -> !option.key().value().equalsIgnoreCase("recursiveFileLookup"))
                .toList();
      } else if (original.format() != null && !format.equals(original.format())) {
        report.add(
            Code.CLAUSES.at(
                clauses.spanOf(Clause.FORMAT),
                "files are copied as they are, and these are " + original.format(),
                "remove FORMAT; it is inherited"));
      }
      if (partitions.isEmpty()) {
        partitions = original.partitionedBy();
        pattern = original.pattern();
      }
      pattern =
          pattern == null
              ? null
              : new FolderPattern(FolderPattern.DAY_OF_COPY + "*/" + pattern.text());
    }
    return new Storage(
        clauses.get(Clause.LOCATION).orElse(null),
        new VariableResolver(declared, resolved, report).resolve(syntax, reads, copyFrom),
        partitions,
        clauses.list(Clause.CLUSTER_BY),
        clauses
            .get(Clause.CLUSTER_BY)
            .filter(List::isEmpty)
            .map(any -> clauses.spanOf(Clause.CLUSTER_BY))
            .orElse(null),
        clauses.list(Clause.ZORDER_BY),
        clauses.list(Clause.BLOOMFILTER),
        syntax.isView() || layer.files()
            ? List.of()
            : Lists.concat(layer.properties(), clauses.list(Clause.TBLPROPERTIES)),
        format,
        options,
        pattern,
        copyFrom,
        layer.files() || syntax.isSink()
            ? new EndpointResolver(declared, report).resolve(syntax)
            : null);
  }

  private boolean isPattern(Literal text) {
    Optional<String> fault = new FolderPattern(text.value()).fault();
    fault.ifPresent(
        why ->
            report.add(
                Code.INVALID_VALUE.at(
                    text.span(),
                    "this is not a valid pattern for folders: " + why,
                    "write it as in '{year}/{month}' or 'day-{day}/*'")));
    return fault.isEmpty();
  }
}
