/** What a run, an audit, an erasure or maintenance found. */
@NullMarked
package dev.lakespec.runtime.report;

import org.jspecify.annotations.NullMarked;
