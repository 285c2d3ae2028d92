package dev.lakespec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run loads, in which order, and what it leaves out, on an engine in memory. */
class SchedulingTest {
  private static final String SPEC =
      """
  ENTITY r.in (id INT);
  ENTITY r.z AS SELECT id FROM STREAM r.in;
  ENTITY r.b AS SELECT id FROM r.z;
  ENTITY r.a AS SELECT id FROM r.b;
  ENTITY r.other AS SELECT id FROM r.in;
  """;
  private static final String ASSERTION =
      "ASSERTION few CHECK ((SELECT count(*) FROM r.z) < 3) ON VIOLATION FAIL UPDATE;";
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

  private static List<String> statuses(Results results) {
    return results.entities().stream()
        .map(each -> each.entity() + " " + each.status().id())
        .toList();
  }

  @Test
  void anEntityIsLoadedAfterWhatItReads() throws Exception {
    try (Lake lake = open(SPEC, SPEC)) {
      lake.load(lake.select("+r.a"));
      assertThat(engine.loads()).containsExactly("r.z", "r.b", "r.a");
      assertThat(Lists.last(engine.log)).contains("INSERT INTO lakespec.runs", "'r.b'");
    }
  }

  @Test
  void aFailureSkipsOnlyWhatReadsTheFailedEntity() throws Exception {
    engine.failing.add("load r.b");
    try (Lake lake = open(SPEC, SPEC)) {
      assertThat(statuses(lake.load(lake.select())))
          .containsExactlyInAnyOrder("r.z ok", "r.other ok", "r.b failed", "r.a skipped");
      assertThatThrownBy(lake::run).hasMessage("r.b: it broke");
    }
  }

  @Test
  void aFailedAssertionStopsWhatReadsItsEntities() throws Exception {
    engine.answers.put("count(*) FROM r.z", false);
    try (Lake lake = open(SPEC, SPEC + ASSERTION)) {
      Results results = lake.load(lake.select());
      assertThat(statuses(results))
          .containsExactlyInAnyOrder("r.z ok", "r.other ok", "r.b skipped", "r.a skipped");
      assertThat(results.assertions())
          .extracting(Verdict::state)
          .containsExactly(Verdict.State.VIOLATED);
      assertThat(lake.audit(lake.select("r.other")).assertions()).isEmpty();
      assertThat(lake.audit(lake.select("r.z")).problems())
          .extracting(Results.Problem::fatal)
          .containsExactly(true);
    }
  }

  @Test
  void anEngineWithoutStreamsLeavesThemToTheRunner() throws Exception {
    engine.hasSession = false;
    try (Lake lake = open(SPEC, SPEC)) {
      assertThat(statuses(lake.load(lake.select("r.z", "r.other"))))
          .containsExactlyInAnyOrder("r.z skipped", "r.other ok");
    }
  }

  @Test
  void aRequestIsCheckedBeforeTheEngineStarts() throws Exception {
    try (Lake lake = open(SPEC, SPEC)) {
      assertThatThrownBy(() -> lake.select("r.othr"))
          .hasMessageContaining("did you mean `r.other`");
      assertThatThrownBy(() -> lake.refresh(lake.select("r.z+")))
          .hasMessageContaining("--allow data-loss:r.z");
    }
    assertThat(engine.log).isEmpty();
  }

  @Test
  void aFullRefreshStartsItsStreamsAgain() throws Exception {
    try (Lake lake = open(SPEC, SPEC)) {
      lake.refresh(lake.select("r.z+"), "data-loss");
      assertThat(engine.loads()).containsExactly("r.z from the start", "r.b", "r.a");
    }
  }

  @Test
  void nothingIsLoadedIntoALakeThatIsBehindTheSpec() throws Exception {
    try (Lake lake = open(SPEC, SPEC + "ENTITY r.new (id INT);")) {
      assertThatThrownBy(lake::run).hasMessageContaining("1 step behind the spec");
      assertThat(engine.loads()).isEmpty();
    }
  }

  @Test
  void anEntityThatTheSpecLacksIsAFailure() throws Exception {
    Set<EntityName> misspelt = Set.of(EntityName.parse("r.nope"));
    try (Lake lake = open(SPEC, SPEC)) {
      assertThatThrownBy(() -> lake.load(misspelt)).hasMessageContaining("no entity `r.nope`");
      assertThatThrownBy(() -> lake.refresh(misspelt)).hasMessageContaining("no entity `r.nope`");
      assertThatThrownBy(() -> lake.audit(misspelt)).hasMessageContaining("no entity `r.nope`");
    }
  }

