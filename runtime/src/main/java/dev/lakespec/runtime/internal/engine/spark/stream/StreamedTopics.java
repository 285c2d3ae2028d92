package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.topics.Offsets;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.kafka.TopicState;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a stream's place in its topics. Where the brokers cannot be asked, as on Databricks,
 * Spark's own checks are all there is.
 */
public final class StreamedTopics {
  /** The key in a checkpoint's note for the addresses of the topics that it has read. */
  static final String ADDRESSES = "topics";

  /** The key for a {@link TopicRead.Noted} of each read. */
  static final String STARTS = "starts";

  private final LoadScript load;
  private final List<TopicRead> reads = new ArrayList<>();

  /** Asks the brokers, if the load reads a topic. */
  public StreamedTopics(SparkStatements spark, LoadScript load) {
    this.load = load;
    for (FileSource source : load.topicReads()) {
      Topics topics = requireNonNull(source.topics());
      TopicState.of(topics, source.options(), spark)
          .ifPresent(now -> reads.add(new TopicRead(source, topics, now)));
    }
    reads.forEach(read -> reads.forEach(read::requireApartFrom));
  }

  List<String> addresses() {
    return load.topicReads().stream().map(FileSource::path).toList();
  }

  boolean isAbout(JsonNode note) {
    return note.path(ADDRESSES).valueStream().map(JsonNode::asText).toList().equals(addresses());
  }

  private TopicRead.Noted noted(JsonNode note, int read) {
    return isAbout(note) && note.path(STARTS).has(read)
        ? Json.value(note.path(STARTS).get(read), TopicRead.Noted.class)
        : TopicRead.Noted.UNKNOWN;
  }

  /**
   * What to note for a stream that has had no batch. It keeps the start that {@code note} has,
   * unless the read names another.
   */
  JsonNode begin(JsonNode note) {
    List<TopicRead.Noted> starts = new ArrayList<>();
    for (TopicRead read : reads) {
      TopicRead.Noted noted = noted(note, starts.size());
      boolean stays =
          !noted.equals(TopicRead.Noted.UNKNOWN)
              && noted.firstOption().equals(TopicRead.optionOf(read.source()));
      if (stays) {
        read.onFrom(noted.firstOffsets(), noted);
      }
      starts.add(stays ? read.after(noted) : read.begin());
    }
    return Json.tree(starts);
  }

  /** Moves the stream past the lost records that its reads consent to, and returns what to note. */
  JsonNode resume(JsonNode note, BatchLog batches, Notices notices) throws IOException {
    List<TopicRead.Noted> starts = new ArrayList<>();
    for (TopicRead read : reads) {
      TopicRead.Noted noted = noted(note, starts.size());
      List<String> lines = batches.sources();
      for (int at = 0; at < lines.size(); at++) {
        Offsets position = read.positionIn(lines.get(at)).orElse(null);
        Offsets next = position == null ? null : read.onFrom(position, noted);
        if (next != null && !next.equals(position)) {
          move(batches, at, next);
          notices.note(
              "passed over what "
                  + read.source().entity()
                  + " no longer has, and went on at "
                  + next.json());
        } else if (next != null
            && !TopicRead.optionOf(read.source()).isEmpty()
            && !TopicRead.optionOf(read.source()).equals(noted.lastOption())) {
          notices.note(
              "the stream goes on where it was; a new start counts only for a full refresh, or where records have expired unread");
        }
      }
      starts.add(read.after(noted));
    }
    return Json.tree(starts);
  }

  /** A batch that is half written must not end before its new start. */
  private static void move(BatchLog batches, int source, Offsets next) throws IOException {
    if (batches.unfinished() >= 0) {
      batches.edit(
          batches.unfinished(),
          source,
          line -> {
            Offsets end = Offsets.parse(line).orElseThrow();
            return next.map(each -> Math.max(next.of(each), end.of(each))).json();
          });
    }
    batches.edit(batches.finished, source, line -> next.json());
  }

  /** Whether the stream, whose sources are at these lines, has certainly read all records. */
  boolean areReadToTheirEnds(List<String> lines) {
    return reads.size() == load.topicReads().size()
        && reads.stream()
            .allMatch(
                read -> {
                  List<Offsets> positions =
                      lines.stream().flatMap(line -> read.positionIn(line).stream()).toList();
                  return !positions.isEmpty()
                      && positions.stream().allMatch(read.now().latest()::equals);
                });
  }

  /** The load's file sets and topics, with the starts that the note has. */
  List<FileSource> pinned(JsonNode note) {
    List<FileSource> all = new ArrayList<>(load.files());
    for (int at = 0; at < reads.size(); at++) {
      all.set(all.indexOf(reads.get(at).source()), reads.get(at).pinned(noted(note, at)));
    }
    return all;
  }

  /** Fails if a stream that starts now would lack records which the one with this note has had. */
  public void requireAllSince(JsonNode note) {
    for (int at = 0; at < reads.size(); at++) {
      reads.get(at).requireAllSince(noted(note, at));
    }
    if (reads.isEmpty()) {
      load.topicReads().stream()
          .filter(source -> TopicRead.optionOf(source).isEmpty())
          .findFirst()
          .ifPresent(
              source -> {
                throw new LakeFailure(
                    "the runner cannot ask here whether "
                        + source.entity()
                        + " still has all the records that were loaded",
                    "to load those that are left, read `STREAM "
                        + source.entity()
                        + " WITH ("
                        + Topics.STARTING_OFFSETS
                        + " = 'earliest')`");
              });
    }
  }

  /** Fails unless a stream with this note can go on from these lines of its offsets. */
  public void requireAllAfter(JsonNode note, List<String> lines) {
    for (int at = 0; at < reads.size(); at++) {
      for (String line : lines) {
        Offsets position = reads.get(at).positionIn(line).orElse(null);
        if (position != null) {
          reads.get(at).onFrom(position, noted(note, at));
        }
      }
    }
  }
}
