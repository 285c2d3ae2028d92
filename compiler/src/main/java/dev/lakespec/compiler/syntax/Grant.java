package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;

/** {@code GRANT privilege, ... TO 'principal'}. A privilege is its words, in upper case. */
public record Grant(Span keywords, List<Name> privileges, Literal principal) {}
