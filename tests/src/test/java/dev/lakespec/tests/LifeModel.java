package dev.lakespec.tests;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A lake of four entities in plain Java: its spec, its files, and the rows that its tables must
 * have.
 */
final class LifeModel {
  static final String EVENTS = "events";
  static final String HISTORY = "history";
  static final String COPY = "copy";
  static final String TOTALS = "totals";

  /** In the order in which a run loads them. */
  static final List<String> ENTITIES = List.of(EVENTS, TOTALS, COPY, HISTORY);

  /** {@code seq} is unique. A value that a table does not have is empty. */
  record Event(int id, String email, String v, String w, int seq) {
    Event withoutEmail() {
      return new Event(id, "", v, w, seq);
    }

    Event withoutW() {
      return new Event(id, email, v, "", seq);
    }
  }

  /** The choices that make up a spec. A counter goes up with each rename or move. */
  record Spec(
      int modulus,
      int column,
      int name,
      int place,
      int copyPlace,
      boolean wide,
      boolean hasEmail,
      boolean hasW,
      boolean feed,
      boolean mapped) {
    static final Spec FIRST = new Spec(3, 0, 0, 0, 0, false, true, true, false, false);

    Spec edited(Random random) {
      int edit = random.nextInt(10);
      return new Spec(
          edit == 0 ? 2 + random.nextInt(4) : modulus,
          column + (edit == 1 ? 1 : 0),
          name + (edit == 2 ? 1 : 0),
          place + (edit == 3 ? 1 : 0),
          copyPlace + (edit == 4 ? 1 : 0),
          wide ^ (edit == 5),
          hasEmail ^ (edit == 6),
          hasW ^ (edit == 7),
          feed ^ (edit == 8),
          mapped || edit == 9);
    }

    Spec withModulus(int other) {
      return new Spec(other, column, name, place, copyPlace, wide, hasEmail, hasW, feed, mapped);
    }

    /** Whether going back from this spec to an earlier one would cross a rename or a relocation. */
    boolean hasMovedSince(Spec earlier) {
      return name != earlier.name || place != earlier.place || copyPlace != earlier.copyPlace;
    }

    String nameOf(String entity) {
      return entity.equals(EVENTS) ? "b.events" + name : "s." + entity;
    }

    String text() {
      String v = "v" + column;
      return """
          LAKE life; ENVIRONMENT local (var.own = ''); ENVIRONMENT dev (schema_prefix = 'dev_', var.own = 'dev/');
          LAYER f FILES; LAYER b; LAYER s;
          ENTITY f.in (id INT SUBJECT person, email STRING SENSITIVE, v STRING, w STRING, seq INT) FORMAT csv LOCATION 'in';
          ENTITY <events> (
            id INT, <email STRING,> <v> STRING RENAMED FROM v<column>, w STRING, seq <type>,
            CONSTRAINT fine EXPECT (seq % <modulus> <> 0) ON VIOLATION QUARANTINE
          ) RENAMED FROM b.events<name> LOCATION '{own}events<place>' <mapped>
            AS SELECT id, <email,> v AS <v>, w, CAST(seq AS <type>) AS seq FROM STREAM f.in;
          ENTITY s.totals AS SELECT id, count(*) AS n FROM f.in GROUP BY id;
          ENTITY s.copy <copyPlace> AS SELECT id, CAST(seq AS INT) AS seq FROM STREAM <events> <feed>;
          ENTITY s.history (id INT, v STRING <, w STRING>) MERGE BY (id) SEQUENCE BY (seq) HISTORY
            AS SELECT id, <v> AS v, <w,> seq FROM STREAM <events>;
          """
          .replace("<events>", nameOf(EVENTS))
          .replace("<v>", v)
          .replace("RENAMED FROM v<column>", column == 0 ? "" : "RENAMED FROM v" + (column - 1))
          .replace(
              "RENAMED FROM b.events<name>", name == 0 ? "" : "RENAMED FROM b.events" + (name - 1))
          .replace("<place>", String.valueOf(place))
          .replace("<copyPlace>", copyPlace % 2 == 0 ? "" : "LOCATION '{own}copy" + copyPlace + "'")
          .replace("<type>", wide ? "BIGINT" : "INT")
          .replace("<modulus>", String.valueOf(modulus))
          .replace("<mapped>", mapped ? "TBLPROPERTIES (delta.columnMapping.mode = 'name')" : "")
          .replace("<feed>", feed ? "WITH (readChangeFeed = true)" : "")
          .replaceAll("<(email[^>]*)>", hasEmail ? "$1" : "")
          .replaceAll("<(, w STRING|w,)>", hasW ? "$1" : "");
    }
  }

  Spec spec = Spec.FIRST;

  /** The files that lie in the folder, by their names. An empty one has no events. */
  final SortedMap<String, List<Event>> files = new TreeMap<>();

  /** The entities with a batch that has reached only some of their tables. */
  final Set<String> halfWritten = new HashSet<>();

  private final Set<String> loadedFiles = new HashSet<>();
  private final List<Event> good = new ArrayList<>();
  private final List<Event> quarantined = new ArrayList<>();
  private final Map<String, List<Event>> read =
      Map.of(COPY, new ArrayList<>(), HISTORY, new ArrayList<>());
  private final Map<Integer, Long> totals = new TreeMap<>();

  /** A lake with the tables that this one has now, and with the files of another. */
  LifeModel copyWithFilesOf(LifeModel other) {
    LifeModel copy = new LifeModel();
    copy.spec = spec;
    copy.files.putAll(other.files);
    copy.halfWritten.addAll(halfWritten);
    copy.loadedFiles.addAll(loadedFiles);
    copy.good.addAll(good);
    copy.quarantined.addAll(quarantined);
    read.forEach((entity, events) -> copy.read.get(entity).addAll(events));
    copy.totals.putAll(totals);
    return copy;
  }