  @Test
  void entitiesThatDoNotReadEachOtherLoadAtOnce() throws Exception {
    CountDownLatch both = new CountDownLatch(2);
    engine.atOnce = 2;
    engine.before =
        work -> {
          if (work.matches("load r.(z|other)")) {
            both.countDown();
            assertThat(Uninterruptibles.awaitUninterruptibly(both, 30, TimeUnit.SECONDS)).isTrue();
          }
        };
    try (Lake lake = open(SPEC, SPEC)) {
      assertThat(statuses(lake.load(lake.select())))
          .containsExactly("r.other ok", "r.z ok", "r.b ok", "r.a ok");
      assertThat(engine.loads()).containsSubsequence("r.z", "r.b", "r.a");
    }
  }

  @Test
  void theResultsOfRandomLakesDoNotDependOnHowManyEntitiesLoadAtOnce() throws Exception {
    Random random = new Random(1);
    for (int round = 0; round < 10; round++) {
      StringBuilder spec = new StringBuilder("ENTITY r.e0 (id INT);");
      for (int at = 1; at < 12; at++) {
        spec.append(
            "ENTITY r.e%d AS SELECT id FROM r.e%d UNION ALL SELECT id FROM r.e%d;"
                .formatted(at, random.nextInt(at), random.nextInt(at)));
      }
      for (int at = 0; at < 3; at++) {
        spec.append(
            "ASSERTION a%d CHECK ((SELECT count(*) FROM r.e%d) < (SELECT count(*) + %1$d FROM r.e%d)) ON VIOLATION FAIL UPDATE;"
                .formatted(at, random.nextInt(12), random.nextInt(12)));
        engine.answers.put("count(*) + " + at, random.nextBoolean());
      }
      engine.failing.clear();
      engine.failing.add("load r.e" + (2 + random.nextInt(8)));
      engine.before = work -> LockSupport.parkNanos(Math.floorMod(work.hashCode(), 7) * 500_000L);
      try (Lake lake = open(spec.toString(), spec.toString())) {
        List<List<Object>> told = new ArrayList<>();
        for (int atOnce : List.of(1, 4)) {
          engine.atOnce = atOnce;
          Results results = lake.load(lake.select());
          told.add(
              List.of(
                  statuses(results),
                  results.entities().stream().map(Outcome::notes).toList(),
                  results.assertions().stream().map(each -> each.name() + each.state()).toList()));
        }
        assertThat(told.get(1)).as(spec.toString()).isEqualTo(told.get(0));
      }
    }
  }

  @Test
  void aSinkLoadsAlone() throws Exception {
    String spec =
        SPEC
            + "EXTERNAL elsewhere.out (id INT); SINK out TO elsewhere.out AS SELECT id FROM STREAM r.z;";
    AtomicReference<List<String>> before = new AtomicReference<>();
    engine.atOnce = 4;
    engine.before =
        work -> {
          if (work.equals("load r.other")) {
            LockSupport.parkNanos(200_000_000);
          }
          if (work.equals("load sink.out")) {
            before.set(engine.loads());
          }
        };
    try (Lake lake = open(spec, spec)) {
      lake.load(lake.select());
      assertThat(before.get()).contains("r.z", "r.other").doesNotContain("r.a");
    }
  }

  @Test
  void aFaultInOneLaneIsThrownOnceTheOthersHaveEnded() throws Exception {
    engine.atOnce = 2;
    CountDownLatch begun = new CountDownLatch(1);
    engine.before =
        work -> {
          if (work.equals("load r.z")) {
            Uninterruptibles.awaitUninterruptibly(begun);
            throw new OutOfMemoryError("none left");
          }
          begun.countDown();
          LockSupport.parkNanos(100_000_000);
        };
    try (Lake lake = open(SPEC, SPEC)) {
      assertThatThrownBy(lake::run).isInstanceOf(OutOfMemoryError.class);
      assertThat(engine.loads()).containsExactly("r.other");
    }
  }

  @Test
  void aFullRefreshLoadsOneEntityAtATime() throws Exception {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    engine.atOnce = 4;
    engine.before = work -> threads.add(Thread.currentThread());
    try (Lake lake = open(SPEC, SPEC)) {
      lake.refresh(lake.select(), "data-loss");
    }
    assertThat(threads).containsExactly(Thread.currentThread());
  }
}
