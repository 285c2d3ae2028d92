package dev.lakespec.program.lake;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.EntityIndex;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.upkeep.Comparison;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.MaintenancePlan;
import dev.lakespec.program.upkeep.Replay;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Everything that the runtime needs from the compiler for one environment. The results are plain
 * values that already contain all their SQL.
 */
public interface Program extends EntityIndex {
  LakeAddress address();

  /** The objects that the spec asks for. */
  Catalog catalog();

  /** The steps from a live lake to the spec. */
  Plan planFrom(Catalog existing, Plan.Facts facts);

  RunLog runLog();

  /**
   * Empty if a run may find something to do although no local file has changed, as when it reads
   * the clock or a topic.
   */
  Optional<RunInputs> runInputs();

  /** How the spec's load rules differ from earlier ones. */
  List<RuleChange> ruleChangesFrom(LoadRules earlier);

  /**
   * The query that counts the stored rows which a changed rule would reject, if they can be
   * counted.
   */
  Optional<String> rejectedRowsQuery(RuleChange change, Plan plan);

  /** Fails if something other than Lakespec loads this environment. */
  void requireRunnable();

  /**
   * The loads and checks of a run. The job includes a full refresh for each entity in {@code
   * refreshed} that allows full refreshes.
   */
  Job job(Set<EntityName> refreshed);

  /**
   * What a run records for later plans and erasures.
   *
   * @param applied the lake's last plan, which says what personal data each table holds
   * @param replaced the entities whose rows the run replaces
   */
  Records records(Plan applied, Set<EntityName> replaced);

  /** The replays of those of these entities that quarantine rows, in dependency order. */
  List<Replay> replays(Set<EntityName> selected);

  /** The tables of the entities that have a mask or a row filter. */
  Set<ObjectName> protectedTables();

  /**
   * The queries that compare an entity's rows in two environments.
   *
   * @param hidden the columns whose values no example may show, in lower case
   */
  Comparison comparison(
      EntityName entity, Comparison.Side before, Comparison.Side after, Set<String> hidden);

  MaintenancePlan maintenance(Set<EntityName> selected);

  /**
   * The statements that erase persons of this subject. Fails if the environment does not support
   * erasure.
   *
   * @param live the lake's tables, whose marks may record personal data that the current spec no
   *     longer declares
   */
  Erasure erasure(String subject, Catalog live);
}
