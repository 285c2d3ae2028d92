package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;

/**
 * {@code GRANT privilege, ... TO 'principal'}. Each privilege is in upper case, with spaces between
 * its words.
 */
public record Grant(Span keywords, List<Name> privileges, Literal principal) {}
