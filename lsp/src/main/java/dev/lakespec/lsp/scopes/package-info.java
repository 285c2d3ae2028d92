/**
 * What each name in a piece of SQL stands for. It works on tokens, so it also reads SQL that does
 * not parse yet. It only guides the editor: the compiler alone decides what is valid.
 */
@NullMarked
package dev.lakespec.lsp.scopes;

import org.jspecify.annotations.NullMarked;
