package dev.lakespec.program.load;

/** What happens to a row that violates an expectation. */
public enum Action {
  /** The row is kept, and counted. */
  WARN,
  DROP,
  QUARANTINE,
  FAIL
}
