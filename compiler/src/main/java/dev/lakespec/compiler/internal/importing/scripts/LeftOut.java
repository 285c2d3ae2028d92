package dev.lakespec.compiler.internal.importing.scripts;

/** A statement is valid, but gives the import nothing that it can use. The message says why. */
final class LeftOut extends RuntimeException {
  private static final long serialVersionUID = 1;

  LeftOut(String reason) {
    super(reason);
  }
}