  /** The files that this lake has loaded since it was like the earlier one, and that are gone. */
  List<String> filesGoneSince(LifeModel earlier) {
    return loadedFiles.stream()
        .filter(name -> !earlier.loadedFiles.contains(name) && !files.containsKey(name))
        .toList();
  }

  boolean lacksQuarantinedValues() {
    return spec.hasEmail() && quarantined.stream().anyMatch(event -> event.email().isEmpty());
  }

  void replay() {
    quarantined.stream().filter(event -> event.seq() % spec.modulus() != 0).forEach(good::add);
    quarantined.removeAll(good);
  }

  /** Whether a load of the totals must be refused, since it would empty them. */
  boolean totalsWouldVanish() {
    return !totals.isEmpty() && files.values().stream().allMatch(List::isEmpty);
  }

  void load(String entity) {
    switch (entity) {
      case EVENTS ->
          files.forEach(
              (name, events) -> {
                if (!events.isEmpty() && loadedFiles.add(name)) {
                  events.forEach(
                      event ->
                          (event.seq() % spec.modulus() == 0 ? quarantined : good)
                              .add(spec.hasEmail() ? event : event.withoutEmail()));
                }
              });
      case TOTALS -> {
        if (!totalsWouldVanish()) {
          totals.clear();
          files
              .values()
              .forEach(events -> events.forEach(event -> totals.merge(event.id(), 1L, Long::sum)));
        }
      }
      default -> {
        List<Event> own = read.get(entity);
        good.stream()
            .filter(event -> own.stream().noneMatch(known -> known.seq() == event.seq()))
            .toList()
            .forEach(event -> own.add(spec.hasW() ? event : event.withoutW()));
      }
    }
  }

  /** The start of a full refresh. */
  void forget(String entity) {
    if (entity.equals(EVENTS)) {
      loadedFiles.clear();
      good.clear();
      quarantined.clear();
    } else if (read.containsKey(entity)) {
      read.get(entity).clear();
    }
  }

  void migrate(Spec next) {
    spec = next;
    if (!spec.hasEmail()) {
      good.replaceAll(Event::withoutEmail);
      quarantined.replaceAll(Event::withoutEmail);
    }
    if (!spec.hasW()) {
      read.get(HISTORY).replaceAll(Event::withoutW);
    }
  }

  void erase(int person) {
    Stream.of(good, quarantined, read.get(COPY), read.get(HISTORY))
        .forEach(events -> events.removeIf(event -> event.id() == person));
    totals.remove(person);
  }

  /**
   * The query for the rows of every table that is not half written, in the form of {@link #rows}.
   */
  String query() {
    String event =
        "id, "
            + (spec.hasEmail() ? "coalesce(email, '')" : "''")
            + ", v"
            + spec.column()
            + ", w, seq) FROM "
            + spec.nameOf(EVENTS);
    Map<String, List<String>> queries =
        Map.of(
            EVENTS, List.of("'good', " + event, "'quarantined', " + event + "_error"),
            COPY, List.of("'copy', id, seq) FROM s.copy"),
            HISTORY,
                List.of(
                    "'version', id, v, "
                        + (spec.hasW() ? "coalesce(w, '')" : "''")
                        + ", __START_AT, coalesce(__END_AT, 0)) FROM s.history"),
            TOTALS, List.of("'total', id, n) FROM s.totals"));
    return ENTITIES.stream()
        .filter(entity -> !halfWritten.contains(entity) || entity.equals(TOTALS))
        .flatMap(entity -> queries.get(entity).stream())
        .map(query -> "SELECT concat_ws('|', " + query)
        .collect(joining(" UNION ALL "));
  }

  List<String> rows() {
    List<String> rows = new ArrayList<>();
    if (!halfWritten.contains(EVENTS)) {
      good.forEach(
          event ->
              rows.add(row("good", event.id(), event.email(), event.v(), event.w(), event.seq())));
      quarantined.forEach(
          event ->
              rows.add(
                  row(
                      "quarantined",
                      event.id(),
                      event.email(),
                      event.v(),
                      event.w(),
                      event.seq())));
    }
    if (!halfWritten.contains(COPY)) {
      read.get(COPY).forEach(event -> rows.add(row("copy", event.id(), event.seq())));
    }
    if (!halfWritten.contains(HISTORY)) {
      read.get(HISTORY).stream()
          .collect(groupingBy(Event::id))
          .values()
          .forEach(events -> rows.addAll(versions(events)));
    }
    totals.forEach((id, count) -> rows.add(row("total", id, count)));
    return rows;
  }

  private static List<String> versions(List<Event> ofOneKey) {
    List<Event> starts = new ArrayList<>();
    for (Event event : ofOneKey.stream().sorted(comparing(Event::seq)).toList()) {
      if (starts.isEmpty()
          || !Lists.last(starts).v().equals(event.v())
          || !Lists.last(starts).w().equals(event.w())) {
        starts.add(event);
      }
    }
    return IntStream.range(0, starts.size())
        .mapToObj(
            at ->
                row(
                    "version",
                    starts.get(at).id(),
                    starts.get(at).v(),
                    starts.get(at).w(),
                    starts.get(at).seq(),
                    at + 1 < starts.size() ? starts.get(at + 1).seq() : 0))
        .toList();
  }

  private static String row(Object... values) {
    return Stream.of(values).map(String::valueOf).collect(joining("|"));
  }
}
