/** Keeps track of the personal data that stored rows hold through a migration. */
@NullMarked
package dev.lakespec.compiler.internal.migrate.privacy;

import org.jspecify.annotations.NullMarked;
