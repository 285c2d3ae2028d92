package dev.lakespec.runtime.engine;

import dev.lakespec.program.result.LakeFailure;

/** Takes what the user should know about a load, and what does not fail it. */
public interface Notices {
  Notices IGNORED =
      new Notices() {
        @Override
        public void note(String text) {}

        @Override
        public void warn(LakeFailure warning) {}
      };

  /** For a fact that needs no action, such as a folder being empty. */
  void note(String text);

  /** For something that may make the rows other than the user expects. */
  void warn(LakeFailure warning);
}
