package dev.lakespec.compiler.internal.target.registry;

import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.TargetProfile;
import dev.lakespec.compiler.internal.target.Target;
import dev.lakespec.compiler.internal.target.databricks.DatabricksTarget;
import dev.lakespec.compiler.internal.target.pipeline.PipelineTarget;
import dev.lakespec.compiler.internal.target.spark.SparkTarget;
import java.util.List;

/** Every target. A new target is one more entry here. */
public final class Targets {
  /** The first target is the default. */
  private static final List<Target> ALL =
      List.of(new SparkTarget(), new DatabricksTarget(), new PipelineTarget());

  private Targets() {}

  public static List<TargetProfile> profiles() {
    return ALL.stream().map(Target::profile).toList();
  }

  public static Target of(Environment environment) {
    return ALL.stream()
        .filter(target -> target.profile().equals(environment.target()))
        .findFirst()
        .orElseThrow();
  }

  /** The name of an environment's target, to show to people. */
  public static String nameOf(Environment environment) {
    return environment.target().name();
  }
}
