package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.Rows;
import dev.lakespec.runtime.internal.engine.Statements;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** Runs SQL on one session, for one project folder. */
record SparkStatements(SparkSession session, String projectFolder) implements Statements {
  SparkStatements on(SparkSession other) {
    return new SparkStatements(other, projectFolder);
  }

  Dataset<Row> frame(String sql) {
    return session.sql(Quote.bindProjectFolder(sql, projectFolder));
  }

  /** A location of the compiler's, with its scheme and in one spelling. */
  org.apache.hadoop.fs.Path qualified(String location) throws IOException {
    String bound =
        location.startsWith(Quote.PROJECT_FOLDER)
            ? projectFolder + location.substring(Quote.PROJECT_FOLDER.length())
            : location;
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(bound);
    return storageOf(path).makeQualified(path);
  }

  FileSystem storageOf(org.apache.hadoop.fs.Path path) throws IOException {
    return path.getFileSystem(session.sessionState().newHadoopConf());
  }

  org.apache.spark.sql.catalyst.catalog.ExternalCatalog metastore() {
    return session.sharedState().externalCatalog();
  }

  CatalogTable entryOf(ObjectName table) {
    return metastore().getTable(table.parent().last(), table.last());
  }

  static TableIdentifier identifier(ObjectName table) {
    return new TableIdentifier(table.last(), scala.Option.apply(table.parent().last()));
  }

  static String pathOf(CatalogTable table) {
    return new org.apache.hadoop.fs.Path(table.location()).toString();
  }

  String pathOf(ObjectName table) {
    return pathOf(entryOf(table));
  }

  /** Where the catalog would keep a managed table of this name. */
  String managedPathOf(ObjectName table) {
    return new org.apache.hadoop.fs.Path(
            session.sessionState().catalog().defaultTablePath(identifier(table)))
        .toString();
  }

  DeltaInternals delta(ObjectName table) {
    return new DeltaInternals(session, pathOf(table));
  }

  DeltaLogs logs() {
    return new DeltaLogs(session.sessionState().newHadoopConf());
  }

  /** A location as a message shows it: from the project folder, if it is below that. */
  String shown(String location) {
    return location
        .replace(Quote.PROJECT_FOLDER + "/", "")
        .replaceFirst("^file:/+", "/")
        .replace(projectFolder + "/", "");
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
