/** Runs the phases of the compiler in order, from the files of a project to its deployments. */
@NullMarked
package dev.lakespec.compiler.internal.project;

import org.jspecify.annotations.NullMarked;
