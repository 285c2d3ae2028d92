package dev.lakespec.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;

/**
 * Standard input, output and error. Colour and progress bars go only to a stream that is a
 * terminal.
 */
public record Terminal(
    InputStream in,
    PrintStream out,
    PrintStream err,
    boolean outIsTerminal,
    boolean errIsTerminal,
    boolean allowsColour,
    SameLake sameLake) {
  public Terminal(
      InputStream in,
      PrintStream out,
      PrintStream err,
      boolean outIsTerminal,
      boolean errIsTerminal,
      boolean allowsColour) {
    this(in, out, err, outIsTerminal, errIsTerminal, allowsColour, SameLake.DEFAULT);
  }

  public Terminal about(SameLake lake) {
    return new Terminal(in, out, err, outIsTerminal, errIsTerminal, allowsColour, lake);
  }

  /**
   * The streams of this process. Java 17 cannot tell whether a single stream is a terminal, so the
   * launcher passes that in system properties.
   */
  public static Terminal ofProcess() {
    boolean capable = !"dumb".equals(System.getenv("TERM"));
    return new Terminal(
        System.in,
        stream(FileDescriptor.out),
        stream(FileDescriptor.err),
        capable && Boolean.getBoolean("lakespec.terminal.out"),
        capable && Boolean.getBoolean("lakespec.terminal.err"),
        System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
  }

  private static PrintStream stream(FileDescriptor descriptor) {
    return new PrintStream(new FileOutputStream(descriptor), true, UTF_8);
  }

  public boolean colourOut() {
    return outIsTerminal && allowsColour;
  }

  public boolean colourErr() {
    return errIsTerminal && allowsColour;
  }

  public void error(LakeFailure failure) {
    tell(Style.RED.apply("error", colourErr()), failure);
  }

  public void warning(LakeFailure problem) {
    tell(Style.YELLOW.apply("warning", colourErr()), problem);
  }

  private void tell(String severity, LakeFailure failure) {
    err.println(
        severity
            + ": "
            + failure.getMessage().lines().map(Display::printable).collect(joining("\n")));
    if (!failure.rows().isEmpty()) {
      err.print(TextTable.ofSample(failure.rows()).render(colourErr()).indent(4));
    }
    if (failure.hint() != null) {
      failure
          .hint()
          .lines()
          .forEach(
              line ->
                  err.println(
                      Style.BLUE.apply("  =", colourErr()) + " hint: " + sameLake.in(line)));
    }
  }
}
