package dev.lakespec.compiler.internal.environment;

import dev.lakespec.compiler.internal.text.Literal;
import dev.lakespec.compiler.internal.text.Span;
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
    Target target,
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
  public static final Environment LOCAL =
      new Environment(
          "local", Target.SPARK, null, null, "", null, null, Map.of(), Map.of(), Map.of(), null);

  /** Who stores and loads the tables. */
  public enum Target {
    SPARK,
    DATABRICKS,
    DLT
  }

  /** Whether its catalog is Unity Catalog, with or without a pipeline. */
  public boolean isOnDatabricks() {
    return target != Target.SPARK;
  }

  /** Whether Lakespec is Spark's driver, and so can do more than send SQL. */
  public boolean hasOwnSession() {
    return target == Target.SPARK && connection == null;
  }

  public boolean isEmbedded() {
    return hasOwnSession() && master == null;
  }

  /** The folder, from the project folder, for what embedded Spark keeps of this environment. */
  public String stateFolder() {
    return ".lakespec/" + name;
  }
}
