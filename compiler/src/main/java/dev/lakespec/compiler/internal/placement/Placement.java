package dev.lakespec.compiler.internal.placement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityIndex;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.Naming;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names and locations that one environment gives to the model. */
public final class Placement implements EntityIndex {
  private final Model model;
  private final Environment environment;
  private final Locations locations;
  private final Set<EntityName> changeFeeds;
  private final Set<EntityName> incrementalSources;

  /** Reports what the model needs and the environment lacks, such as the value of a variable. */
  public Placement(Model model, Environment environment, Report report) {
    this.model = model;
    this.environment = environment;
    this.changeFeeds = model.changeFeeds();
    this.incrementalSources =
        model.entities().values().stream()
            .filter(
                entity ->
                    entity.loading().partialRefresh() != null && environment.isInPipeline(entity))
            .flatMap(entity -> model.readThroughViews(entity).stream())
            .flatMap(
                relation ->
                    relation instanceof Relation.Own own
                        ? Stream.of(model.storedIn(own))
                        : Stream.empty())
            .collect(toSet());
    this.locations = new Locations(model, environment, report);
    report.addAll(EnvironmentCheck.run(model, environment));
    String lease = leaseFolder();
    if (lease != null
        && sharesMetastore()
        && environment.hasOwnSession()
        && !Location.isAbsolute(lease)) {
      report.add(
          Code.PRIVATE_LEASE.at(
              requireNonNull(environment.span()),
              "the environment `"
                  + environment.name()
                  + "` shares its metastore, but its lease lies in the project folder, where other clones cannot see it",
              "give it a `root` that every driver can reach"));
    }
  }

  public Model model() {
    return model;
  }

  /** The lake's name, which is stored in a mark on each object that the project owns. */
  public String lake() {
    return requireNonNullElse(model.lake(), Marks.UNNAMED);
  }

  public Environment environment() {
    return environment;
  }

  @Override
  public Naming naming() {
    return new Naming(environment.catalog(), environment.schemaPrefix());
  }

  @Override
  public Dependencies dependencies() {
    return model.dependencies();
  }

  public ObjectName schemaOf(String layer) {
    return naming().schemaOf(layer);
  }

  public ObjectName nameOf(EntityName name) {
    return schemaOf(name.layer()).child(name.name());
  }

  @Override
  public EntityName ownerOf(ObjectName table) {
    return model.ownerOf(naming().entityNameOf(table));
  }

  /** The columns of an entity, and of each table or view that it has beside its own name here. */
  public Map<EntityName, List<Column>> objectsOf(Entity entity) {
    Map<EntityName, List<Column>> objects =
        new LinkedHashMap<>(Map.of(entity.name(), entity.columns()));
    if (entity.isProtected() && !environment.can(Capability.GOVERNANCE)) {
      objects.put(entity.securedView(), entity.columns());
    }
    // A pipeline keeps the events of a merge itself.
    entity.loading().companions().stream()
        .filter(companion -> companion != Companion.EVENTS || !environment.isInPipeline(entity))
        .forEach(
            companion -> objects.put(companion.of(entity.name()), entity.columnsOf(companion)));
    return objects;
  }

  /**
   * The folder of a table or file set, or null if the catalog or a pipeline manages its storage.
   */
  public @Nullable String locationOf(EntityName name) {
    return locations.of(name);
  }

  /** The topics that an entity stands for, or that a sink writes. */
  public Optional<Topics> topicsOf(Entity entity) {
    return entity.storage().endpoint() instanceof Endpoint.Kafka kafka
        ? Optional.of(KafkaEndpoints.topicsOf(kafka, environment))
        : Optional.empty();
  }

  /** The Delta table that a sink writes, as SQL. */
  public Optional<String> tableFedBy(Entity sink) {
    return sink.storage().endpoint() instanceof Endpoint.Delta delta
        ? Optional.of(sqlOf(delta.table()))
        : Optional.empty();
  }

  /**
   * What follows {@code FROM} in a topic, or {@code TO} in a sink, with the variables filled in.
   */
  public Optional<String> endpointOf(Entity entity) {
    return topicsOf(entity)
        .map(Topics::written)
        .or(() -> tableFedBy(entity).map(Location::written));
  }

  /** The folder of a file set, or what stands in its place for a topic. */
  public String addressOf(EntityName files) {
    return topicsOf(requireNonNull(model.entities().get(files)))
        .map(Topics::address)
        .orElseGet(() -> requireNonNull(locationOf(files)));
  }

  public String stateFolder() {
    return locations.stateFolder();
  }

  public String recordsFolder() {
    return locations.recordsFolder();
  }

