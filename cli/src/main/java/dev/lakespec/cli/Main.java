package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.cli.launcher.ClassArchive;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.text.Version;
import dev.lakespec.runtime.Engines;
import dev.lakespec.runtime.engine.Engine;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Parses the command line, and turns what goes wrong into an exit status. */
@Command(
    name = "lakespec",
    synopsisSubcommandLabel = "COMMAND",
    description = "Checks a .lake spec offline, compiles it to SQL, and applies and loads it.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  lakespec init my-lake && cd my-lake && lakespec up",
      "  lakespec plan --from origin/main",
      "  lakespec run --help"
    },
    versionProvider = Main.Versions.class)
public final class Main {

  /**
   * The commands, by name. Picocli is slow to inspect a command, so it is given only the command
   * that was called.
   */
  private static final Map<String, Class<?>> COMMANDS =
      Stream.of(
              InitCommand.class,
              UpCommand.class,
              CheckCommand.class,
              TestCommand.class,
              CompileCommand.class,
              PlanCommand.class,
              ApplyCommand.class,
              RunCommand.class,
              AuditCommand.class,
              HistoryCommand.class,
              RestoreCommand.class,
              ReplayCommand.class,
              CloneCommand.class,
              DiffCommand.class,
              ShowCommand.class,
              SqlCommand.class,
              ImportCommand.class,
              MaintainCommand.class,
              EraseCommand.class,
              FmtCommand.class,
              ExpandCommand.class,
              DocsCommand.class,
              BindingsCommand.class,
              LspCommand.class,
              ExplainCommand.class,
              CompletionCommand.class)
          .collect(
              toMap(
                  command -> Name.key(command.getSimpleName().replace("Command", "")),
                  command -> command,
                  (first, again) -> first,
                  LinkedHashMap::new));

  final Terminal terminal;
  final Engine.Starter starter;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  static final class Versions implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"lakespec " + Version.NUMBER};
    }
  }

  public Main(Terminal terminal, Engine.Starter starter) {
    this.terminal = terminal;
    this.starter = starter;
  }

  public static void main(String[] arguments) {
    // Without this setting, picocli would open every jar to look for Groovy.
    System.setProperty("picocli.disable.closures", "true");
    // No option has such a type, and their converters take long to load.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    Terminal terminal = Terminal.ofProcess();
    // Discard what Spark's libraries print, so that it mixes with neither Lakespec's results nor
    // its messages.
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    System.setOut(nowhere);
    System.setErr(nowhere);
    int status = new Main(terminal, Engines::startWithLog).run(arguments);
    terminal.out().flush();
    ClassArchive.writeIfWanted(status == ExitStatus.DONE);
    System.exit(status);
  }

  /** Runs one command, and returns its exit status. */
  public int run(String... arguments) {
    try {
      return commandLine(arguments.length == 0 ? "" : arguments[0])
          .setExpandAtFiles(false)
          .setOut(new PrintWriter(terminal.out(), true, UTF_8))
          .setErr(new PrintWriter(terminal.err(), true, UTF_8))
          .setColorScheme(
              CommandLine.Help.defaultColorScheme(
                  terminal.colourOut() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
          .setParameterExceptionHandler((wrong, ignored) -> wrongUsage(wrong))
          .setExecutionExceptionHandler((thrown, command, parsed) -> unexpected(thrown))
          // SQL that starts with a {@code --} comment would be parsed as an option, so it gets a
          // leading space.
          .execute(
              Arrays.stream(arguments)
                  .map(each -> each.matches("(?s)--[^=\n]*\\s.*") ? " " + each : each)
                  .toArray(String[]::new));
    } catch (Error thrown) {
      return unexpected(thrown);
    }
  }

  /**
   * The parser of the command line. It has only the command with this name or, if there is no such
   * command, all the commands.
   */
  public CommandLine commandLine(String name) {
    CommandLine line = new CommandLine(this);
    COMMANDS.forEach(
        (each, command) -> {
          if (each.equals(name) || !COMMANDS.containsKey(name)) {
            line.addSubcommand(command);
          }
        });
    return line.setCaseInsensitiveEnumValuesAllowed(true);
  }

  private int wrongUsage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr());
      return ExitStatus.USAGE;
    }
    String hint = "see `" + command.getCommandSpec().qualifiedName() + " --help`";
    if (wrong instanceof CommandLine.UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String given = unmatched.getUnmatched().get(0);
      hint =
          Suggestions.didYouMean(
              given,
              given.startsWith("-")
                  ? command.getCommandSpec().optionsMap().keySet()
                  : command.getSubcommands().keySet(),
              hint);
    }
    terminal.error(new LakeFailure(String.valueOf(wrong.getMessage()), hint));
    return ExitStatus.USAGE;
  }

  private int unexpected(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError) {
      terminal.error(
          new LakeFailure("Java ran out of memory", "give it more, as in LAKESPEC_OPTS=-Xmx8g"));
      return ExitStatus.PROBLEM;
    }
    terminal.error(
        new LakeFailure("this is a bug in Lakespec; please report it with what follows", null));
    thrown.printStackTrace(terminal.err());
    return ExitStatus.BUG;
  }
}
