package dev.lakespec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The offline commands that work with git, or whose output another program checks. */
class OtherProgramsIT {
  private static final String SPEC = "LAYER r; ENTITY r.a (x INT); ENTITY r.b AS SELECT x FROM a;";

  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = TestProject.offline(folder).spec(SPEC);
  }

  @Test
  void planFromReadsAGitRevision() throws Exception {
    git("init", "-q", "..");
    git("commit", "-q", "--allow-empty", "-m", "nothing");
    git("add", ".");
    git("commit", "-q", "-m", "spec");
    project.run("plan", "--from", "HEAD", "--exit-code").ok();
    assertThat(project.run("plan", "--from", "HEAD~1").ok().out()).contains("Plan: 3 to create.");

    project.spec(SPEC.replace("x INT", "x INT, y DATE"));
    JsonNode step =
        project
            .run("plan", "--from", "HEAD", "--format", "json", "--exit-code")
            .failed(3, "")
            .json()
            .at("/steps/0");
    assertThat(Stream.of("/object", "/action", "/sql/0").map(key -> step.at(key).asText()))
        .containsExactly("r.a", "alter", "ALTER TABLE r.a ADD COLUMNS (y DATE)");
    project
        .run("plan", "--from", "no-such-branch")
        .failed(1, "neither a folder nor a git revision");
  }

  private void git(String... arguments) throws Exception {
    Tools.git(project.folder, arguments);
  }

  @Test
  void theWorkflowOfInitPassesActionlint(@TempDir Path scratch) throws Exception {
    TestProject fresh = TestProject.offline(scratch.resolve("new"));
    fresh.run("init").ok();
    Tools.run(
            new ProcessBuilder(
                Tools.onPath("actionlint").toString(),
                fresh.folder.resolve(".github/workflows/lakespec.yml").toString()),
            scratch)
        .ok();
  }
}
