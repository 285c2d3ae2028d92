package dev.lakespec.runtime.internal.engine.spark.migrate;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaLogs;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.files.FileShape;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.Lease;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Moves a table by copying its folder, including the log, so that the table keeps its id and Delta
 * history and streams can continue. The old folder is closed to writers before the last files are
 * copied, and stays closed.
 */
final class Relocation {
  private static final String LOG = "_delta_log";
  private static final Pattern VERSION = Pattern.compile("\\d{20}");

  private final SparkStatements spark;
  private final SparkMetastore metastore;
  private final ObjectName table;
  private final ObjectName newName;
  private final boolean managed;

  /** False if only the current files are copied, under a log that starts with a checkpoint. */
  private final boolean withHistory;

  private final Path from;
  private final Path to;
  private final Folders folders;

  Relocation(
      SparkStatements spark,
      ObjectName table,
      ObjectName newName,
      @Nullable String location,
      boolean withHistory)
      throws IOException {
    this.spark = spark;
    this.metastore = new SparkMetastore(spark);
    this.table = table;
    this.newName = newName;
    this.managed = location == null;
    this.withHistory = withHistory;
    this.from = spark.qualified(metastore.pathOf(table));
    this.to = spark.qualified(location == null ? metastore.managedPathOf(newName) : location);
    this.folders = new Folders(spark);
  }

  List<SparkErrors.Work> phases() {
    return from.equals(to)
        ? List.of(this::switchOver)
        : List.of(
            this::claimNewFolder,
            this::copyData,
            this::closeToWriters,
            this::copyRest,
            this::switchOver);
  }

  /**
   * Returns the path of the marker file, which says that a folder holds an unfinished copy. The
   * file contains the id of the table being copied.
   */
  static Path marker(Path folder) {
    return new Path(folder, "_lakespec_copy");
  }

  private void claimNewFolder() throws IOException {
    DeltaLogs logs = metastore.logs();
    String id = logs.idOf(from.toString());
    boolean ours = folders.read(marker(to)).filter(id::equals).isPresent();
    if (!ours && folders.exists(new Path(to, LOG))) {
      // The table in the new folder may be overwritten if it is the working table of an interrupted
      // script, or a folder that this table left in an earlier relocation.
      Table there = logs.read(table, to.toString(), null);
      ours =
          table.toString().equals(there.mark(Marks.COPY_OF))
              || (there.mark(Marks.CLOSED) != null && logs.idOf(to.toString()).equals(id));
    }
    if (!ours && !folders.filesIn(to).isEmpty()) {
      throw new LakeFailure(
          "its new folder, " + spark.shown(to.toString()) + ", holds other files",
          "empty that folder, or choose another location");
    }
    folders.write(marker(to), id);
    folders.delete(new Path(to, LOG));
  }

  private void copyData() throws IOException {
    if (!withHistory) {
      // Current files may still hold a dropped column, or deleted rows.
      if (!metastore.delta(table).definition().properties().containsKey(Marks.CLOSED)) {
        spark.execute("REORG TABLE " + table.sql() + " APPLY (PURGE)");
        // The last commit is copied too, so add an empty commit, which names no file and no value.
        metastore.delta(table).setProperties(Map.of());
      }
      Set<Path> current = Set.copyOf(metastore.delta(table).dataFiles());
      folders.copy(from, to, name -> current.contains(new Path(from + "/" + name)));
      return;
    }
    folders.copy(
        from, to, name -> !name.startsWith(LOG + "/") && !name.equals(marker(from).getName()));
  }

  /**
   * Closes the old folder to writers. The mark {@link Marks#CLOSED} records the version from which
   * to search for the closing commit, and the earlier value of {@code delta.appendOnly}.
   */
  private void closeToWriters() {
    DeltaInternals old = metastore.delta(table);
    Map<String, String> properties = old.definition().properties();
    if (!properties.containsKey(Marks.CLOSED)) {
      old.setProperties(
          Map.of(
              Marks.CLOSED,
              (old.version() + " " + properties.getOrDefault(DeltaProperty.APPEND_ONLY, ""))
                  .strip(),
              DeltaProperty.CONSTRAINT_PREFIX + DeltaProperty.CLOSING_CHECK,
              "false",
              DeltaProperty.APPEND_ONLY,
              "true"));
    }
  }

