package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.project.ParsedFiles;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.semantics.environment.Overrides;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.plan.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
  private static final String LAYER = "LAYER r; ENTITY r.a (id INT);";

  @Test
  void unsavedTextTakesThePlaceOfAFileUntilItIsReverted(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("a.lake"), LAYER);
    Files.writeString(folder.resolve("b.lake"), "ENTITY r.b AS SELECT id FROM r.a;");
    Workspace workspace = Workspace.of(folder);
    assertThat(workspace.compile().problems()).isEmpty();

    assertThat(workspace.put("a.lake", LAYER.replace("id", "other")).compile().problems())
        .extracting(Compilation.Problem::file)
        .containsExactly("b.lake");
    workspace.revert("a.lake");
    assertThat(workspace.compile().files()).isEqualTo(Compilation.of(folder).files());
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.lake", "b.lake");
  }

  @Test
  void aFileThatDidNotChangeIsNotParsedAgainAndKeepsItsErrors() throws IOException {
    Workspace workspace = Workspace.inMemory().put("a.lake", LAYER + "ENTITY (;");
    Compilation first = workspace.compile();
    Compilation second = workspace.put("b.lake", "ENTITY r.b (n INT);").compile();
    assertThat(second.problems()).hasSize(1).isEqualTo(first.problems());
    assertThat(second.diagnostics().get(0).span().file())
        .isSameAs(first.diagnostics().get(0).span().file());
  }

  @Test
  void cancellingStopsOnlyTheCompileThatIsRunning() throws IOException {
    Workspace workspace = Workspace.inMemory().put("a.lake", LAYER);
    workspace.cancel();
    assertThat(workspace.compile().hasErrors()).isFalse();
    AtomicInteger checks = new AtomicInteger();
    Workers workers = new Workers(Runnable::run, () -> checks.incrementAndGet() > 1);
    assertThatThrownBy(
            () ->
                Project.check(
                    workspace.specs(),
                    UnaryOperator.identity(),
                    new Project.Context(new ParsedFiles(), Memo.empty(), workers, Overrides.NONE)))
        .isInstanceOf(CancellationException.class);
    // The choice of environments is made in the middle of a compile.
    assertThatThrownBy(
            () ->
                workspace.compile(
                    names -> {
                      workspace.cancel();
                      return names;
                    }))
        .isInstanceOf(CancellationException.class);
    assertThat(workspace.compile().files()).containsKey("local/ddl/r/a.sql");
  }

  @Test
  void itPlansFromAnEarlierCompilation() throws IOException {
    Workspace workspace = Workspace.inMemory().put("a.lake", LAYER);
    Compilation before = workspace.compile();
    Review review =
        workspace
            .put("a.lake", LAYER.replace("INT", "INT, n INT"))
            .compile()
            .planFrom(before, "local");
    assertThat(review.plan().steps())
        .flatExtracting(Step::sql)
        .containsExactly("ALTER TABLE r.a ADD COLUMNS (n INT)");
  }
}
