/** Carries out plans and scripts. */
@NullMarked
package dev.lakespec.runtime.internal.apply;

import org.jspecify.annotations.NullMarked;
