package dev.lakespec.compiler.internal.target;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.migrate.plan.PlanBuilder;
import dev.lakespec.compiler.internal.output.TargetFiles;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.TargetProfile;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A platform that a spec is compiled for. A target defines its capabilities, its checks, its
 * generated files and how to connect to its engine.
 */
public interface Target {
  TargetProfile profile();

  /** What this target would refuse in a model that is otherwise right. */
  List<Diagnostic> check(Placement placement);

  TargetFiles files(Placement placement);

  EngineSpec engineOf(Environment environment);

  /** Why {@code run} cannot load this environment, if it cannot. */
  Optional<LakeFailure> refusalOfRun(Environment environment);

  /** Why {@code erase} cannot work in this environment, if it cannot. */
  Optional<LakeFailure> refusalOfErasure(Environment environment);

  default BoundQuery bind(Query query, Placement placement) {
    return FileViews.bind(query, placement);
  }

  /**
   * Adds to an offline plan what the platform will change by itself.
   *
   * @param earlier null if the environment is new
   */
  default Plan complete(
      PlanBuilder.Result planned, @Nullable Placement earlier, Placement placement) {
    return planned.plan();
  }
}
