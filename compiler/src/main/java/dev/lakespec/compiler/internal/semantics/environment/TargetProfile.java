package dev.lakespec.compiler.internal.semantics.environment;

import java.util.Set;

/**
 * What the rest of the compiler may know of a target.
 *
 * @param name what follows {@code target =} in a spec
 */
public record TargetProfile(String name, Set<Capability> capabilities) {}
