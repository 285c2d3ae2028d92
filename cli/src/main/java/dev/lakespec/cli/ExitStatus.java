package dev.lakespec.cli;

/** What the command exits with. Scripts rely on these. */
final class ExitStatus {
  static final int DONE = 0;
  static final int PROBLEM = 1;
  static final int USAGE = 2;
  static final int DIFFERENCES = 3;
  static final int BUG = 70;

  private ExitStatus() {}
}
