package dev.lakespec.runtime.engine;

import dev.lakespec.program.result.LakeFailure;
import java.util.List;

/**
 * Receives the notes and warnings of a load: things that the user should know, but that do not fail
 * the load.
 */
public interface Notices {
  /** The note about a recomputed entity that needed no load. */
  String LEFT_ALONE = "left alone, since nothing that it depends on has changed";

  Notices IGNORED =
      new Notices() {
        @Override
        public void note(String text) {}

        @Override
        public void warn(LakeFailure warning) {}
      };

  /** Reports a fact that needs no action, such as a folder being empty. */
  void note(String text);

  /** Reports something that may make the loaded rows differ from what the user expects. */
  void warn(LakeFailure warning);

  /**
   * Warns of files that have changed since a stream loaded them. {@code files} are their paths, as
   * messages show them.
   */
  default void warnOfChangedFiles(List<String> files, LakeFailure warning) {
    warn(warning);
  }
}
