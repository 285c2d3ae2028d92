package dev.lakespec.cli.terminal;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Notices;

/** Prints notes and warnings on standard error, as they come. */
public record PrintedNotices(Terminal terminal, Runnable beforePrinting) implements Notices {
  @Override
  public void note(String text) {
    beforePrinting.run();
    terminal.err().println("note: " + Display.printable(text));
  }

  @Override
  public void warn(LakeFailure warning) {
    beforePrinting.run();
    terminal.warning(warning);
  }
}
