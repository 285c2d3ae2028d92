package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.KeySyntax;
import org.jspecify.annotations.Nullable;

/**
 * A key. Nothing enforces it; a run and an audit check it. Only a foreign one has a {@code target}.
 */
public record Key(String name, KeySyntax syntax, @Nullable Relation target) {}
