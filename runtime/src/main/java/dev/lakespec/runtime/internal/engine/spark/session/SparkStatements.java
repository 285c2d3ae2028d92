package dev.lakespec.runtime.internal.engine.spark.session;

import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.engine.Statements;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs SQL on one session, for one project folder. It needs only Spark's public API.
 *
 * @param readersOnly whether only Spark's own readers and writers get credentials for storage
 *     outside volumes, as under Unity Catalog
 * @param checkpoint makes a local checkpoint of rows, which is filled no later than when it is
 *     first read
 */
public record SparkStatements(
    SparkSession session,
    String projectFolder,
    boolean readersOnly,
    UnaryOperator<Dataset<Row>> checkpoint)
    implements Statements {
  public SparkStatements(SparkSession session, String projectFolder, boolean readersOnly) {
    this(session, projectFolder, readersOnly, rows -> rows.localCheckpoint(false));
  }

  public SparkStatements on(SparkSession other) {
    return new SparkStatements(other, projectFolder, readersOnly, checkpoint);
  }

  /** Whether the files of a file set at this location may be listed and opened without Spark. */
  public boolean opensDirectly(String location) {
    return !readersOnly || Location.isInVolume(location);
  }

  public Dataset<Row> frame(String sql) {
    Lease.requireNotLost();
    return session.sql(Quote.bindProjectFolder(sql, projectFolder));
  }

  /**
   * Resolves a location from the compiler to a fully qualified path, so that two spellings of one
   * folder are equal.
   */
  public org.apache.hadoop.fs.Path qualified(String location) throws IOException {
    org.apache.hadoop.fs.Path path =
        new org.apache.hadoop.fs.Path(Location.bound(location, projectFolder));
    return path.toUri().getScheme() != null && path.toUri().getAuthority() != null && readersOnly
        ? path
        : storageOf(path).makeQualified(path);
  }

  public FileSystem storageOf(org.apache.hadoop.fs.Path path) throws IOException {
    return path.getFileSystem(storageSettings());
  }

  /**
   * Returns Hadoop's configuration with the session's settings on top, as Spark's own readers use
   * it.
   */
  public org.apache.hadoop.conf.Configuration storageSettings() {
    var settings =
        new org.apache.hadoop.conf.Configuration(session.sparkContext().hadoopConfiguration());
    CollectionConverters.asJava(session.conf().getAll())
        .forEach(
            (key, value) ->
                Optional.ofNullable(value).ifPresent(given -> settings.set(key, given)));
    return settings;
  }

  public String shown(String location) {
    return Location.shown(location, projectFolder);
  }

  @Override
  public Rows execute(String sql) {
    return SparkErrors.guard(
        () -> {
          Dataset<Row> result = frame(sql);
          return result.columns().length == 0
              ? Rows.NONE
              : new Rows(
                  List.of(result.columns()),
                  result.collectAsList().stream().map(RowValues::of).toList());
        });
  }

  @Override
  public void stream(String sql, Sink sink) {
    Dataset<Row> result = SparkErrors.guard(() -> frame(sql));
    Iterator<Row> rows = SparkErrors.guard(result::toLocalIterator);
    boolean more = SparkErrors.guard(rows::hasNext);
    sink.columns(List.of(result.columns()));
    while (more) {
      sink.row(RowValues.of(rows.next()));
      more = SparkErrors.guard(rows::hasNext);
    }
  }
}
