/** Completion, hover, quick fixes and lenses. */
@NullMarked
package dev.lakespec.lsp.assist;

import org.jspecify.annotations.NullMarked;
