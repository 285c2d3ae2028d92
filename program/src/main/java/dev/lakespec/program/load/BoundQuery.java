package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.files.FileSource;
import java.util.List;

/** An author's query as the runtime executes it, and the views of file sets that it needs first. */
@Unstable
public record BoundQuery(List<FileSource> files, String sql) {}
