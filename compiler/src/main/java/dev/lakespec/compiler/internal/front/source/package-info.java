/** Finds a project's specs, in a folder or at a git revision, and decodes them. */
@NullMarked
package dev.lakespec.compiler.internal.front.source;

import org.jspecify.annotations.NullMarked;
