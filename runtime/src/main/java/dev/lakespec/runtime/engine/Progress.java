package dev.lakespec.runtime.engine;

/** Hears what the runtime is about to do. */
public interface Progress {
  Progress SILENT = (activity, done, total) -> {};

  /** {@code total} is 0 for work that has no parts. */
  void starting(String activity, int done, int total);
}
