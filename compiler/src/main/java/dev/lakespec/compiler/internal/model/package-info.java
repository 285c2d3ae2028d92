/** What a spec means: resolved names and types. It is immutable and knows no environment. */
@NullMarked
package dev.lakespec.compiler.internal.model;

import org.jspecify.annotations.NullMarked;
