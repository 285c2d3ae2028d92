package dev.lakespec.cli.terminal;

import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import dev.lakespec.runtime.engine.Progress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Shows progress on standard error: as an animated line on a terminal, and as plain lines
 * elsewhere.
 */
public final class ProgressLine implements Progress, AutoCloseable {
  private static final String FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final String ERASE = "\r\u001B[K";
  private static final int BAR = 16;

  private final Terminal terminal;
  private final boolean printsPlainLines;
  private final long started = System.nanoTime();
  private @Nullable ScheduledExecutorService clock;
  private String line = "";

  /**
   * A progress line on this terminal.
   *
   * @param printsPlainLines whether to print a line for each counted activity if standard error is
   *     not a terminal. Commands that take long set it, so that a log shows their progress
   */
  public ProgressLine(Terminal terminal, boolean printsPlainLines) {
    this.terminal = terminal;
    this.printsPlainLines = printsPlainLines;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Drawing has no result, and ends with the clock.
  public synchronized void starting(String activity, int done, int total) {
    String count = total == 0 ? "" : (done + 1) + "/" + total + " ";
    if (!terminal.errIsTerminal()) {
      if (printsPlainLines && total > 0) {
        terminal.err().println(count + activity);
      }
      return;
    }
    int filled = total == 0 ? 0 : BAR * done / total;
    String bar =
        total == 0
            ? ""
            : Style.GREEN.apply("━".repeat(filled), terminal.colourErr())
                + Style.DIM.apply("─".repeat(BAR - filled), terminal.colourErr())
                + " ";
    line = bar + count + Display.shortened(activity, 44);
    if (clock == null) {
      clock = Executors.newSingleThreadScheduledExecutor();
      clock.scheduleAtFixedRate(this::draw, 0, 100, TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void draw() {
    if (clock != null) {
      long tenths = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started) / 100;
      terminal
          .err()
          .print(
              ERASE
                  + FRAMES.charAt((int) (tenths % FRAMES.length()))
                  + " "
                  + line
                  + " "
                  + Style.DIM.apply(tenths / 10 + "s", terminal.colourErr()));
    }
  }

  /** Erases the line, so that something else can be printed. The next activity shows it again. */
  @Override
  public synchronized void close() {
    if (clock != null) {
      clock.shutdown();
      clock = null;
      terminal.err().print(ERASE);
    }
  }
}
