/** The places that a project is deployed to. */
@NullMarked
package dev.lakespec.compiler.internal.environment;

import org.jspecify.annotations.NullMarked;
