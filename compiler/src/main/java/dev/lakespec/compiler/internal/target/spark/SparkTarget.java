package dev.lakespec.compiler.internal.target.spark;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.output.TargetFiles;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.TargetProfile;
import dev.lakespec.compiler.internal.target.Target;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Open-source Spark and Delta: embedded, on a cluster, or behind a Thrift Server. */
public final class SparkTarget implements Target {
  private static final TargetProfile PROFILE =
      new TargetProfile(
          "spark",
          Set.of(Capability.OWN_SESSION, Capability.PROJECT_FOLDER, Capability.SET_LOCATION));

  @Override
  public TargetProfile profile() {
    return PROFILE;
  }

  @Override
  public List<Diagnostic> check(Placement placement) {
    return placement.model().entities().values().stream()
        .filter(entity -> entity.kind() == EntityKind.VIEW)
        .flatMap(view -> view.reads().stream())
        .filter(read -> read.mode() == TableRead.Mode.TABLE_CHANGES)
        .map(
            read ->
                Code.TARGET.at(
                    read.span(),
                    "in the environment `"
                        + placement.environment().name()
                        + "` a view cannot call `table_changes`, which is a temporary function on open-source Spark",
                    "write ENTITY in place of VIEW"))
        .toList();
  }

  @Override
  public TargetFiles files(Placement placement) {
    return new TargetFiles() {};
  }

  @Override
  public EngineSpec engineOf(Environment environment) {
    if (environment.connection() == null) {
      return new EngineSpec.OwnSession(
          environment.master(), environment.settings(), environment.root() != null);
    }
    List<String> setup =
        new ArrayList<>(
            List.of(
                "SET TIME ZONE 'UTC'",
                "SET spark.sql.ansi.enabled = true",
                "SET spark.sql.variable.substitute = false"));
    environment
        .settings()
        .forEach(
            (key, value) ->
                setup.add("SET " + Quote.backquoted(key) + " = " + Quote.backquoted(value)));
    return new EngineSpec.Connection(
        environment.connection(), Duration.ofSeconds(30), setup, true, null);
  }

  @Override
  public Optional<LakeFailure> refusalOfRun(Environment environment) {
    return Optional.empty();
  }

  /**
   * Only Spark's driver can move a checkpoint, and keep the erased values out of the engine's logs.
   */
  @Override
  public Optional<LakeFailure> refusalOfErasure(Environment environment) {
    return environment.hasOwnSession()
        ? Optional.empty()
        : Optional.of(
            new LakeFailure(
                "`erase` needs a Spark session of Lakespec's own, and the environment `"
                    + environment.name()
                    + "` has a `connection`",
                "use an environment with the same `root` and metastore, and no `connection`"));
  }
}
