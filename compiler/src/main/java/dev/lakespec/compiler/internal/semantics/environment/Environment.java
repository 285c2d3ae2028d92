package dev.lakespec.compiler.internal.semantics.environment;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.source.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A named place where the spec is deployed, such as {@code local} or {@code prod}.
 *
 * @param instance empty unless {@code schema_prefix} or {@code catalog} has a variable. The
 *     environment then stands for several lakes, and this tells them apart
 * @param root the folder that the layers' paths are relative to, if the spec gives one
 * @param state the folder for checkpoints and the lists of copied files, if they are not to lie
 *     under {@code root}
 * @param master the URL of a Spark cluster
 * @param connection the name of the environment variable that holds a JDBC URL
 * @param settings the Spark settings, by their keys without the prefix {@code conf.}
 * @param variables the path variables, by their names in lower case, without the prefix {@code
 *     var.}
 * @param groups the users of each group, by the group's name in lower case
 */
public record Environment(
    String name,
    String instance,
    TargetProfile target,
    @Nullable Literal root,
    @Nullable Literal state,
    @Nullable String catalog,
    String schemaPrefix,
    @Nullable String master,
    @Nullable String connection,
    Map<String, String> settings,
    Map<String, String> variables,
    Map<String, List<String>> groups,
    JobSettings job,
    @Nullable Span span) {

  /** The environment of a project that declares none. */
  public static Environment local(TargetProfile target, Overrides overrides) {
    return new Environment(
        "local",
        "",
        target,
        null,
        null,
        null,
        "",
        null,
        null,
        Map.of(),
        overrides.values(),
        Map.of(),
        JobSettings.NONE,
        null);
  }

  /** A plain local environment that has this one's variables and groups. */
  public Environment forTests(TargetProfile spark) {
    return new Environment(
        name,
        "",
        spark,
        null,
        null,
        null,
        "",
        null,
        null,
        Map.of(),
        variables,
        groups,
        JobSettings.NONE,
        span);
  }

  /** The name that marks this environment's schemas and folders. Each instance has its own. */
  public String label() {
    return instance.isEmpty() ? name : name + "-" + instance;
  }

  public boolean can(Capability capability) {
    return target.capabilities().contains(capability);
  }

  /** Whether a DLT pipeline creates and loads the entity, instead of Lakespec's DDL and runtime. */
  public boolean isInPipeline(Entity entity) {
    return can(Capability.PIPELINE)
        && (entity.kind().isLoaded()
            || entity.kind() == EntityKind.VIEW
            || entity.kind() == EntityKind.SINK);
  }

  /** Whether Lakespec is Spark's driver, and so can do more than send SQL. */
  public boolean hasOwnSession() {
    return can(Capability.OWN_SESSION) && connection == null;
  }

  public boolean isEmbedded() {
    return hasOwnSession() && master == null;
  }

  /**
   * The folder in which embedded Spark keeps this environment's data, relative to the project
   * folder.
   */
  public String localFolder() {
    return ".lakespec/" + name;
  }
}
