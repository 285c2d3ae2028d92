package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;

/** Hears what a continuous run does, as it happens. */
@Unstable
public interface RunListener {
  /** A batch has been written. The outcome has that batch's counts. */
  void wrote(Outcome batch);

  void note(String text);

  /** No problem ends the run. */
  void problem(Results.Problem problem);
}
