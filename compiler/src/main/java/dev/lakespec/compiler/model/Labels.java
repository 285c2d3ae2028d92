package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Name;
import java.util.Set;
import java.util.SortedMap;

/**
 * What an author says of columns that hold personal data, by their names in lower case.
 *
 * @param subjects the kind of person that each of these columns identifies
 */
public record Labels(
    Set<String> sensitive, Set<String> declassified, SortedMap<String, Name> subjects) {}
