package dev.lakespec.tests;

import static dev.lakespec.tests.LifeModel.COPY;
import static dev.lakespec.tests.LifeModel.ENTITIES;
import static dev.lakespec.tests.LifeModel.EVENTS;
import static dev.lakespec.tests.LifeModel.HISTORY;
import static dev.lakespec.tests.LifeModel.TOTALS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import dev.lakespec.tests.LifeModel.Event;
import dev.lakespec.tests.LifeModel.Spec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays a random life of one lake. After each step, the command either refused and changed nothing,
 * or the rows equal those of {@link LifeModel}.
 */
@Slow("starts another Spark process")
class LifeIT {
  private static final String ALLOW = "--allow=rewrite,relocate,data-loss";

  private LifeModel model = new LifeModel();

  /** The lake as it was before each run, by the run's id. */
  private final Map<String, LifeModel> pasts = new LinkedHashMap<>();

  /** The runs that an erasure has followed. */
  private final Set<String> erased = new HashSet<>();

  private Random random;
  private Path scratch;
  private TestProject project;
  private int sequence;
  private int moves;

  @Test
  void theRowsAlwaysEqualAPlainModels(@TempDir Path folder) throws Exception {
    Processes.runAlone(
        LifeIT.class,
        folder,
        System.getProperty("life.seed", "1"),
        System.getProperty("life.steps", "13"));
  }

  public static void main(String[] arguments) {
    OwnSpark.playAndExit(
        () ->
            new LifeIT()
                .live(
                    Path.of(arguments[0]),
                    Long.parseLong(arguments[1]),
                    Integer.parseInt(arguments[2])));
  }

  private void live(Path folder, long seed, int steps) throws Exception {
    random = new Random(seed);
    scratch = folder;
    project = OwnSpark.project(folder.resolve("home0")).spec(model.spec.text());
    project.run("apply").ok();
    deliver();
    run();
    // Every kind of step comes once in each round, so that a short life has them all.
    Deque<String> round = new ArrayDeque<>();
    for (int step = 1; step <= steps; step++) {
      if (round.isEmpty()) {
        List<String> kinds =
            new ArrayList<>(
                List.of(
                    "edit",
                    "edit",
                    "edit",
                    "run",
                    "run one",
                    "restore",
                    "replay",
                    "clone",
                    "interrupt",
                    "interrupt",
                    "maintain",
                    "erase",
                    "move"));
        Collections.shuffle(kinds, random);
        round.addAll(kinds);
      }
      deliver();
      System.err.println("seed " + seed + ", step " + step + ": " + round.peek());
      switch (round.pop()) {
        case "edit" -> edit();
        case "run" -> run();
        case "run one" -> runOne();
        case "interrupt" -> interrupt();
        case "maintain" -> project.run("maintain").ok();
        case "erase" -> erase();
        case "restore" -> restore();
        case "replay" -> replay();
        case "clone" -> cloneAndRun();
        default -> move();
      }
      assertRows();
    }
    run();
    assertRows();
  }

  private void assertRows() {
    assertThat(project.rows(model.query())).containsExactlyInAnyOrderElementsOf(model.rows());
  }

  /** A new file, an empty one, content for one that was empty, a cleared folder, or nothing. */
  private void deliver() throws IOException {
    int choice = model.files.isEmpty() ? random.nextInt(7) : random.nextInt(12);
    if (choice == 11) {
      model.files.clear();
      project.delete("in");
    } else if (choice < 8) {
      String name =
          model.files.entrySet().stream()
              .filter(file -> file.getValue().isEmpty())
              .map(Map.Entry::getKey)
              .findFirst()
              .orElse(++sequence + ".csv");
      List<Event> events = new ArrayList<>();
      StringBuilder text = new StringBuilder(choice == 7 ? "" : "id,email,v,w,seq\n");
      for (int row = 0; choice != 7 && row < 4; row++) {
        int id = 1 + random.nextInt(3);
        // The sequence jumps about, so that events arrive late.
        Event event =
            new Event(
                id,
                emailOf(id),
                "v" + random.nextInt(2),
                "w" + random.nextInt(2),
                random.nextInt(100) * 10_000 + ++sequence);
        events.add(event);
        text.append(
            id
                + ","
                + event.email()
                + ","
                + event.v()
                + ","
                + event.w()
                + ","
                + event.seq()
                + "\n");
      }
      model.files.put(name, events);
      project.write("in/" + name, text.toString());
    }
  }

