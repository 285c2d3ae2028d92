/** Diagnostics for other programs. */
@NullMarked
package dev.lakespec.cli.report;

import org.jspecify.annotations.NullMarked;
