package dev.lakespec.tests;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However events are shuffled, repeated and batched, the merged tables equal a plain model's. */
@Slow("plays many random cases on Spark")
class RandomEventsIT {
  private static final int KEYS = 150;
  private static final int BATCHES = 3;
  private static final Comparator<String> TEXT = Comparator.nullsFirst(Comparator.naturalOrder());

  private record Event(int key, int at, boolean deletes, String a, String b) {
    String csv() {
      return line(key, at, deletes ? "D" : "U", a, b);
    }
  }

  private static String line(Object... values) {
    return Arrays.stream(values).map(value -> Objects.toString(value, "")).collect(joining(","));
  }

  /** Each key is a trial of its own. Few values and times make ties and unchanged rows common. */
  @Test
  void theTablesDependOnlyOnTheSetOfEvents(@TempDir Path folder) throws IOException {
    Random random = new Random(Long.getLong("events.seed", 1));
    List<String> values = Arrays.asList("x", "y", null);
    List<Event> events = new ArrayList<>();
    for (int key = 0; key < KEYS; key++) {
      for (int left = random.nextInt(12); left >= 0; left--) {
        Event event =
            new Event(
                key,
                random.nextInt(12),
                random.nextInt(5) == 0,
                values.get(random.nextInt(3)),
                values.get(random.nextInt(3)));
        events.addAll(Collections.nCopies(1 + random.nextInt(2), event));
      }
    }
    Collections.shuffle(events, random);

    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        LAYER f FILES; LAYER r;
        ENTITY f.in (k INT, at INT, op STRING, a STRING, b STRING) FORMAT csv LOCATION 'in';
        ENTITY r.latest (k INT, a STRING, b STRING) MERGE BY (k) SEQUENCE BY (at) DELETE WHEN (op = 'D')
          AS SELECT * FROM STREAM f.in;
        ENTITY r.history (k INT, a STRING, b STRING) MERGE BY (k) SEQUENCE BY (at) DELETE WHEN (op = 'D') HISTORY
          AS SELECT * FROM STREAM f.in;
        ENTITY r.history_of_a (k INT, a STRING, b STRING) MERGE BY (k) SEQUENCE BY (high, low) DELETE WHEN (op = 'D') HISTORY ON (a)
          AS SELECT * EXCEPT (at), at DIV 4 AS high, at % 4 AS low FROM STREAM f.in;
        ENTITY r.filled (k INT, a STRING, b STRING) MERGE BY (k) SEQUENCE BY (at) DELETE WHEN (op = 'D') IGNORE NULL UPDATES
          AS SELECT * FROM STREAM f.in;
        ENTITY r.filled_history (k INT, a STRING, b STRING) MERGE BY (k) SEQUENCE BY (at) DELETE WHEN (op = 'D') IGNORE NULL UPDATES HISTORY
          AS SELECT * FROM STREAM f.in;
        """);
    project.run("apply").ok();
    for (int batch = 0; batch < BATCHES; batch++) {
      List<Event> arrived = events.subList(0, events.size() * (batch + 1) / BATCHES);
      project.write(
          "in/" + batch + ".csv",
          arrived.stream()
              .skip((long) events.size() * batch / BATCHES)
              .map(Event::csv)
              .collect(joining("\n", "k,at,op,a,b\n", "")));
      assertThat(project.run("run").ok().err())
          .contains("warning: r.history: different events share a key and a sequence");
      assertEqualsModel(project, arrived);
    }
    project.run("run", "--full-refresh", "--allow=data-loss").ok();
    assertEqualsModel(project, events);
  }

  private static void assertEqualsModel(TestProject project, List<Event> events) {
    assertThat(project.rows("SELECT * FROM r.latest"))
        .containsExactlyInAnyOrderElementsOf(latest(events));
    assertThat(project.rows("SELECT * FROM r.history"))
        .containsExactlyInAnyOrderElementsOf(history(events, event -> line(event.a(), event.b())));
    assertThat(
            project.rows(
                "SELECT k, a, b, __START_AT.high * 4 + __START_AT.low, __END_AT.high * 4 + __END_AT.low FROM r.history_of_a"))
        .containsExactlyInAnyOrderElementsOf(history(events, event -> line(event.a())));
    assertThat(project.rows("SELECT * FROM r.filled"))
        .containsExactlyInAnyOrderElementsOf(latest(filled(events)));
    assertThat(project.rows("SELECT * FROM r.filled_history"))
        .containsExactlyInAnyOrderElementsOf(
            history(filled(events), event -> line(event.a(), event.b())));
  }

  /** The winning events, each with the values before it in place of its NULLs. */
  private static List<Event> filled(List<Event> events) {
    List<Event> filled = new ArrayList<>();
    for (NavigableMap<Integer, Event> timeline : timelines(events)) {
      String a = null;
      String b = null;
      for (Event event : timeline.values()) {
        a = event.deletes() ? null : event.a() == null ? a : event.a();
        b = event.deletes() ? null : event.b() == null ? b : event.b();
        filled.add(new Event(event.key(), event.at(), event.deletes(), a, b));
      }
    }
    return filled;
  }

  /** For each key, its winning event at each time. */
  private static Collection<NavigableMap<Integer, Event>> timelines(List<Event> events) {
    Comparator<Event> rank =
        comparing(Event::deletes).thenComparing(Event::a, TEXT).thenComparing(Event::b, TEXT);
    Map<Integer, NavigableMap<Integer, Event>> timelines = new HashMap<>();
    events.forEach(
        event ->
            timelines
                .computeIfAbsent(event.key(), key -> new TreeMap<>())
                .merge(event.at(), event, BinaryOperator.maxBy(rank)));
    return timelines.values();
  }

  private static List<String> latest(List<Event> events) {
    return timelines(events).stream()
        .map(timeline -> timeline.lastEntry().getValue())
        .filter(last -> !last.deletes())
        .map(last -> line(last.key(), last.a(), last.b()))
        .toList();
  }

  private static List<String> history(List<Event> events, Function<Event, String> tracked) {
    List<String> versions = new ArrayList<>();
    for (NavigableMap<Integer, Event> timeline : timelines(events)) {
      Event current = null;
      int since = 0;
      for (Event event : timeline.values()) {
        if (current != null
            && (event.deletes() || !tracked.apply(event).equals(tracked.apply(current)))) {
          versions.add(line(current.key(), current.a(), current.b(), since, event.at()));
          current = null;
        }
        since = current == null ? event.at() : since;
        current = event.deletes() ? null : event;
      }
      if (current != null) {
        versions.add(line(current.key(), current.a(), current.b(), since, null));
      }
    }
    return versions;
  }
}
