package dev.lakespec.compiler.internal.semantics.environment;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.source.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One place where the lake lives.
 *
 * @param root where layer paths start, if the spec says so
 * @param master the URL of a Spark cluster
 * @param connection the environment variable that holds a JDBC URL
 * @param settings Spark's, without the {@code conf.}
 * @param variables without the {@code var.}, in lower case
 * @param groups the users of each, by its name in lower case
 */
public record Environment(
    String name,
    TargetProfile target,
    @Nullable Literal root,
    @Nullable String catalog,
    String schemaPrefix,
    @Nullable String master,
    @Nullable String connection,
    Map<String, String> settings,
    Map<String, String> variables,
    Map<String, List<String>> groups,
    @Nullable Span span) {
  /** The environment of a project that declares none. */
  public static Environment local(TargetProfile target) {
    return new Environment(
        "local", target, null, null, "", null, null, Map.of(), Map.of(), Map.of(), null);
  }

  public boolean can(Capability capability) {
    return target.capabilities().contains(capability);
  }

  /** Whether a pipeline owns the entity, in place of plain DDL and the runtime. */
  public boolean isInPipeline(Entity entity) {
    return can(Capability.PIPELINE)
        && (entity.kind().isLoaded() || entity.kind() == EntityKind.VIEW);
  }

  /** Whether Lakespec is Spark's driver, and so can do more than send SQL. */
  public boolean hasOwnSession() {
    return can(Capability.OWN_SESSION) && connection == null;
  }

  public boolean isEmbedded() {
    return hasOwnSession() && master == null;
  }

  /** The folder, from the project folder, for what embedded Spark keeps of this environment. */
  public String localFolder() {
    return ".lakespec/" + name;
  }
}
