/** Makes the data that a sample does not keep in git. */
@NullMarked
package dev.lakespec.tests;

import org.jspecify.annotations.NullMarked;
