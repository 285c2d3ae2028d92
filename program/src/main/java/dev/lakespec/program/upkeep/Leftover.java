package dev.lakespec.program.upkeep;

/** A place that may still hold a person after an erasure, and what the user can do about it. */
public record Leftover(String place, String reason, String remedy) {}
