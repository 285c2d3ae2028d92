package dev.lakespec.compiler;

import dev.lakespec.program.Unstable;
import java.util.Map;

/**
 * Generated files for a folder that may hold the user's files too.
 *
 * @param files the text of each file, by its path
 * @param signature the text near the start of every generated file, which tells it from a file of
 *     the user's
 */
@Unstable
public record OwnedText(Map<String, String> files, String signature) {}
