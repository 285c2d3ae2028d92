package dev.lakespec.cli;

/** The exit statuses of the command. Users' scripts rely on these numbers. */
final class ExitStatus {
  static final int DONE = 0;
  static final int PROBLEM = 1;
  static final int USAGE = 2;
  static final int DIFFERENCES = 3;
  static final int BUG = 70;

  private ExitStatus() {}
}
