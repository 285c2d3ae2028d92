package dev.lakespec.runtime.engine;

/** Is told what the runtime is about to do, so that it can show progress. */
public interface Progress {
  Progress SILENT = (activity, done, total) -> {};

  /** Announces an activity. {@code total} is 0 for work that is not counted in parts. */
  void starting(String activity, int done, int total);
}
