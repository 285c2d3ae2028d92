/** Tells a reviewer what a plan and an edit of the load rules mean. */
@NullMarked
package dev.lakespec.compiler.internal.migrate.report;

import org.jspecify.annotations.NullMarked;
