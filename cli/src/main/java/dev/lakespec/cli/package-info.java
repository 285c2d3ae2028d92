/** The {@code lakespec} command: one class a command. It has no public Java API. */
@NullMarked
package dev.lakespec.cli;

import org.jspecify.annotations.NullMarked;
