/** Benchmarks that time whole processes, from start to exit, as a user experiences them. */
@NullMarked
package dev.lakespec.bench;

import org.jspecify.annotations.NullMarked;
