package dev.lakespec.runtime.internal.engine.spark.kafka;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.topics.Broker;
import dev.lakespec.program.topics.Offsets;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.internal.engine.spark.session.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;

/** The one class that uses Kafka's client directly. It only asks, and changes nothing. */
record BrokerQuestions(Admin admin, Topics topics, Map<String, String> settings) {
  static TopicState ask(Topics topics, Map<String, String> options) {
    Map<String, String> settings = ClientSettings.of(topics.broker());
    try (Admin admin = Admin.create(new HashMap<>(settings))) {
      return new BrokerQuestions(admin, topics, settings).state(options);
    } catch (ExecutionException
        | KafkaException
        | IllegalArgumentException
        | InterruptedException failure) {
      throw failureOf(topics.broker(), failure, settings);
    }
  }

  private TopicState state(Map<String, String> options)
      throws ExecutionException, InterruptedException {
    Set<String> existing = admin.listTopics().names().get();
    topics.names().stream()
        .filter(name -> !topics.isPattern() && !existing.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new LakeFailure(
                  "the connection `" + topics.broker().name() + "` shows no topic `" + name + "`",
                  Suggestions.didYouMean(
                      name, existing, "create it, or get the permission to describe it"));
            });
    SortedMap<String, String> ids = new TreeMap<>();
    List<TopicPartition> partitions = new ArrayList<>();
    for (TopicDescription topic :
        admin
            .describeTopics(existing.stream().filter(topics::includes).toList())
            .allTopicNames()
            .get()
            .values()) {
      ids.put(topic.name(), topic.topicId().toString());
      topic
          .partitions()
          .forEach(each -> partitions.add(new TopicPartition(topic.name(), each.partition())));
    }
    Offsets earliest = offsets(partitions, OffsetSpec.earliest());
    Offsets latest = offsets(partitions, OffsetSpec.latest());
    String time = options.get(Topics.STARTING_TIMESTAMP);
    String named = options.getOrDefault(Topics.STARTING_OFFSETS, "earliest");
    Offsets start =
        earliest.with(
            time != null
                ? offsets(
                    partitions,
                    OffsetSpec.forTimestamp(Topics.timeOf(time).orElseThrow().toEpochMilli()))
                : Offsets.parse(named)
                    .orElse(named.equals("latest") ? latest : earliest)
                    .where(earliest.partitions()::contains));
    // As in Spark, -1 stands for the latest offset and -2 for the earliest. A broker answers -1 for
    // a time after its last record.
    return new TopicState(
        earliest,
        latest,
        start.map(
            each ->
                start.of(each) == -1
                    ? latest.of(each)
                    : start.of(each) == -2 ? earliest.of(each) : start.of(each)),
        ids);
  }

  private Offsets offsets(List<TopicPartition> partitions, OffsetSpec which)
      throws ExecutionException, InterruptedException {
    SortedMap<Offsets.Partition, Long> found = new TreeMap<>();
    admin
        .listOffsets(
            partitions.stream().collect(toMap(each -> each, each -> which)),
            new ListOffsetsOptions(
                "read_committed".equals(settings.get("isolation.level"))
                    ? IsolationLevel.READ_COMMITTED
                    : IsolationLevel.READ_UNCOMMITTED))
        .all()
        .get()
        .forEach(
            (partition, answer) ->
                found.put(
                    new Offsets.Partition(partition.topic(), partition.partition()),
                    answer.offset()));
    return new Offsets(found);
  }

  private static LakeFailure failureOf(
      Broker broker, Exception failure, Map<String, String> settings) {
    String connection = "the connection `" + broker.name() + "`";
    if (failure.getCause() instanceof TimeoutException) {
      return new LakeFailure(
          Secrets.hiddenIn(
              "no broker of "
                  + connection
                  + " answered at "
                  + settings.get(Broker.SERVERS)
                  + " within "
                  + settings.get("default.api.timeout.ms")
                  + " ms"),
          "see that one is running and can be reached, also under the address that it advertises, and that `security.protocol` is what it expects");
    }
    String reason =
        Secrets.hiddenIn(String.valueOf(ExceptionUtils.getRootCause(failure).getMessage()));
    String variables =
        broker.secrets().values().stream()
            .map(secret -> ", and " + secret.variable())
            .distinct()
            .collect(joining());
    return failure.getCause() instanceof AuthenticationException
            || failure.getCause() instanceof AuthorizationException
        ? new LakeFailure(
            "the broker refuses " + connection + ": " + reason,
            "check the user's permissions, the connection's settings" + variables)
        : new LakeFailure(
            "cannot use " + connection + ": " + reason, "check its settings" + variables);
  }
}
