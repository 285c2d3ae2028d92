package dev.lakespec.compiler.internal.syntax;

import dev.lakespec.compiler.internal.text.Literal;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Span;
import java.util.List;

/** {@code GRANT privilege, ... TO 'principal'}. A privilege is its words, in upper case. */
public record Grant(Span keywords, List<Name> privileges, Literal principal) {}
