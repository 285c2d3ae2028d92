package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a pipeline would refuse. */
final class PipelineCheck {
  private static final int MOST_DATASETS = 1000;
  private final Model model;
  private final Environment environment;
  private final List<Diagnostic> found = new ArrayList<>();

  private PipelineCheck(Model model, Environment environment) {
    this.model = model;
    this.environment = environment;
  }

  static List<Diagnostic> run(Model model, Environment environment) {
    PipelineCheck check = new PipelineCheck(model, environment);
    for (Entity entity : model.entities().values()) {
      check.checkFileOptions(entity);
      if (environment.isInPipeline(entity)) {
        check.checkDataset(entity);
      }
    }
    check.found.addAll(PrivateNames.check(model, environment));
    check.checkSize().ifPresent(check.found::add);
    check.checkWorkers();
    return check.found;
  }

  /**
   * Refuses the option that skips footer rows. {@code read_files} lacks it, and would load the
   * footer as rows.
   */
  private void checkFileOptions(Entity entity) {
    for (Setting option : entity.storage().options()) {
      if (option.key().value().equalsIgnoreCase(FileOptions.SKIP_FOOTER_ROWS)
          && !Template.fill(option.value().value(), environment.variables()).matches("0+")) {
        refuse(
            option.key().span(),
            "files are read by `read_files`, which cannot skip a footer",
            "remove the option and leave the footer out with WHERE, or use the target `databricks`");
      }
    }
  }

  private void checkWorkers() {
    Span workers = environment.job().keys().get("workers");
    if (workers != null
        && model.entities().values().stream()
            .allMatch(entity -> entity.storage().copyFrom() == null)) {
      found.add(
          Code.IGNORED.at(
              workers,
              "the environment `"
                  + environment.name()
                  + "` ignores `workers`, since its job has no cluster",
              "remove it; on `dlt`, only COPY FROM runs on a cluster"));
    }
  }

  /**
   * A pipeline turns on the change feed of its tables, which reserves the names of the feed's
   * columns.
   */
  private void checkReservedNames(Entity entity) {
    entity.tables().stream()
        .filter(table -> !table.equals(Companion.EVENTS.of(entity.name())))
        .flatMap(table -> entity.columnsOf(table).stream())
        .filter(column -> Column.find(DeltaColumns.CHANGE_FEED, column.name()).isPresent())
        .findFirst()
        .ifPresent(
            column ->
                refuse(
                    requireNonNull(entity.query()).span(),
                    "a table cannot store a column named `"
                        + column.name()
                        + "`, since a pipeline gives each table a change feed",
                    "rename it in the query, as in `"
                        + column.name()
                        + " AS "
                        + column.name().substring(1)
                        + "`"));
  }

  private void checkDataset(Entity entity) {
    checkReservedNames(entity);
    if (entity.loading().mode().takesSnapshots()) {
      found.addAll(SnapshotFlow.check(entity, model, environment));
    }
    entity.access().grants().stream()
        .flatMap(grant -> grant.privileges().stream())
        .filter(
            privilege ->
                entity.kind() == EntityKind.RECOMPUTED && privilege.text().equals("MODIFY"))
        .forEach(
            privilege ->
                refuse(
                    privilege.span(),
                    "this is a materialized view, which nobody can modify",
                    "remove MODIFY; REFRESH lets a user update the view"));
    for (Entity.Field field : entity.fields()) {
      Generation generation = field.column().generation();
      String hint = "compute `" + field.column().name() + "` in the query";
      if (entity.kind() == EntityKind.RECOMPUTED
          && generation != null
          && !(generation instanceof Generation.Computed)) {
        refuse(
            field.span(),
            "this is a materialized view, which takes no identity or default column",
            hint);
      } else if (entity.loading().mode() instanceof Merge
          && generation instanceof Generation.Identity) {
        refuse(
            field.span(), "this is the target of AUTO CDC, which takes no identity column", hint);
      }
    }
    for (TableRead read : entity.reads()) {
      if (model
          .entityBehind(read)
          .filter(
              source ->
                  source.isTopic()
                      && "avro".equals(source.storage().format())
                      && entity.queries().stream()
                          .anyMatch(query -> query.rescued().contains(source.name())))
          .isPresent()) {
        refuse(
            read.span(),
            "Avro values are read by `from_avro`, which cannot rescue one",
            "leave `_rescued_data` out, or use the target `databricks`");
      }
      if ((read.stream() || read.needsChangeFeed())
          && model
              .entityBehind(read)
              .filter(source -> source.kind() == EntityKind.RECOMPUTED)
              .isPresent()) {
        refuse(
            read.span(),
            "`"
                + read.relation()
                + "` is a materialized view, which "
                + (read.stream() ? "cannot be streamed" : "has no change feed"),
            read.stream()
                ? "remove STREAM, or stream from what it reads"
                : "read the changes of what it reads");
      }
    }
    entity.queries().forEach(this::checkPivot);
  }

  private void checkPivot(Query query) {
    if (query.text().toLowerCase(Locale.ROOT).contains("pivot")) {
      Tokens sql = SqlScanner.tokens(query.text());
      if (IntStream.range(0, sql.size())
          .anyMatch(at -> sql.is(at, "pivot") && sql.is(sql.next(at), "("))) {
        refuse(
            query.span(),
            "a query cannot use PIVOT",
            "aggregate with FILTER (WHERE ...) for each column");
      }
    }
  }

  /** Reports the first entity that takes the pipeline over Databricks' limit on datasets. */
  private Optional<Diagnostic> checkSize() {
    int datasets = 0;
    for (Entity entity : model.entities().values()) {
      if (environment.isInPipeline(entity)) {

        datasets +=
            1
                + entity.loading().companions().size()
                + (entity.exceedsDltExpectations() ? 1 : 0)
                + (entity.loading().mode().dependsOnRowOrder() ? 1 : 0);
        if (datasets > MOST_DATASETS) {
          return Optional.of(
              Code.TARGET.at(
                  entity.span(),
                  "with this entity, the pipeline of `"
                      + environment.name()
                      + "` has more than "
                      + Display.count(MOST_DATASETS, "dataset"),
                  "split the project, or use the target `databricks`; quarantine, CONFORM and merges take datasets of their own"));
        }
      }
    }
    return Optional.empty();
  }

  private void refuse(Span span, String why, String hint) {
    found.add(Code.TARGET.at(span, "in the environment `" + environment.name() + "` " + why, hint));
  }
}
