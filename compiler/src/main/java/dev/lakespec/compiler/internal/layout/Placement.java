package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names and locations that one environment gives to the model. */
public final class Placement {
  private final Model model;
  private final Environment environment;
  private final Locations locations;
  private final Set<EntityName> changeFeeds;

  /** Reports what the environment lacks or cannot do. */
  public Placement(Model model, Environment environment, Report report) {
    this.model = model;
    this.environment = environment;
    this.changeFeeds = model.changeFeeds();
    this.locations = new Locations(model, environment, report);
    report.addAll(TargetCheck.run(model, environment));
    report.addAll(PrivateNames.check(model, environment));
  }

  public Model model() {
    return model;
  }

  /** The name that the project's objects are marked with. */
  public String lake() {
    return requireNonNullElse(model.lake(), Marks.UNNAMED);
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

  /** The entity that a table belongs to, as its own or as a companion. */
  public EntityName ownerOf(ObjectName table) {
    return model.ownerOf(entityNameOf(table));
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

  /** Where the list of the files that {@code COPY FROM} has copied lies. */
  public String copyListOf(EntityName name) {
    return stateFolder() + "/copied/" + name.layer() + "/" + name.name() + ".json";
  }

  /** Where the folders are listed that a plan has moved a table from, or dropped one at. */
  public String folderList() {
    return stateFolder() + "/folders.json";
  }

  /** Whether some query reads the change feed of this table. */
  boolean feedsChanges(EntityName table) {
    return changeFeeds.contains(table);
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
   * @param merged whether its rows are the events of a merge
   * @param fileReader the SQL that stands in place of a file set's name
   */
  public String sqlOf(
      Query query,
      boolean merged,
      BiFunction<Entity, TableRead, String> fileReader,
      List<Query.Edit> otherEdits) {
    List<Query.Edit> edits = new ArrayList<>(otherEdits);
    Map<Relation, String> aliases = new HashMap<>();
    for (TableRead read : query.reads()) {
      Optional<Entity> files = fileSet(read);
      Optional<String> subquery =
          files
              .filter(this::needsSubquery)
              .map(set -> fileReader.apply(set, read))
              .or(() -> filteredStream(read, merged));
      edits.add(
          subquery.isPresent()
              ? new Query.Edit(read.from(), read.to(), subquery.get())
              : new Query.Edit(
                  read.start(),
                  read.end(),
                  files
                      .map(entity -> fileReader.apply(entity, read))
                      .orElseGet(() -> sqlOf(read.relation()))));
      String ownName =
          read.relation() instanceof Relation.Own own
              ? own.table().name()
              : ((Relation.External) read.relation()).name().last().text();
      if ((files.isPresent() || subquery.isPresent() || !Template.variables(ownName).isEmpty())
          && read.aliasAt() >= 0) {
        String alias = Quote.name(query.aliases().getOrDefault(read.relation(), ownName));
        aliases.put(read.relation(), alias);
        edits.add(new Query.Edit(read.aliasAt(), read.aliasAt(), " AS " + alias));
      }
    }
    for (TableRead qualifier : query.qualifiers()) {
      edits.add(
          new Query.Edit(
              qualifier.start(),
              qualifier.end(),
              aliases.getOrDefault(qualifier.relation(), sqlOf(qualifier.relation()))));
    }
    return Membership.inlined(query.edited(edits), environment);
  }

  /**
   * {@code read_files} knows no patterns of folders, so a subquery stands for such a file set, with
   * its {@code STREAM} inside.
   */
  public boolean needsSubquery(Entity files) {
    return environment.target() == Environment.Target.DLT && files.storage().pattern() != null;
  }

  /** A stored view cannot be streamed, and to a merge the old half of an update is no event. */
  private Optional<String> filteredStream(TableRead read, boolean merged) {
    List<String> columns = List.of("*");
    List<String> conditions = new ArrayList<>();
    String table = sqlOf(read.relation());
    boolean feed = read.mode() == TableRead.Mode.CHANGE_FEED;
    Entity source = model.entityBehind(read).filter(Entity::isFlagged).orElse(null);
    if (read.stream()
        && source != null
        && read.relation() instanceof Relation.Own own
        && !own.table().equals(source.mainTable())) {
      table = nameOf(source.mainTable()).sql();
      columns =
          Column.quotedNames(
              Lists.concat(
                  own.companion().map(source::columnsOf).orElseGet(source::columns),
                  feed ? DeltaColumns.CHANGE_FEED : List.of()));
      conditions.add(Entity.FLAG.name() + " = " + (own.companion().isPresent() ? 1 : 0));
    }
    if (feed && merged) {
      conditions.add("_change_type <> 'update_preimage'");
    }
    String option = read.mode().option();
    return conditions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Layout.block(
                List.of(
                    Layout.clause("SELECT", columns)
                        + "\nFROM STREAM "
                        + table
                        + (option.isEmpty() ? "" : " WITH (" + option + " = true)")
                        + "\n"
                        + Layout.condition("WHERE", "AND", conditions))));
  }

  public Optional<Entity> fileSet(TableRead read) {
    return model.entityBehind(read).filter(entity -> entity.kind() == Entity.Kind.FILES);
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
