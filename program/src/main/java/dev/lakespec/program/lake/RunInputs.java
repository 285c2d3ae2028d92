package dev.lakespec.program.lake;

import java.util.List;

/**
 * All that a run of a lake on this machine depends on, beside the lake's own tables and
 * checkpoints.
 *
 * @param digest changes with anything that the spec asks of the lake
 * @param folders the locations of the files that the loads read
 */
public record RunInputs(String digest, List<String> folders) {}
