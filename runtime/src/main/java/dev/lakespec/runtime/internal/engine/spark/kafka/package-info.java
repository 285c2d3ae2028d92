/**
 * Reads and writes Kafka's topics through Spark's connector, and asks brokers about their offsets.
 */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.kafka;

import org.jspecify.annotations.NullMarked;
