/** Times whole processes, as a user waits for them. */
@NullMarked
package dev.lakespec.bench;

import org.jspecify.annotations.NullMarked;
