package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.upkeep.Difference;
import java.util.List;

/**
 * What {@code diff} found.
 *
 * @param notes on the entities that were not compared, or not by their keys
 */
@Unstable
public record Compared(List<Difference> entities, List<String> notes) {}
