package dev.lakespec.runtime.engine;

/**
 * What the checkpoints of one table held at one time.
 *
 * @param store the folder of all that is saved for the table
 * @param key empty if there was no checkpoint
 */
public record SavedCheckpoint(String store, String key) {}
