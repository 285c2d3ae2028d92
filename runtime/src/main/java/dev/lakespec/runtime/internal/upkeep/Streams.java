package dev.lakespec.runtime.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import java.util.List;
import java.util.Map;

/** Finds the streams that still need a table's files. */
final class Streams {
  private Streams() {}

  /** The entities that stream from a table, and have not read all its rows. */
  static List<EntityName> behind(ObjectName source, Job job, Plan applied, Plan.Facts facts) {
    Map<ObjectName, Table> tables =
        applied.from().tables().stream().collect(toMap(Table::name, table -> table));
    return job.flows().stream()
        .filter(
            flow ->
                flow.isRun()
                    && flow.streamedTables().contains(source)
                    && (flow.sink() != null
                        ? facts.hasUnsentRows(
                            requireNonNull(requireNonNull(flow.load()).checkpoint()),
                            requireNonNull(tables.get(source)))
                        : facts.hasUnreadRows(
                            requireNonNull(tables.get(flow.mainObject())),
                            requireNonNull(tables.get(source)))))
        .map(Flow::entity)
        .toList();
  }
}
