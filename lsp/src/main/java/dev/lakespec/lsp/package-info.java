/** The language server: the protocol, the open documents, and when a project is checked. */
@NullMarked
package dev.lakespec.lsp;

import org.jspecify.annotations.NullMarked;
