package dev.lakespec.compiler.internal.placement;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.PathVariables;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the folder of each table and file set in an environment, and checks that no two folders
 * overlap.
 */
final class Locations {
  private static final Map<String, String> GIVEN_BY =
      Map.of("source", "SOURCE name", "source_type", "SOURCE name", "group", "GROUP name");

  private static final Pattern BOUND_LATER = Pattern.compile("\\$\\{[^}]*}");
  private static final Pattern NOT_IN_A_PATH = Pattern.compile("[*?{}\\\\\\p{Cc}]");

  private final Environment environment;
  private final Report report;
  private final Map<EntityName, String> locations = new HashMap<>();
  private final List<Place> places = new ArrayList<>();
  private final String root;
  private final String state;
  private boolean reportedRoot;

  private record Place(String location, String what, Span span) {}

  Locations(Model model, Environment environment, Report report) {
    this.environment = environment;
    this.report = report;
    Literal given = environment.root();
    this.root =
        Location.of(
            given == null
                ? environment.localFolder() + "/data/" + environment.instance()
                : given.value());
    // Several lakes and environments may share one volume, but never a checkpoint.
    this.state =
        environment.state() == null
            ? Location.join(root, "_lakespec")
            : ownFolderIn(environment.state().value(), model, environment);
    Stream.of(given, environment.state())
        .filter(Objects::nonNull)
        .forEach(folder -> isUsable(folder.value(), folder.span(), true, false));
    for (Entity entity : model.entities().values()) {
      if (entity.kind() != EntityKind.VIEW && !environment.isInPipeline(entity)) {
        if (entity.kind() != EntityKind.SINK && !entity.isTopic()) {
          place(entity);
        }
        if (environment.state() == null
            && (entity.kind() == EntityKind.STREAMED
                || entity.kind() == EntityKind.SINK
                || entity.storage().copyFrom() != null)) {
          hasRoot("what `" + entity.name() + "` remembers between runs");
        }
      }
    }
    checkOverlaps();
  }

  @Nullable String of(EntityName name) {
    return locations.get(name);
  }

  /** The folder of what loads remember between runs, such as checkpoints. */
  String stateFolder() {
    return state;
  }

  /** The folder of this lake and environment in a place that others may use too. */
  static String ownFolderIn(String shared, Model model, Environment environment) {
    return Location.join(
        Location.of(shared),
        "_lakespec/" + requireNonNullElse(model.lake(), Marks.UNNAMED) + "/" + environment.label());
  }

  /**
   * The folder of the lake's other records, such as the run log. It is the {@link #stateFolder}
   * unless the environment has a {@code state}.
   */
  String recordsFolder() {
    return Location.join(root, "_lakespec");
  }

  private void place(Entity entity) {
    Layer layer = entity.layer();
    Literal location = entity.storage().location();
    Literal template = location != null ? location : layer.path();
    boolean split = entity.has(Companion.INPUT) && !entity.isFlagged();
    if (template != null) {
      put(entity.mainTable(), entity, template, entity.name(), split ? "output" : null);
    } else if (layer.files()) {
      report.add(
          Code.INVALID_PATH.at(
              entity.span(),
              "the file set `" + entity.name() + "` has no location",
              "give it a LOCATION, or the layer `" + layer.name() + "` a PATH"));
    }
    for (Companion companion :
        entity.isFlagged() ? List.<Companion>of() : entity.loading().companions()) {
      EntityName table = companion.of(entity.name());
      if (split
          && companion != Companion.EVENTS
          && template != null
          && Template.variables(template.value()).contains("part")) {
        put(table, entity, template, entity.name(), Name.key(companion.name()));
      } else if (companion == Companion.ERROR && layer.errorPath() != null) {
        put(table, entity, layer.errorPath(), entity.name(), split ? "error" : null);
      } else if (layer.path() != null) {
        put(table, entity, layer.path(), table, null);
      }
    }
  }

  private void put(
      EntityName table,
      Entity entity,
      Literal template,
      EntityName nameInPath,
      @Nullable String part) {
    boolean isLocation = template.equals(entity.storage().location());
    Map<String, String> values = new TreeMap<>(environment.variables());
    values.putAll(entity.storage().variables().of(nameInPath));
    if (part != null) {
      values.put("part", part);
    }
    if (!hasValues(template, values, entity)) {
      return;
    }
    String filled = Template.fill(template.value(), values);
    // A bundle uploads the files of a seed, but the job cannot write to the project folder.
    boolean mayBeSeed =
        entity.kind() == EntityKind.FILES
            && entity.storage().copyFrom() == null
            && !Location.written(Location.of(filled)).matches("(?s)\\.|\\.\\.(/.*)?");
    if (!isUsable(filled, template.span(), isLocation, mayBeSeed)) {
      return;
    }
    if (!isLocation && !hasRoot("the paths of its layers")) {
      return;
    }
    String location = isLocation ? Location.of(filled) : Location.join(root, filled);
    if (entity.kind() != EntityKind.FILES
        && environment.can(Capability.BUNDLE)
        && Location.isInVolume(location)) {
      report.add(
          Code.TARGET.at(
              isLocation ? template.span() : requireNonNull(environment.root()).span(),
              "in the environment `"
                  + environment.name()
                  + "` a table would lie in a volume, which Unity Catalog refuses",
              isLocation
                  ? "name a folder of an external location, or remove LOCATION"
                  : "let `root` name a folder of an external location, and give the volume as `state`"));
    }
    locations.put(table, location);
    places.add(
        new Place(location, "`" + table + "`", isLocation ? template.span() : entity.span()));
  }

