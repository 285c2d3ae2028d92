package dev.lakespec.compiler.syntax;

/** Where an entity keeps the rows that it quarantines. */
public enum QuarantineMode {
  /** In a table of their own. */
  TABLE,
  /** Among the good ones, marked by a column. */
  FLAG,
  /** In a table of their own, and every row once more as it arrived. */
  SPLIT
}
