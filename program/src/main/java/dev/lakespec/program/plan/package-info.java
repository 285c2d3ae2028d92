/** A migration: its steps and operations, the consent that they need, and its text as a script. */
@NullMarked
package dev.lakespec.program.plan;

import org.jspecify.annotations.NullMarked;