  /**
   * Where a driver takes its lease. It is null for an embedded lake on a local disk, which has a
   * file lock, and on Databricks, which starts one run of a job at a time.
   */
  public @Nullable String leaseFolder() {
    List<String> places = new ArrayList<>();
    if (environment.root() != null) {
      places.add(recordsFolder());
    }
    Optional.ofNullable(environment.settings().get("spark.sql.warehouse.dir"))
        .ifPresent(warehouse -> places.add(Locations.ownFolderIn(warehouse, model, environment)));
    places.add(stateFolder());
    Optional<String> remote =
        places.stream().filter(place -> !Location.isOnLocalDisk(place)).findFirst();
    return environment.can(Capability.BUNDLE)
            || (environment.isEmbedded() && remote.isEmpty() && !sharesMetastore())
        ? null
        : remote
                .or(() -> places.stream().filter(Location::isAbsolute).findFirst())
                .orElse(places.get(0))
            + "/leases";
  }

  private boolean sharesMetastore() {
    return environment.settings().keySet().stream().anyMatch(EngineSpec::namesMetastore);
  }

  public String checkpointOf(EntityName name) {
    return stateFolder() + "/checkpoints/" + name.layer() + "/" + name.name();
  }

  /** The path of the file that lists what {@code COPY FROM} has already copied. */
  public String copyListOf(EntityName name) {
    return stateFolder() + "/copied/" + name.layer() + "/" + name.name() + ".json";
  }

  /** Only Databricks can choose the columns, so other engines ignore {@code CLUSTER BY AUTO}. */
  public boolean clustersAutomatically(Entity entity) {
    return entity.storage().clusterByAuto() != null && environment.can(Capability.DATABRICKS_DELTA);
  }

  /**
   * Whether an entity reads a table whose mask or row filter the engine enforces. What it then sees
   * can change without a commit.
   */
  public boolean readsThroughPolicies(Entity entity) {
    return environment.can(Capability.GOVERNANCE)
        && model.readThroughViews(entity).stream()
            .anyMatch(
                relation ->
                    relation instanceof Relation.Own own
                        && requireNonNull(model.entities().get(own.entity())).isProtected());
  }

  /**
   * Whether some query reads the change feed of this table. A pipeline decides itself about the
   * feed of a materialized view.
   */
  public boolean feedsChanges(EntityName table) {
    return changeFeeds.contains(table)
        && !(incrementalSources.contains(table) && isMaterializedView(table));
  }

  /**
   * Whether a pipeline's entity with {@code REFRESH BY} reads this table, which is not a
   * materialized view itself.
   */
  public boolean feedsIncrementalViews(EntityName table) {
    return incrementalSources.contains(table) && !isMaterializedView(table);
  }

  private boolean isMaterializedView(EntityName table) {
    return requireNonNull(model.entities().get(model.ownerOf(table))).kind()
        == EntityKind.RECOMPUTED;
  }

  /** The reader options of a file set, including the defaults. */
  public Map<String, String> optionsOf(Entity files) {
    String format = requireNonNull(files.storage().format());
    Map<String, String> options =
        files.isTopic() ? new LinkedHashMap<>() : FileOptions.defaults(format);
    if (files.storage().partitionedBy().isEmpty() && !files.isTopic()) {
      // Without this option, Spark would silently skip the files in subfolders.
      options.put("recursiveFileLookup", "true");
    }
    for (Setting option : files.storage().options()) {
      options.put(
          FileOptions.canonical(format, option.key().value()).orElseThrow(),
          Template.fill(option.value().value(), environment.variables()));
    }
    if (files.storage().endpoint() instanceof Endpoint.Kafka kafka && kafka.schema() != null) {
      options.remove(Topics.SCHEMA_FILE);
      options.put(Topics.SCHEMA, kafka.schema());
    }
    return options;
  }

  public Optional<Entity> fileSet(TableRead read) {
    return model.entityBehind(read).filter(entity -> entity.kind() == EntityKind.FILES);
  }

  public String sqlOf(Relation relation) {
    return relation instanceof Relation.Own own
        ? nameOf(own.table()).sql()
        : Quote.dottedName(partsOf(relation));
  }

  /** The parts of a table's name in this environment. */
  public List<String> partsOf(Relation relation) {
    if (relation instanceof Relation.Own own) {
      return nameOf(own.table()).parts();
    }
    List<String> parts =
        ((Relation.External) relation)
            .name().texts().stream()
                .map(part -> Template.fill(part, environment.variables()))
                .toList();
    boolean isPath =
        parts.size() == 2 && parts.get(0).equalsIgnoreCase("delta") && parts.get(1).contains("/");
    return isPath ? List.of("delta", Location.of(parts.get(1))) : parts;
  }
}
