/** The {@code lakespec} command, with one class for each subcommand. It has no public Java API. */
@NullMarked
package dev.lakespec.cli;

import org.jspecify.annotations.NullMarked;
