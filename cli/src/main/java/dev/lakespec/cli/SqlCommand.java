package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.cli.terminal.PrintedNotices;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.ResultPrinter;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Scripts;
import dev.lakespec.runtime.SqlSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec sql}. */
@Command(
    name = "sql",
    description = "Run SQL on the lake. It may call the project's macros, and read its file sets.",
    footer = {
      "  lakespec sql 'SELECT * FROM silver.orders_error'",
      "  lakespec sql --format csv < report.sql"
    })
final class SqlCommand extends ProjectCommand {
  @Parameters(
      paramLabel = "STATEMENT",
      description = "One statement each. With none, standard input is read and split at `;`.")
  List<String> statements = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "Default: table. json prints one object a row.")
  ResultPrinter.Format format = ResultPrinter.Format.TABLE;

  @Override
  int execute() throws IOException {
    Compilation project = checkOne();
    LakeAddress address = addressOf(project);
    List<String> all =
        statements.isEmpty()
            ? Scripts.split(new String(terminal().in().readAllBytes(), UTF_8))
            : statements;
    if (all.isEmpty()) {
      throw wrongUsage("give a statement as an argument, or on standard input");
    }
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        SqlSession session = new SqlSession(folder, address, opening(progress))) {
      for (int at = 0; at < all.size(); at++) {
        progress.starting("running SQL", 0, 0);
        ResultPrinter printer = new ResultPrinter(format, terminal(), progress::close);
        try {
          session.stream(
              project.bind(address.environment(), all.get(at)),
              printer,
              new PrintedNotices(terminal(), progress::close));
        } catch (LakeFailure failure) {
          throw failure.in(all.size() == 1 ? "the statement failed" : "statement " + (at + 1));
        }
        printer.finish();
      }
    }
    return ExitStatus.DONE;
  }
}