  private static String emailOf(int person) {
    return "p" + person + "@example.com";
  }

  private void edit() throws IOException {
    Spec next =
        random.nextBoolean() ? model.spec.edited(random) : model.spec.edited(random).edited(random);
    if (next.column() > model.spec.column() + 1 || next.name() > model.spec.name() + 1) {
      return; // A hint names only the last name.
    }
    int way = random.nextInt(4);
    System.err.println("  way " + way + " to " + next);
    String script = scratch.resolve("change.sql").toString();
    TestProject.Result plan =
        project.spec(next.text()).run("plan", "--format=sql", "--out", script);
    if (plan.status() != 0) {
      assertThat(model.halfWritten).as(plan.err()).isNotEmpty();
      project.run("apply", ALLOW).failed(1, "run first");
      project.spec(model.spec.text()).run("plan", "--exit-code").ok();
      return;
    }
    if (way == 0) {
      project.run("apply", "--script", script, ALLOW).ok();
    } else {
      AtomicInteger left = new AtomicInteger(1 + random.nextInt(10));
      if (way == 1) {
        assertThat(
                project
                    .with(
                        Crash.afterStatement(OwnSpark::engine, sql -> left.decrementAndGet() == 0))
                    .run("apply", ALLOW)
                    .status())
            .isIn(0, 70);
      }
      project.run("apply", ALLOW).ok();
    }
    model.migrate(next);
    TestProject.Result after = project.run("plan", "--exit-code", "--format=json").ok();
    List<String> listed = after.json().path("refresh").valueStream().map(JsonNode::asText).toList();
    if (!listed.isEmpty()) {
      System.err.println("  refresh " + listed);
      assertThat(Files.readString(Path.of(script))).contains("needs a full refresh");
      project.run("run", listed.get(0)).failed(1, "--full-refresh");
      assertRows();
      project
          .run("run", Lists.concat(listed, List.of("--full-refresh", ALLOW)).toArray(String[]::new))
          .ok();
      for (String entity :
          ENTITIES.stream().filter(each -> listed.contains(next.nameOf(each))).toList()) {
        model.forget(entity);
        finish(entity);
      }
    }
  }

  private void finish(String entity) {
    model.load(entity);
    model.halfWritten.remove(entity);
  }

  private void run() {
    TestProject.Result result = remembered(project.run("run", "--format=json"));
    if (model.totalsWouldVanish()) {
      assertThat(result.failed(1, "allowEmpty").err().split("error:", -1))
          .as(result.err())
          .hasSize(2);
    } else {
      assertThat(result.ok().err()).doesNotContain("warning");
    }
    ENTITIES.forEach(this::finish);
  }

  /** It leaves commits that the readers have not read. */
  private void runOne() {
    remembered(project.run("run", model.spec.nameOf(EVENTS), "--format=json")).ok();
    finish(EVENTS);
  }

  /** The run is of one stream, whose first write of a batch settles which rows that batch has. */
  private void interrupt() throws IOException {
    String entity = List.of(EVENTS, EVENTS, COPY, HISTORY).get(random.nextInt(4));
    int writes = 1 + random.nextInt(2);
    System.err.println("  " + entity + " after " + writes);
    Crash.WriteListener listener =
        (name, resumed) -> {
          if (!resumed) {
            model.load(entity);
          }
        };
    TestProject.Result result =
        project
            .with(Crash.afterWrites(OwnSpark::engine, writes, listener))
            .run("run", model.spec.nameOf(entity));
    if (result.status() == 70) {
      model.halfWritten.add(entity);
    } else {
      result.ok();
      finish(entity);
    }
  }

