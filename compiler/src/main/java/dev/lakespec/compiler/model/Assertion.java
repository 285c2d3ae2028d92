package dev.lakespec.compiler.model;

import java.util.List;

/**
 * A condition over whole tables.
 *
 * @param query a query whose single value is TRUE if the assertion holds
 * @param fails whether a violation fails the run
 */
public record Assertion(String name, Query query, boolean fails, List<String> notes) {}
