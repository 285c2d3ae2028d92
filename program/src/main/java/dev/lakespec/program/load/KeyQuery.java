package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;

/** The query for a few values that break a key. Its last column counts all the rows that do. */
@Unstable
public record KeyQuery(String name, KeyKind kind, String sql) {}
