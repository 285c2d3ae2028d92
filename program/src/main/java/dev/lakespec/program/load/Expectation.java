package dev.lakespec.program.load;

/**
 * What a report needs of an expectation. It is {@code implied} if {@code CONFORM} or a merge made
 * it.
 */
public record Expectation(String name, Action action, boolean implied) {}
