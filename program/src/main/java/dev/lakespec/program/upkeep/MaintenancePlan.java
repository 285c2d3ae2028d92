package dev.lakespec.program.upkeep;

import dev.lakespec.program.names.EntityName;
import java.util.List;

/**
 * What {@code maintain} does for a selection of entities.
 *
 * @param leftToPipeline the selected entities whose tables a pipeline maintains
 */
public record MaintenancePlan(List<Maintenance> tables, List<EntityName> leftToPipeline) {}
