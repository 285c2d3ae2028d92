package dev.lakespec.runtime.engine;

/**
 * How a lake is opened.
 *
 * @param purpose what another process is told that this one does, while it holds the lock
 */
public record Opening(Engine.Starter starter, String purpose, Progress progress) {}
