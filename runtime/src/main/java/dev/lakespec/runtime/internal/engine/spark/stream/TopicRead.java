package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.topics.Offsets;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.internal.engine.spark.kafka.TopicFrames;
import dev.lakespec.runtime.internal.engine.spark.kafka.TopicState;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * One read of topics, compared with what the brokers hold now. Records may be passed over only
 * where the read's option for its start has been edited since the checkpoint last saw it. An option
 * that has stood there for a long time is no consent to a loss that happened today.
 */
record TopicRead(FileSource source, Topics topics, TopicState now) {
  /**
   * What a checkpoint's note says about a read.
   *
   * @param first the offsets at which the stream started, as JSON
   * @param firstOption the read's option for its start at that time, or empty text
   * @param lastOption that option when the stream last went on
   */
  record Noted(String first, String firstOption, String lastOption, Map<String, String> ids) {
    /**
     * That of a checkpoint which is lost. The table may have any record that the topics ever had.
     */
    static final Noted UNKNOWN = new Noted("{}", "", "", Map.of());

    Offsets firstOffsets() {
      return Offsets.parse(first).orElse(Offsets.NONE);
    }
  }

  static String optionOf(FileSource source) {
    return source
        .options()
        .getOrDefault(
            Topics.STARTING_OFFSETS, source.options().getOrDefault(Topics.STARTING_TIMESTAMP, ""));
  }

  /** The note of a stream that starts now. */
  Noted begin() {
    requireStartExists(now.start());
    return new Noted(now.start().json(), optionOf(source), optionOf(source), now.ids());
  }

  /** The note of a stream that goes on. */
  Noted after(Noted noted) {
    return new Noted(noted.first(), noted.firstOption(), optionOf(source), now.ids());
  }

  private void requireStartExists(Offsets start) {
    for (Offsets.Partition each : start.partitions()) {
      if (start.of(each) < now.earliest().of(each) || start.of(each) > now.latest().of(each)) {
        throw new LakeFailure(
            "`"
                + Topics.STARTING_OFFSETS
                + "` names the offset "
                + start.of(each)
                + " in "
                + each
                + ", where a stream can start from "
                + now.earliest().of(each)
                + " to "
                + now.latest().of(each),
            "to start with the oldest records that are left, " + wayOn());
      }
    }
  }

  /** The position that a line of a checkpoint gives, if the line is about this read. */
  Optional<Offsets> positionIn(String line) {
    return Offsets.parse(line)
        .filter(
            position -> {
              Set<String> named =
                  position.partitions().stream().map(Offsets.Partition::topic).collect(toSet());
              return topics.isPattern()
                  ? named.stream().allMatch(topics::includes)
                  : named.equals(Set.copyOf(topics.names()));
            });
  }

  private boolean isReplaced(Offsets.Partition partition, Noted noted) {
    String id = noted.ids().get(partition.topic());
    return !now.latest().partitions().contains(partition)
        || (id != null && !id.equals(now.ids().get(partition.topic())));
  }

  /**
   * Where a stream at this position goes on. Fails if it would pass over records without consent.
   */
  Offsets onFrom(Offsets position, Noted noted) {
    Offsets broken =
        now.earliest()
            .with(position)
            .where(
                each ->
                    isReplaced(each, noted)
                        || position.of(each) < now.earliest().of(each)
                        || position.of(each) > now.latest().of(each));
    if (broken.partitions().isEmpty()) {
      return position;
    }
    boolean isNamed =
        Offsets.parse(optionOf(source))
            .map(
                named ->
                    named
                        .partitions()
                        .containsAll(now.start().where(broken.partitions()::contains).partitions()))
            .orElse(!optionOf(source).isEmpty());
    if (!isNamed || optionOf(source).equals(noted.lastOption())) {
      throw new LakeFailure(
          source.entity()
              + " no longer has records that were not loaded: "
              + listed(
                  broken, each -> lossIn(each, position.of(each), now.earliest().of(each), noted)),
          "to go on without them, " + wayOn());
    }
    Offsets moved = now.start().where(broken.partitions()::contains);
    requireStartExists(moved);
    return position.where(now.latest().partitions()::contains).with(moved);
  }

  /**
   * Fails unless a stream that started now would read all that it has read since it first started.
   */
  void requireAllSince(Noted noted) {
    Offsets first = noted.firstOffsets();
    Offsets lost =
        now.start()
            .with(first)
            .where(each -> isReplaced(each, noted) || now.start().of(each) > first.of(each));
    if (!lost.partitions().isEmpty()
        && (optionOf(source).isEmpty() || optionOf(source).equals(noted.lastOption()))) {
      throw new LakeFailure(
          "a new stream from "
              + source.entity()
              + " would lack records that the earlier one had: "
              + listed(lost, each -> lossIn(each, first.of(each), now.start().of(each), noted)),
          "to start with the oldest records that are left, " + wayOn());
    }
    requireStartExists(now.start());
  }

  private String lossIn(Offsets.Partition partition, long from, long next, Noted noted) {
    return isReplaced(partition, noted) || from > now.latest().of(partition)
        ? partition + " was deleted, or has started again"
        : (from + 1 == next ? "offset " + from : "offsets " + from + " to " + (next - 1))
            + " in "
            + partition;
  }

  private static String listed(Offsets offsets, Function<Offsets.Partition, String> described) {
    int most = 10;
    return offsets.partitions().stream().limit(most).map(described).collect(joining("; "))
        + (offsets.partitions().size() > most
            ? "; and " + Display.count(offsets.partitions().size() - most, "other partition")
            : "");
  }

  private String wayOn() {
    // The same value again would be no edit.
    String value =
        now.earliest().json().equals(optionOf(source)) ? "earliest" : now.earliest().json();
    return "read `STREAM "
        + source.entity()
        + " WITH ("
        + Topics.STARTING_OFFSETS
        + " = '"
        + value
        + "')`";
  }

  /** The read as Spark is to make it. Spark wants an offset for every partition. */
  FileSource pinned(Noted noted) {
    Map<String, String> options = new HashMap<>(source.options());
    options.remove(Topics.STARTING_TIMESTAMP);
    Offsets start =
        now.earliest().with(noted.firstOffsets().where(now.earliest().partitions()::contains));
    options.put(Topics.STARTING_OFFSETS, start.partitions().isEmpty() ? "earliest" : start.json());
    options.put(TopicFrames.POOL, "lakespec-" + Marks.digest(topics.broker() + " " + now.ids()));
    return source.with(options);
  }

  /** A checkpoint tells its reads apart only by the names of their topics. */
  void requireApartFrom(TopicRead other) {
    if (!source.entity().equals(other.source.entity())
        && !other.now.latest().partitions().isEmpty()
        && positionIn(other.now.latest().json()).isPresent()) {
      throw new LakeFailure(
          source.entity()
              + " and "
              + other.source.entity()
              + " have topics of the same names, so one stream cannot keep its place in both",
          "read one of them in a FLOW, or in an entity of its own");
    }
  }
}
