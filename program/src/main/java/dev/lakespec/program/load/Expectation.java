package dev.lakespec.program.load;

/**
 * The facts about an expectation that a report shows.
 *
 * @param implied whether {@code CONFORM} or a merge added the expectation, and the spec does not
 *     declare it
 */
public record Expectation(String name, Action action, boolean implied) {}
