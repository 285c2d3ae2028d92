package dev.lakespec.tests;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Ends the process, as {@code kill -9} would, just before Delta commits new data files to one
 * table.
 */
public final class DyingLogStore extends io.delta.storage.HDFSLogStore {
  /** The system property that has the name of the table's folder. */
  static final String FOLDER = "lakespec.test.dieIn";

  static final int STATUS = 137;

  public DyingLogStore(org.apache.hadoop.conf.Configuration settings) {
    super(settings);
  }

  @Override
  public void write(
      org.apache.hadoop.fs.Path commit,
      Iterator<String> actions,
      Boolean overwrite,
      org.apache.hadoop.conf.Configuration settings)
      throws IOException {
    List<String> lines = new ArrayList<>();
    actions.forEachRemaining(lines::add);
    if (commit.getParent().getParent().getName().equals(System.getProperty(FOLDER))
        && lines.stream().anyMatch(line -> line.startsWith("{\"add\""))) {
      Runtime.getRuntime().halt(STATUS);
    }
    super.write(commit, lines.iterator(), overwrite, settings);
  }
}
