package dev.lakespec.compiler.syntax;

/** Where an entity keeps the rows that it quarantines. */
public enum QuarantineMode {
  /** Quarantined rows go to the error table. */
  TABLE,
  /** Quarantined and good rows share one table, and a flag column tells them apart. */
  FLAG,
  /** Quarantined rows go to the error table, and the input table has every row as it arrived. */
  SPLIT
}
