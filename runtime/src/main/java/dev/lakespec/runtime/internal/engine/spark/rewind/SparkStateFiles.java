package dev.lakespec.runtime.internal.engine.spark.rewind;

import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.util.List;
import java.util.Optional;

/** Lakespec's own files, on whichever storage a Spark session reaches. */
public record SparkStateFiles(SparkStatements spark, Folders folders) implements StateFiles {
  @Override
  public boolean exists(String location) {
    return SparkErrors.guard(() -> folders.exists(spark.qualified(location)));
  }

  @Override
  public Optional<String> read(String location) {
    return SparkErrors.guard(() -> folders.read(spark.qualified(location)));
  }

  @Override
  public void write(String location, String text) {
    SparkErrors.run(() -> folders.write(spark.qualified(location), text));
  }

  @Override
  public List<String> namesIn(String folder) {
    return SparkErrors.guard(() -> folders.namesIn(spark.qualified(folder)));
  }

  @Override
  public void delete(String location) {
    SparkErrors.run(
        () -> {
          folders.delete(spark.qualified(location));
          DeltaInternals.forget(spark.session(), spark.qualified(location).toString());
        });
  }
}
