package dev.lakespec.cli;

import static java.util.stream.Collectors.joining;

import dev.lakespec.cli.terminal.PrintedNotices;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.ResultPrinter;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.preview.Preview;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.runtime.SqlSession;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec show}. */
@Command(
    name = "show",
    description =
        "Print the rows that an entity's query would give now, and their fates. It writes nothing.",
    footer = {"  lakespec show silver.orders", "  lakespec show gold.sales --cte latest --watch"})
final class ShowCommand extends ProjectCommand {
  @Parameters(paramLabel = "ENTITY", description = "As layer.name.")
  String name = "";

  @Option(names = "--limit", paramLabel = "N", description = "The most rows. Default: 20.")
  int limit = 20;

  @Option(
      names = "--cte",
      paramLabel = "NAME",
      description = "Print the rows of this CTE of the query.")
  @Nullable String cte;

  @Option(names = "--sensitive", description = "Print sensitive and masked values too.")
  boolean sensitive;

  @Option(
      names = "--watch",
      description =
          "Stay, and print the rows again after each change to a spec or to a local file that is read.")
  boolean watch;

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "Default: table. json prints one object a row.")
  ResultPrinter.Format format = ResultPrinter.Format.TABLE;

  private @Nullable SqlSession session;
  private @Nullable LakeAddress opened;
  private List<Path> watched = List.of();

  @Override
  int execute() throws IOException {
    if (limit < 1 || limit == Integer.MAX_VALUE) {
      throw wrongUsage("--limit must be at least 1, and less than " + Integer.MAX_VALUE);
    }
    Workspace workspace = workspace();
    try {
      if (watch) {
        new Watcher(workspace, () -> watched).repeat(terminal(), () -> show(workspace));
      } else {
        show(workspace);
      }
      return ExitStatus.DONE;
    } finally {
      Optional.ofNullable(session).ifPresent(SqlSession::close);
    }
  }

  private void show(Workspace workspace) throws IOException {
    Compilation project = workspace.compile(this::chosenAmong);
    requireKnownEnvironment(project.result());
    Deployment deployment = deploymentOf(requireValid(project));
    EntityName entity = entityIn(deployment.model());
    try (ProgressLine progress = new ProgressLine(terminal(), false)) {
      Supplier<SqlSession> lake = () -> sessionFor(deployment.address(), progress);
      Preview preview =
          deployment.preview(entity, cte, limit + 1, probe -> lake.get().isLoaded(probe));
      watched =
          preview.query().files().stream()
              .flatMap(files -> Watcher.localPath(files.path(), folder).stream())
              .toList();
      Notices notices = new PrintedNotices(terminal(), progress::close);
      Rows rows = rowsOf(preview, lake.get(), notices);
      ResultPrinter printer = new ResultPrinter(format, terminal(), progress::close);
      printer.columns(rows.columns());
      Rows shown = sensitive ? rows : preview.hidden(rows);
      shown.values().stream().limit(limit).forEach(printer::row);
      printer.finish();
      if (rows.values().size() > limit) {
        notices.note("there are more rows than these " + limit + "; raise --limit to see them");
      }
      if (!shown.equals(rows)) {
        notices.note("sensitive values are hidden; --sensitive prints them");
      }
      if (!preview.computed().isEmpty()) {
        notices.note(
            "computed for this result, as the lake lacks them or has other columns: "
                + preview.computed().stream().map(EntityName::toString).collect(joining(", ")));
      }
    }
  }

  private Rows rowsOf(Preview preview, SqlSession lake, Notices notices) {
    try {
      return lake.query(preview.query(), notices);
    } catch (LakeFailure failure) {
      throw (preview.readsPersonal() && !sensitive
              ? failure.hiding(failure.rows().columns().stream().map(Name::key).toList())
              : failure)
          .in(name);
    }
  }

  private EntityName entityIn(Model model) {
    return model.entities().keySet().stream()
        .filter(each -> each.toString().equals(Name.key(name)))
        .findFirst()
        .orElseThrow(
            () -> {
              List<String> known =
                  model.entities().keySet().stream().map(EntityName::toString).toList();
              String hint =
                  Suggestions.didYouMean(
                      known.stream()
                          .filter(each -> each.endsWith("." + Name.key(name)))
                          .findFirst()
                          .orElse(name),
                      known,
                      "name one as `layer.name`");
              return session == null
                  ? wrongUsage("there is no entity `" + name + "`; " + hint)
                  : new LakeFailure("there is no entity `" + name + "`", hint);
            });
  }

  /** Spark starts only once the request is known to be valid. */
  private SqlSession sessionFor(LakeAddress address, Progress progress) {
    if (session == null) {
      session = new SqlSession(folder, address, opening(progress));
      opened = address;
    } else if (!address.equals(opened)) {
      throw new LakeFailure(
          "the environment has changed since its lake was opened", "start the command again");
    }
    return session;
  }
}
