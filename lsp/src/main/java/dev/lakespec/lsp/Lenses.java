package dev.lakespec.lsp;

import static java.util.Comparator.comparing;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.lsp.assist.Committed;
import dev.lakespec.lsp.assist.Migrations;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.Command;
import org.jspecify.annotations.Nullable;

/** The lenses above each entity, and the texts that they open. */
final class Lenses {
  static final String SHOW_SQL = "lakespec.showSql";
  static final String SHOW_MIGRATION = "lakespec.showMigration";

  private final Committed committed;
  private final @Nullable String environment;
  private @Nullable Planned planned;
  private @Nullable Path scratch;

  /** The plan between two checks, which every open spec asks for. */
  private record Planned(Compilation from, Compilation to, Migrations migrations) {}

  Lenses(Committed committed, @Nullable String environment) {
    this.committed = committed;
    this.environment = environment;
  }

  /** Empty if the project has errors. */
  private Optional<Deployment> deploymentOf(Compilation project) {
    return Optional.ofNullable(environment)
        .or(() -> project.environments().stream().min(comparing(name -> !name.equals("local"))))
        .flatMap(project::deployment);
  }

  /** Throws the reason if there is no plan. */
  private synchronized Optional<Migrations> migrationsOf(Compilation project) throws IOException {
    Compilation head = committed.project().orElse(null);
    if (head == null) {
      return Optional.empty();
    }
    if (planned == null || !planned.from().equals(head) || !planned.to().equals(project)) {
      Deployment now =
          deploymentOf(project).orElseThrow(() -> new LakeFailure("the project has errors", null));
      Deployment then = head.deployment(now.address().environment()).orElse(null);
      if (head.hasErrors() || (then != null && !then.hasSameTarget(now))) {
        throw new LakeFailure(
            head.hasErrors() ? "HEAD has errors" : "HEAD has another target", null);
      }
      planned = new Planned(head, project, new Migrations(now, now.reviewFrom(then)));
    }
    return Optional.of(planned.migrations());
  }

  List<CodeLens> of(Compilation project, String path) throws IOException {
    Function<EntityName, Optional<Command>> migration;
    try {
      Optional<Migrations> migrations = migrationsOf(project);
      migration =
          name ->
              migrations.map(
                  found ->
                      new Command(found.titleOf(name), SHOW_MIGRATION, List.of(name.toString())));
    } catch (LakeFailure noPlan) {
      migration =
          name ->
              Optional.of(
                  new Command(
                      "No plan: " + noPlan.getMessage(), SHOW_MIGRATION, List.of(name.toString())));
    }
    List<CodeLens> lenses = new ArrayList<>();
    for (Entity entity : project.model().entities().values()) {
      Span place = entity.span().trail().get(0);
      if (entity.kind() != EntityKind.FILES && place.file().path().equals(path)) {
        // One USE may give several entities.
        String prefix = place.equals(entity.span()) ? "" : entity.name() + ": ";
        Stream.concat(
                migration.apply(entity.name()).stream(),
                Stream.of(
                    new Command("Generated SQL", SHOW_SQL, List.of(entity.name().toString()))))
            .forEach(
                command ->
                    lenses.add(
                        new CodeLens(
                            Places.rangeOf(new Span(place.file(), place.start(), place.start())),
                            new Command(
                                prefix + command.getTitle(),
                                command.getCommand(),
                                command.getArguments()),
                            null)));
      }
    }
    return lenses;
  }

  /**
   * Writes the text of a lens to a file outside the project, which is deleted when the server ends.
   */
  synchronized Path open(String command, Names names, String table) throws IOException {
    Entity entity =
        names
            .modelOf(table)
            .orElseThrow(() -> new LakeFailure("there is no entity `" + table + "`", null));
    String text =
        command.equals(SHOW_MIGRATION)
            ? migrationsOf(names.project())
                .orElseThrow(() -> new LakeFailure("the project is in no git repository", null))
                .scriptOf(entity.name())
            : String.join(
                "\n",
                Deployment.filesOf(
                        entity,
                        deploymentOf(names.project())
                            .orElseThrow(
                                () -> new LakeFailure("the project has errors", "fix them first"))
                            .files())
                    .entrySet()
                    .stream()
                    .filter(file -> file.getKey().endsWith(".sql"))
                    .map(file -> Quote.comment(file.getKey()) + "\n" + file.getValue())
                    .toList());
    if (scratch == null) {
      scratch = Files.createTempDirectory("lakespec");
      scratch.toFile().deleteOnExit();
    }
    Path file =
        scratch.resolve(entity.name() + (command.equals(SHOW_MIGRATION) ? ".plan.sql" : ".sql"));
    file.toFile().deleteOnExit();
    return Files.writeString(file, text);
  }
}
