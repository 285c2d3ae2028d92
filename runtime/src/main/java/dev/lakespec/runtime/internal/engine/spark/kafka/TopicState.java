package dev.lakespec.runtime.internal.engine.spark.kafka;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.topics.Offsets;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * What some topics hold now.
 *
 * @param earliest the first offset that each partition still has
 * @param latest the offset after each partition's last record
 * @param start where the read's options say that a new stream starts, in every partition
 * @param ids by the topics' names. A topic that is deleted and created again gets another id
 */
public record TopicState(
    Offsets earliest, Offsets latest, Offsets start, SortedMap<String, String> ids) {
  /**
   * Asks the brokers. Empty on Databricks, which has Kafka's client under other names. {@code
   * options} are those of a read.
   */
  public static Optional<TopicState> of(
      Topics topics, Map<String, String> options, SparkStatements spark) {
    if (spark.readersOnly()) {
      return Optional.empty();
    }
    try {
      return Optional.of(BrokerQuestions.ask(topics, options));
    } catch (NoClassDefFoundError missing) {
      throw new LakeFailure(
          "Spark's Kafka connector is not on the class path",
          "give spark-submit `--packages org.apache.spark:spark-sql-kafka-0-10_2.13:"
              + spark.session().version()
              + "`");
    }
  }
}
