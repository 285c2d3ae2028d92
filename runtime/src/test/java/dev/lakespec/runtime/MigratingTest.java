package dev.lakespec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.Review;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.engine.Progress;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans and scripts through the public API, on an engine in memory. */
class MigratingTest {
  private static final String BEFORE = "ENTITY r.a (id INT); ENTITY r.old (id INT);";
  private static final String AFTER = "ENTITY r.a (id INT, n INT);";
  @TempDir Path folder;
  private final MemoryEngine engine = new MemoryEngine();

  private static Deployment compiled(String spec) throws IOException {
    return Workspace.inMemory()
        .put("a.lake", "LAYER r;" + spec)
        .compile()
        .deployment("local")
        .orElseThrow();
  }

  /** A lake that is as {@code applied} says, opened with {@code spec}. */
  private Lake open(String applied, String spec) throws IOException {
    engine.objects = compiled(applied).catalog();
    return Lake.of(
        folder,
        compiled(spec),
        new Opening((project, address) -> engine, "a test", Progress.SILENT));
  }

  @Test
  void aPlanIsTypedAndChangesNothing() throws Exception {
    try (Lake lake = open(BEFORE, AFTER)) {
      Plan plan = lake.plan().plan();
      assertThat(plan.steps())
          .extracting(step -> step.action() + " " + step.object())
          .containsExactlyInAnyOrder("ALTER r.a", "DROP r.old");
      assertThat(plan.needs())
          .containsExactly(new Consent.Need(Consent.DATA_LOSS, ObjectName.parse("r.old")));
      assertThat(engine.log).isEmpty();
    }
  }

  @Test
  void noStepRunsUntilAllHaveConsent() throws Exception {
    try (Lake lake = open(BEFORE, AFTER)) {
      assertThatThrownBy(() -> lake.migrate("data-loss:r.a"))
          .hasMessageContaining("--allow data-loss:r.old");
      assertThat(engine.log).isEmpty();
      Plan plan = lake.migrate("rewrite,data-loss:r.o*");
      assertThat(engine.log)
          .hasSize(2)
          .isEqualTo(plan.steps().stream().flatMap(step -> step.sql().stream()).toList());
    }
  }

  @Test
  void aRowThatAProbeFindsStopsEveryStep() throws Exception {
    engine.answers.put("SELECT", -1);
    try (Lake lake = open(BEFORE, "ENTITY r.a (id INT, CONSTRAINT c CHECK (id > 0));")) {
      assertThatThrownBy(() -> lake.migrate("data-loss"))
          .isInstanceOfSatisfying(
              Lake.Failure.class,
              failure -> assertThat(failure.problem().rows().values()).hasSize(1))
          .hasMessageContaining("nothing was changed");
      assertThat(engine.log).hasSize(1);
    }
  }

  @Test
  void aFailedStepSaysHowFarThePlanGot() throws Exception {
    engine.failing.add("CREATE TABLE r.c");
    try (Lake lake = open(AFTER, AFTER + "ENTITY r.b (id INT); ENTITY r.c (id INT);")) {
      assertThatThrownBy(lake::migrate)
          .hasMessage("after 1 of 2 steps, could not create r.c: it broke");
    }
  }

  @Test
  void aScriptRunsOnlyOnTheLakeThatItWasWrittenFor() throws Exception {
    Review review = compiled(AFTER).reviewFrom(compiled(BEFORE));
    String script = PlanScript.write(review.plan(), review.ruleChanges(), Marks.UNNAMED);
    try (Lake lake = open(BEFORE.replace("r.old (id INT", "r.old (id BIGINT"), AFTER)) {
      assertThatThrownBy(() -> lake.applyScript(script, "data-loss"))
          .hasMessageContaining("it differs in r.old");
    }
    try (Lake lake = open(BEFORE, AFTER)) {
      assertThatThrownBy(() -> lake.applyScript(script)).hasMessageContaining("needs your consent");
      assertThat(engine.log).containsExactly("close");
      lake.applyScript(script, "data-loss");
      assertThat(engine.log).anyMatch(sql -> sql.endsWith("DROP TABLE r.old"));
    }
  }

  @Test
  void anEngineThatCannotRewriteSaysSoBeforeItMakesAWorkingTable() throws Exception {
    try (Lake lake = open(AFTER, AFTER.replace(");", ") PARTITIONED BY (n);"))) {
      assertThatThrownBy(() -> lake.migrate("rewrite"))
          .hasMessageContaining("cannot rewrite r.a in one commit");
      assertThat(engine.log).isEmpty();
    }
  }
}
