package dev.lakespec.compiler.model;

import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the queries of an entity that has flows.
 *
 * @param name that of the {@code FLOW}, or {@link Inflow#OWN_QUERY}
 * @param renamedFrom the name whose checkpoint it takes over, if any
 */
public record Feeder(
    String name,
    Span span,
    boolean once,
    @Nullable String renamedFrom,
    Query query,
    List<String> notes) {}
