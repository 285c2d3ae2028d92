/** Turns changes into steps with their SQL and risks, and prints them. */
@NullMarked
package dev.lakespec.compiler.internal.plan;

import org.jspecify.annotations.NullMarked;
