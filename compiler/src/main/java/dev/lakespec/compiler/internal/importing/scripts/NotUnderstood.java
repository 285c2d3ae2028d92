package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.compiler.diagnostic.Diagnostic;

/** A statement does not follow the grammar of Spark or Databricks. */
final class NotUnderstood extends RuntimeException {
  private static final long serialVersionUID = 1;
  final transient Diagnostic diagnostic;

  NotUnderstood(Diagnostic diagnostic) {
    this.diagnostic = diagnostic;
  }
}
