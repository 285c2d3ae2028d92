/** What each name in a project stands for, and where it is mentioned. */
@NullMarked
package dev.lakespec.lsp.names;

import org.jspecify.annotations.NullMarked;
