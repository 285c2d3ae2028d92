package dev.lakespec.compiler.internal.semantics.environment;

/**
 * A feature or requirement of a target. Code outside the package {@code target} tests for a
 * capability, and never for a target's name.
 */
public enum Capability {
  /** Lakespec can be Spark's driver, unless the environment has a {@code connection}. */
  OWN_SESSION,
  /**
   * Any path may be relative to the project folder, and not only that of a file set which is read.
   */
  PROJECT_FOLDER,
  /** An environment may name a catalog other than {@code spark_catalog}. */
  CATALOGS,
  /** The catalog enforces masks and row filters, and stores keys, tags and grants. */
  GOVERNANCE,
  /** The platform knows who is in a group. */
  GROUPS,
  /** {@code ALTER TABLE ... RENAME TO} may name another schema. */
  RENAME_ACROSS_SCHEMAS,
  /** {@code ALTER TABLE ... SET LOCATION} works. */
  SET_LOCATION,
  /** {@code SET NOT NULL} works on a column that has rows. */
  SET_NOT_NULL,
  /** {@code ANALYZE TABLE} works on a Delta table. */
  ANALYZE_TABLE,
  /** Delta accepts the table properties and expressions that only Databricks supports. */
  DATABRICKS_DELTA,
  /** The engine takes Databricks' additions to Spark SQL, such as {@code QUALIFY}. */
  DATABRICKS_SQL,
  /** The generated files are an Asset Bundle, whose job loads the lake. */
  BUNDLE,
  /** A pipeline creates and loads each entity that has a query. */
  PIPELINE
}
