/** What the launcher needs of the running process. */
@NullMarked
package dev.lakespec.cli.launcher;

import org.jspecify.annotations.NullMarked;
