package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.KeySyntax;
import org.jspecify.annotations.Nullable;

/**
 * A primary, unique or foreign key. No engine enforces it, but a run and an audit check it. Only a
 * foreign key has a {@code target}.
 */
public record Key(String name, KeySyntax syntax, @Nullable Relation target) {}