  /**
   * Whether the environment has a usable root; if not, reports that once. The default root is in
   * the project folder, which only embedded Spark is sure to have access to.
   */
  private boolean hasRoot(String purpose) {
    if (environment.root() == null && !environment.isEmbedded() && !reportedRoot) {
      reportedRoot = true;
      report.add(
          Code.ENVIRONMENT.at(
              requireNonNull(environment.span()),
              "the environment `" + environment.name() + "` has no `root` for " + purpose,
              "add one, such as `root = 's3://bucket/lake'`"));
    }
    return environment.root() != null || environment.isEmbedded();
  }

  private boolean hasValues(Literal template, Map<String, String> values, Entity entity) {
    List<String> lacking =
        Template.variables(template.value()).stream()
            .filter(name -> !values.containsKey(name))
            .toList();
    for (String variable : lacking) {
      String clause = GIVEN_BY.get(variable);
      if (clause == null) {
        report.add(
            Template.unknown(
                variable,
                template.span(),
                environment.name(),
                Stream.concat(PathVariables.NAMES.stream(), values.keySet().stream()).toList()));
      } else if (entity.storage().variables().complete() || variable.equals("group")) {
        boolean inherits = entity.query() != null && !variable.equals("group");
        report.add(
            Code.PATH_VARIABLE.at(
                entity.span(),
                "the path of `" + entity.name() + "` needs a " + variable.replace("_type", ""),
                "add `"
                    + clause
                    + "`"
                    + (inherits
                        ? "; it is inherited only if what the query reads agrees on one"
                        : "")));
      }
    }
    return lacking.isEmpty();
  }

  private boolean isUsable(String path, Span span, boolean mayBeAbsolute, boolean mayBeSeed) {
    Diagnostic problem = null;
    if (path.isBlank()) {
      problem = Code.INVALID_PATH.at(span, "this path is empty", "name a folder");
    } else if (NOT_IN_A_PATH.matcher(BOUND_LATER.matcher(path).replaceAll("")).find()) {
      problem =
          Code.INVALID_PATH.at(
              span,
              "a path names one folder, so it may hold no wildcard, brace or backslash",
              "write variables as `{name}` and folders with `/`; to choose files, use `OPTIONS (pathGlobFilter = '*.csv')`");
    } else if (!mayBeAbsolute
        && (Location.isAbsolute(path) || List.of(path.split("/", -1)).contains(".."))) {
      problem =
          Code.INVALID_PATH.at(
              span,
              "a PATH starts at the environment's root, and stays below it",
              "set `root` in the environment, or give the entity a LOCATION");
    } else if (mayBeAbsolute
        && !mayBeSeed
        && !Location.isAbsolute(path)
        && !environment.can(Capability.PROJECT_FOLDER)) {
      problem =
          Code.TARGET.at(
              span,
              "the environment `"
                  + environment.name()
                  + "` runs on Databricks, where only a file set that is read may lie inside the project folder, and `"
                  + path
                  + "` is not one",
              "use a URI there, through a variable such as `{inbox}` if environments differ");
    }
    if (problem != null) {
      report.add(problem);
    }
    return problem == null;
  }

  private void checkOverlaps() {
    places.sort(
        comparing((Place place) -> Location.folder(place.location())).thenComparing(Place::span));
    Place outer = null;
    for (Place place : places) {
      if (Stream.of(stateFolder(), recordsFolder())
              .anyMatch(
                  own ->
                      Location.contains(place.location(), own)
                          || Location.contains(own, place.location()))
          || Location.contains(place.location(), Location.of(environment.localFolder()))) {
        report.add(
            Code.PATH_CLASH.at(
                place.span(),
                place.what()
                    + " at `"
                    + Location.written(place.location())
                    + "` overlaps the lake's own state",
                "give it a folder of its own"));
      } else if (outer != null && Location.contains(outer.location(), place.location())) {
        String relation =
            outer.location().equals(place.location())
                ? "at the same location as "
                : "inside the folder of ";
        report.add(
            Code.PATH_CLASH.at(
                place.span(),
                place.what()
                    + " lies "
                    + relation
                    + outer.what()
                    + ", `"
                    + Location.written(outer.location())
                    + "`",
                "give each a folder of its own; a layer's PATH needs `{entity}` for that"));
      } else {
        outer = place;
      }
    }
  }
}
