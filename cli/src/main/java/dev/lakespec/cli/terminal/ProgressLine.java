package dev.lakespec.cli.terminal;

import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import dev.lakespec.runtime.engine.Progress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Says on standard error what is going on: a moving line on a terminal, and plain lines elsewhere.
 */
public final class ProgressLine implements Progress, AutoCloseable {
  private static final String FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final String ERASE = "\r\u001B[K";
  private static final int BAR = 16;

  private final Terminal terminal;
  private final boolean logsSteps;
  private final long started = System.nanoTime();
  private @Nullable ScheduledExecutorService clock;
  private String line = "";

  /** {@code logsSteps} is for the commands that take long enough for a log to want lines. */
  public ProgressLine(Terminal terminal, boolean logsSteps) {
    this.terminal = terminal;
    this.logsSteps = logsSteps;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Drawing has no result, and ends with the clock.
  public synchronized void starting(String activity, int done, int total) {
    String count = total == 0 ? "" : (done + 1) + "/" + total + " ";
    if (!terminal.errIsTerminal()) {
      if (logsSteps && total > 0) {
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

  /** Takes the line away, so that something else can be printed. The next step brings it back. */
  @Override
  public synchronized void close() {
    if (clock != null) {
      clock.shutdown();
      clock = null;
      terminal.err().print(ERASE);
    }
  }
}
