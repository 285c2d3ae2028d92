package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;

/**
 * The query for a few values that violate a key. Its last column is the total number of violating
 * rows.
 */
@Unstable
public record KeyQuery(String name, KeyKind kind, String sql) {}
