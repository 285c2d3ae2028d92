package dev.lakespec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.tests.SharedSpark;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The public API on Spark. */
class LakeIT {
  @Test
  void aProgramAppliesAndRuns(@TempDir Path folder) throws Exception {
    TestProject project =
        SharedSpark.project(folder).spec("LAYER r; ENTITY r.t AS SELECT id FROM range(3)");
    try (Lake lake = Lake.open(project.folder, "local", SharedSpark::engine)) {
      assertThatThrownBy(lake::run)
          .isInstanceOf(Lake.Failure.class)
          .hasMessageContaining("behind the spec");
      assertThat(lake.apply()).isEqualTo(2);
      assertThat(lake.run()).isEqualTo(Map.of("r.t", 3L));
      project.run("apply").failed(1, "in use");
    }
    assertThat(project.rows("SELECT sum(id) FROM r.t")).containsExactly("3");

    project
        .spec("LAYER r; ENTITY r.t AS SELECT id FROM range(3); ENTITY r.kept (a INT, b INT)")
        .run("apply")
        .ok();
    project.spec("LAYER r; ENTITY r.t AS SELECT id FROM range(3); ENTITY r.kept (a INT)");
    try (Lake lake = Lake.open(project.folder, "local", SharedSpark::engine)) {
      assertThatThrownBy(lake::apply)
          .isInstanceOf(Lake.Failure.class)
          .hasMessageContaining("--allow rewrite:r.kept,data-loss:r.kept");
      assertThat(lake.apply("rewrite:r.kept,data-loss:r.kept")).isPositive();
    }
  }
}
