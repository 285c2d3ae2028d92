package dev.lakespec.runtime.engine;

/**
 * How a lake is opened.
 *
 * @param purpose what this process is doing; shown to any other process that finds the lake locked
 */
public record Opening(Engine.Starter starter, String purpose, Progress progress) {}
