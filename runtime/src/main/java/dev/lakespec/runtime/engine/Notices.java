package dev.lakespec.runtime.engine;

import dev.lakespec.program.result.LakeFailure;

/**
 * Receives the notes and warnings of a load: things that the user should know, but that do not fail
 * the load.
 */
public interface Notices {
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
}
