package dev.lakespec.compiler.internal.target.databricks;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.output.TargetFiles;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.TargetProfile;
import dev.lakespec.compiler.internal.target.Target;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.PartialRefresh;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plain Delta tables in Unity Catalog, which the runner loads in a job. */
public class DatabricksTarget implements Target {
  protected static final Set<Capability> CAPABILITIES =
      Set.of(
          Capability.BUNDLE,
          Capability.CATALOGS,
          Capability.GOVERNANCE,
          Capability.GROUPS,
          Capability.RENAME_ACROSS_SCHEMAS,
          Capability.SET_NOT_NULL,
          Capability.ANALYZE_TABLE,
          Capability.DATABRICKS_DELTA,
          Capability.DATABRICKS_SQL);

  /**
   * A connection starts a warehouse that is stopped, which takes about four minutes unless it is
   * serverless.
   */
  private static final Duration START_OF_A_WAREHOUSE = Duration.ofMinutes(10);

  @Override
  public TargetProfile profile() {
    return new TargetProfile("databricks", CAPABILITIES);
  }

  @Override
  public List<Diagnostic> check(Placement placement) {
    List<Diagnostic> found =
        new ArrayList<>(UnityCatalogCheck.run(placement.model(), placement.environment()));
    found.addAll(new JobTrigger(placement).problems());
    for (Entity entity : placement.model().entities().values()) {
      PartialRefresh refresh = entity.loading().partialRefresh();
      if (refresh != null
          && !placement.environment().isInPipeline(entity)
          && placement.readsThroughPolicies(entity)) {
        found.add(
            Code.TARGET.at(
                refresh.span(),
                "in the environment `"
                    + placement.environment().name()
                    + "` REFRESH BY cannot follow a query that reads through a mask or a row filter, since those can change without a commit",
                "read a table that has none, or remove REFRESH BY"));
      }
    }
    return found;
  }

  @Override
  public TargetFiles files(Placement placement) {
    return new DatabricksFiles(placement);
  }

  /**
   * The environment's {@code conf.} keys are not sent over the connection. They are for the job's
   * cluster, and a SQL warehouse accepts none of them.
   */
  @Override
  public EngineSpec engineOf(Environment environment) {
    if (environment.connection() != null) {
      // Databricks shows the views only of the current catalog.
      return new EngineSpec.Connection(
          environment.connection(),
          START_OF_A_WAREHOUSE,
          Lists.concat(
              List.of("SET TIME ZONE 'UTC'", "SET ANSI_MODE = true"),
              Stream.ofNullable(environment.catalog())
                  .map(catalog -> "USE CATALOG " + Quote.name(catalog))
                  .toList()),
          false,
          ShownTable::parse);
    }
    return new EngineSpec.Unreachable(
        "the environment `" + environment.name() + "` is on Databricks, and has no `connection`",
        "give it one, as in `connection = 'DATABRICKS_URL'`; or use `lakespec plan --from`, and "
            + startingJob(environment));
  }

  @Override
  public Optional<LakeFailure> refusalOfRun(Environment environment) {
    return Optional.empty();
  }

  @Override
  public Optional<LakeFailure> refusalOfErasure(Environment environment) {
    return Optional.of(
        new LakeFailure(
            "`erase` needs a Spark session of Lakespec's own, and the environment `"
                + environment.name()
                + "` is on Databricks",
            "delete the person there yourself; `subjects` in generated/"
                + environment.name()
                + "/manifest.json names every column to look in"));
  }

  protected static String startingJob(Environment environment) {
    return "start its job with `databricks bundle deploy && databricks bundle run load`, in generated/"
        + environment.name()
        + "/";
  }
}
