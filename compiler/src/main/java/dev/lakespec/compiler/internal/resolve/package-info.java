/**
 * Turns syntax trees into the model: looks names up, types SQL, and holds queries to their
 * contracts.
 */
@NullMarked
package dev.lakespec.compiler.internal.resolve;

import org.jspecify.annotations.NullMarked;
