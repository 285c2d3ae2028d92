package dev.lakespec.runtime.engine;

/**
 * One version of one Delta table.
 *
 * @param id changes when a table is dropped and created again
 * @param folder where the table lies, as a spec would write it
 */
public record TableVersion(String id, long version, String folder) {}
