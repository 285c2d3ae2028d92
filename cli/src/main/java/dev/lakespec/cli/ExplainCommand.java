package dev.lakespec.cli;

import static java.util.Comparator.comparing;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Example;
import dev.lakespec.program.text.Style;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code lakespec explain}. */
@Command(
    name = "explain",
    description = "Say what a diagnostic's code means, and how to mend it.",
    footer = {"  lakespec explain LS0301", "  lakespec explain         lists the codes"})
final class ExplainCommand extends ProjectCommand {
  @Parameters(paramLabel = "CODE", arity = "0..1", description = "Such as LS0301.")
  @Nullable String id;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() {
    if (id == null) {
      Arrays.stream(Code.values())
          .sorted(comparing(Code::id))
          .forEach(code -> terminal().out().println(heading(code)));
      return ExitStatus.DONE;
    }
    Code code =
        Arrays.stream(Code.values())
            .filter(each -> each.id().equalsIgnoreCase(id))
            .findFirst()
            .orElseThrow(
                () -> wrongUsage("there is no code `" + id + "`; `lakespec explain` lists them"));
    Example example = Example.of(code);
    terminal()
        .out()
        .print(
            Style.BOLD.apply(heading(code), terminal().colourOut())
                + "\n\n"
                + org.apache.commons.text.WordUtils.wrap(code.explanation(), 80, "\n", false)
                + "\n\nThis spec has the "
                + (code.isWarning() ? "warning" : "error")
                + ":\n\n"
                + example.wrong().indent(4)
                + "\nThis one does not:\n\n"
                + example.corrected().indent(4));
    return ExitStatus.DONE;
  }

  private static String heading(Code code) {
    return code.id() + ": " + code.title();
  }
}
