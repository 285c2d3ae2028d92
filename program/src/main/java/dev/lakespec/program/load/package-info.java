/** What a run executes: the loads, the checks, and the record that it keeps. */
@NullMarked
package dev.lakespec.program.load;

import org.jspecify.annotations.NullMarked;