  private void erase() throws IOException {
    int person = 1 + random.nextInt(3);
    erased.addAll(pasts.keySet());
    boolean totalsAreKept = model.totalsWouldVanish();
    TestProject.Result result = project.run("erase", "person", String.valueOf(person), ALLOW);
    List.of(EVENTS, COPY, HISTORY).forEach(this::finish);
    model.load(TOTALS);
    model.erase(person);
    if (totalsAreKept) {
      result.failed(1, "not finished", "cannot recompute s.totals", "allowEmpty");
      return;
    }
    assertThat(result.err()).doesNotContain("not finished", "must be up to date");
    for (File file : FileUtils.listFiles(project.folder.toFile(), null, true)) {
      String path = project.folder.relativize(file.toPath()).toString();
      if (FileUtils.readFileToString(file, java.nio.charset.StandardCharsets.ISO_8859_1)
          .contains(emailOf(person))) {
        String place =
            path.startsWith("in/")
                ? "the files of f.in"
                : path.replaceFirst("(/_change_data|/_delta_log|/[A-Za-z0-9]{2})?/[^/]*$", ":");
        assertThat(result.failed(1, "may still be in").out()).as(path).contains(place);
      }
    }
  }

  private TestProject.Result remembered(TestProject.Result run) {
    pasts.put(run.json().path("run_id").asText(), model.copyWithFilesOf(model));
    return run;
  }

  /** Runs a command that may be interrupted at any of its first changes, and then runs it again. */
  private TestProject.Result interrupted(int changes, String command, String... arguments)
      throws IOException {
    TestProject.Result first =
        project
            .with(Crash.afterChanges(OwnSpark::engine, 1 + random.nextInt(changes)))
            .run(command, arguments);
    return first.status() == 70 && first.err().contains(Crash.class.getName())
        ? project.run(command, arguments)
        : first;
  }

  /**
   * Goes back to before one of the last runs, or before a new one if none of those can be reached.
   */
  private void restore() throws IOException {
    String id =
        Lists.from(List.copyOf(pasts.keySet()), Math.max(0, pasts.size() - 1 - random.nextInt(3)))
            .get(0);
    if (erased.contains(id) || model.spec.hasMovedSince(pasts.get(id).spec)) {
      project
          .run("restore", "--before", id, "--without=gone", ALLOW)
          .failed(1, "nothing was changed");
      run();
      id = Lists.last(List.copyOf(pasts.keySet()));
    }
    LifeModel past = pasts.get(id);
    System.err.println("  before " + id + " of " + pasts.keySet());
    interrupted(
            12,
            "restore",
            Lists.concat(
                    List.of("--before", id, ALLOW),
                    model.filesGoneSince(past).stream()
                        .map(name -> "--without=in/" + name)
                        .toList())
                .toArray(String[]::new))
        .ok();
    model = past.copyWithFilesOf(model);
    project.spec(model.spec.text()).run("plan", "--exit-code").ok();
  }

  private void replay() throws IOException {
    model.migrate(model.spec.withModulus(2 + (model.spec.modulus() - 1) % 4));
    project.spec(model.spec.text());
    TestProject.Result result = interrupted(3, "replay");
    if (result.status() == 0) {
      model.replay();
    } else {
      result.failed(
          1,
          model.halfWritten.contains(EVENTS)
              ? "only some of its tables"
              : "lacks the values of `email`");
      assertThat(model.halfWritten.contains(EVENTS) || model.lacksQuarantinedValues()).isTrue();
    }
  }

  /** The clone, after a run, must be what the lake itself would be after one. */
  private void cloneAndRun() throws IOException {
    if (!model.halfWritten.isEmpty()) {
      project.run("clone", "-e=dev", "--from=local").failed(1, "half-written batch");
      run();
      deliver();
    }
    interrupted(10, "clone", "-e=dev", "--from=local").ok();
    LifeModel clone = model.copyWithFilesOf(model);
    TestProject.Result result = project.run("run", "-e=dev");
    assertThat(result.status()).as(result.err()).isEqualTo(clone.totalsWouldVanish() ? 1 : 0);
    ENTITIES.forEach(clone::load);
    assertThat(project.rows(clone.query().replace("FROM ", "FROM dev_")))
        .containsExactlyInAnyOrderElementsOf(clone.rows());
    project.run("clone", "-e=dev", "--drop").ok();
  }

  private void move() throws IOException {
    OwnSpark.stop();
    project =
        OwnSpark.project(Files.move(project.folder.getParent(), scratch.resolve("home" + ++moves)));
    project.run("plan", "--exit-code").ok();
    assertThat(scratch.resolve("home" + (moves - 1))).doesNotExist();
  }
}
