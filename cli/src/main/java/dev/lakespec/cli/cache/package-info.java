/** What {@code check} and {@code compile} keep under {@code .lakespec/} for the next time. */
@NullMarked
package dev.lakespec.cli.cache;

import org.jspecify.annotations.NullMarked;
