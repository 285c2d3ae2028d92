/** What people see: the streams, tables, progress and reports. */
@NullMarked
package dev.lakespec.cli.terminal;

import org.jspecify.annotations.NullMarked;
