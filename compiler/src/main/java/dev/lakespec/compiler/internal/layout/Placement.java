package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names and locations that one environment gives to the model. */
public final class Placement {
  private final Model model;
  private final Environment environment;
  private final Locations locations;

  /** Reports what the environment lacks or cannot do. */
  public Placement(Model model, Environment environment, Report report) {
    this.model = model;
    this.environment = environment;
    this.locations = new Locations(model, environment, report);
    report.addAll(TargetCheck.run(model, environment));
  }

  public Model model() {
    return model;
  }

  public Environment environment() {
    return environment;
  }

  /** Whether a DLT pipeline owns the entity, in place of plain DDL and the runtime. */
  public static boolean isInPipeline(Entity entity, Environment environment) {
    return environment.target() == Environment.Target.DLT
        && (entity.kind().isLoaded() || entity.kind() == Entity.Kind.VIEW);
  }

  public ObjectName schemaOf(String layer) {
    return new ObjectName(
        Stream.concat(
                Stream.ofNullable(environment.catalog()),
                Stream.of(environment.schemaPrefix() + layer))
            .toList());
  }

  public ObjectName nameOf(EntityName name) {
    return schemaOf(name.layer()).child(name.name());
  }

  /** The inverse of {@link #nameOf}, also for an entity that is gone. */
  public EntityName entityNameOf(ObjectName table) {
    String schema = table.parent().last();
    return new EntityName(
        schema.startsWith(environment.schemaPrefix())
            ? schema.substring(environment.schemaPrefix().length())
            : schema,
        table.last());
  }

  /** Null if the catalog or a pipeline manages the storage. */
  public @Nullable String locationOf(EntityName name) {
    return locations.of(name);
  }

  public String stateFolder() {
    return locations.stateFolder();
  }

  public String checkpointOf(EntityName name) {
    return stateFolder() + "/checkpoints/" + name.layer() + "/" + name.name();
  }

  /** Everything that a file set is read with, but for its path. */
  public Map<String, String> optionsOf(Entity files) {
    String format = requireNonNull(files.storage().format());
    Map<String, String> options = FileOptions.defaults(format);
    if (files.storage().partitionedBy().isEmpty()) {
      // Spark would pass over the files in subfolders in silence.
      options.put("recursiveFileLookup", "true");
    }
    for (Setting option : files.storage().options()) {
      options.put(
          FileOptions.canonical(format, option.key().value()).orElseThrow(),
          Template.fill(option.value().value(), environment.variables()));
    }
    return options;
  }

  /**
   * The query as this environment runs it.
   *
   * @param fileReader the SQL that stands in place of a file set's name
   */
  public String sqlOf(
      Query query, BiFunction<Entity, TableRead, String> fileReader, List<Query.Edit> otherEdits) {
    List<Query.Edit> edits = new ArrayList<>(otherEdits);
    for (TableRead read : query.reads()) {
      Optional<Entity> files = fileSet(read);
      edits.add(
          new Query.Edit(
              read.start(),
              read.end(),
              files
                  .map(entity -> fileReader.apply(entity, read))
                  .orElseGet(() -> sqlOf(read.relation()))));
      Optional<String> alias =
          files.map(entity -> entity.name().name()).or(() -> aliasOfExternal(read.relation()));
      if (alias.isPresent() && read.aliasAt() >= 0) {
        edits.add(new Query.Edit(read.aliasAt(), read.aliasAt(), " AS " + Quote.name(alias.get())));
      }
    }
    for (TableRead qualifier : query.qualifiers()) {
      String name =
          fileSet(qualifier)
              .map(entity -> entity.name().name())
              .or(() -> aliasOfExternal(qualifier.relation()))
              .map(Quote::name)
              .orElseGet(() -> sqlOf(qualifier.relation()));
      edits.add(new Query.Edit(qualifier.start(), qualifier.end(), name));
    }
    return query.edited(edits);
  }

  public Optional<Entity> fileSet(TableRead read) {
    return model.entityBehind(read).filter(entity -> entity.kind() == Entity.Kind.FILES);
  }

  /** The name that the query knows an external table by, if the environment gives it another. */
  private static Optional<String> aliasOfExternal(Relation relation) {
    return relation instanceof Relation.External external
            && !Template.variables(external.name().last().text()).isEmpty()
        ? Optional.of(external.name().last().text())
        : Optional.empty();
  }

  String sqlOf(Relation relation) {
    if (relation instanceof Relation.Own own) {
      return nameOf(own.table()).sql();
    }
    List<String> parts =
        ((Relation.External) relation)
            .name().texts().stream()
                .map(part -> Template.fill(part, environment.variables()))
                .toList();
    boolean isPath =
        parts.size() == 2 && parts.get(0).equalsIgnoreCase("delta") && parts.get(1).contains("/");
    return Quote.dottedName(isPath ? List.of("delta", Location.of(parts.get(1))) : parts);
  }
}