  private void copyRest() throws IOException {
    DeltaInternals old = metastore.delta(table);
    long searchFrom =
        Long.parseLong(
            requireNonNull(old.definition().properties().get(Marks.CLOSED))
                .replaceFirst(" .*", ""));
    long closed =
        old.commitsFrom(searchFrom).stream()
            .filter(
                commit ->
                    commit.properties() != null && commit.properties().containsKey(Marks.CLOSED))
            .findFirst()
            .orElseThrow()
            .version();
    copyData();
    if (withHistory) {
      folders.copy(
          from,
          to,
          name ->
              name.startsWith(LOG + "/")
                  && !name.endsWith("_last_checkpoint")
                  && !name.contains("/.")
                  && VERSION
                      .matcher(name)
                      .results()
                      .allMatch(version -> Long.parseLong(version.group()) < closed));
    } else {
      startLogAt(closed - 1);
    }
    DeltaInternals.forget(spark.session(), to.toString());
    DeltaInternals copy = new DeltaInternals(spark.session(), to.toString());
    boolean whole =
        copy.version() == closed - 1
            && spark.session().read().format("delta").load(to.toString()).count()
                == spark.session().table(table.sql()).count();
    for (Path file : copy.dataFiles()) {
      whole &= folders.exists(file);
    }
    if (!whole) {
      throw new LakeFailure(
          "the copy at "
              + spark.shown(to.toString())
              + " differs from the table, which stays where it is",
          "apply again");
    }
  }

  /**
   * Starts the copy's log with a checkpoint at this version. The copy keeps the table's id and
   * version number, but has no earlier history.
   */
  private void startLogAt(long version) throws IOException {
    String name = String.format(Locale.ROOT, "%s/%020d", LOG, version);
    Path draft = new Path(to, "_lakespec_state");
    metastore
        .delta(table)
        .stateAt(version)
        .coalesce(1)
        .write()
        .mode("overwrite")
        .parquet(draft.toString());
    for (FileStatus file : folders.filesIn(draft, FileShape::isHidden).values()) {
      folders.copyAtOnce(file, new Path(to, name + ".checkpoint.parquet"));
    }
    folders.delete(draft);
    folders.copy(from, to, (name + ".json")::equals);
  }

  private void switchOver() throws IOException {
    Lease.requireNotLost();
    ExternalCatalog catalog = metastore.catalog();
    CatalogTable entry = metastore.entryOf(table);
    CatalogTable moved = changed(entry, newName, managed, to);
    if (newName.equals(table)) {
      catalog.alterTable(moved);
    } else {
      catalog.createTable(moved, false);
      // Make the old entry external first, because dropping a managed table deletes its folder.
      catalog.alterTable(changed(entry, table, false, from));
      catalog.dropTable(table.parent().last(), table.last(), false, false);
    }
    spark.session().sessionState().catalog().invalidateAllCachedTables();
    folders.delete(marker(to));
  }

  private static CatalogTable changed(
      CatalogTable entry, ObjectName name, boolean managed, Path folder) {
    CatalogStorageFormat old = entry.storage();
    return entry.copy(
        SparkMetastore.identifier(name),
        managed ? CatalogTableType.MANAGED() : CatalogTableType.EXTERNAL(),
        old.copy(
            Option.apply(folder.toUri()),
            old.inputFormat(),
            old.outputFormat(),
            old.serde(),
            old.compressed(),
            old.properties()),
        entry.schema(),
        entry.provider(),
        entry.partitionColumnNames(),
        entry.bucketSpec(),
        entry.owner(),
        entry.createTime(),
        entry.lastAccessTime(),
        entry.createVersion(),
        entry.properties(),
        entry.stats(),
        entry.viewText(),
        entry.comment(),
        entry.collation(),
        entry.unsupportedFeatures(),
        entry.tracksPartitionsInCatalog(),
        entry.schemaPreservesCase(),
        entry.ignoredProperties(),
        entry.viewOriginalText());
  }
}
