package dev.lakespec.samples;

/** Like a crash, it is caught by nothing that would tidy up. */
final class Crash extends Error {
  private static final long serialVersionUID = 1;
}
