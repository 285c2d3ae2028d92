/** The static site that {@code lakespec docs} writes. Nothing here is public API. */
@NullMarked
package dev.lakespec.site;

import org.jspecify.annotations.NullMarked;
