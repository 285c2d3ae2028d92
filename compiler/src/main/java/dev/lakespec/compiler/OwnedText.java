package dev.lakespec.compiler;

import dev.lakespec.program.Unstable;
import java.util.Map;

/**
 * Generated files for a folder that may hold the user's files too.
 *
 * @param files the text of each, by its path
 * @param signature what each of them says near its start, so that it can be told from the user's
 */
@Unstable
public record OwnedText(Map<String, String> files, String signature) {}
