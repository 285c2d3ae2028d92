package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.files.FileRows;
import dev.lakespec.runtime.internal.engine.spark.files.FileShape;
import dev.lakespec.runtime.internal.engine.spark.files.MatchingParquet;
import dev.lakespec.runtime.internal.engine.spark.kafka.TopicFrames;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import scala.jdk.javaapi.CollectionConverters;

/** Reads a file set. */
public final class FileFrames {
  private static final StructType LISTING =
      StructType.fromDDL("path STRING, modificationTime TIMESTAMP, length BIGINT, content BINARY");

  /**
   * The least total size, in bytes, at which Spark's own Parquet reader is used. Below it, checking
   * the files' schemas first takes longer than the faster reader saves.
   */
  private static final long MIN_BYTES_FOR_SPARK_READER = 4 << 20;

  /**
   * The most files for which a stream uses Spark's own Parquet reader. The schema check also opens
   * the files that are already loaded, and must not cost more than the load.
   */
  private static final long MAX_STREAMED_FILES_FOR_SPARK_READER = 2_000;

  private FileFrames() {}

  /**
   * Returns the rows of a file set or a topic. A missing folder is read as an empty folder. {@code
   * warnings} is filled while the rows are read.
   */
  static Dataset<Row> read(
      FileSource files,
      SparkStatements spark,
      Notices notices,
      CollectionAccumulator<LakeFailure> warnings)
      throws IOException {
    Dataset<Row> rows =
        files.topics() == null
            ? rowsOfFiles(files, spark, notices, warnings)
            : TopicFrames.read(files, files.topics(), spark, warnings);
    return rows.selectExpr(
        Lists.concat(
                Arrays.stream(StructType.fromDDL(String.join(", ", files.columns())).fields())
                    .map(FileFrames::asListed)
                    .toList(),
                files.hidden())
            .toArray(String[]::new));
  }

  private static Dataset<Row> rowsOfFiles(
      FileSource files,
      SparkStatements spark,
      Notices notices,
      CollectionAccumulator<LakeFailure> warnings)
      throws IOException {
    Path folder = spark.qualified(files.path());
    boolean direct = spark.opensDirectly(files.path());
    Presence found =
        direct
            ? Presence.of(folder, spark.storageOf(folder))
            : Presence.of(ReaderListing.of(folder, spark));
    boolean exists = found != Presence.MISSING;
    String shown = spark.shown(files.path());
    if (files.stream() && found == Presence.FILE) {
      throw new LakeFailure(
          files.entity() + " lies at " + shown + ", which is a file, and a stream reads a folder",
          "name its folder, and choose files with `OPTIONS (pathGlobFilter = '...')`");
    }
    if (!exists || found == Presence.EMPTY) {
      notices.note(noFiles(files.entity(), shown, exists));
    }
    FileShape shape =
        new FileShape(
            folder.toUri().getPath(),
            shown,
            files.format(),
            StructType.fromDDL(String.join(", ", files.columns())),
            files.partitions(),
            files.pattern(),
            withRebaseModes(files, spark),
            files.hidden().contains(FileSource.RESCUED_DATA));
    SerializableConfiguration settings = new SerializableConfiguration(spark.storageSettings());
    Dataset<Row> rows;
    MatchingParquet matching = new MatchingParquet(shape, settings);
    boolean needsOriginalTimes =
        files.options().containsKey(FileSource.COPIES)
            && files.hidden().contains(FileSource.METADATA)
            && !Location.isOnLocalDisk(folder.toString());
    if (exists
        && direct
        && !needsOriginalTimes
        && isLargeParquet(files, spark.storageOf(folder), folder)
        && allMatch(files, folder, matching, spark)) {
      rows =
          withPartitions(
              open(files, "parquet", shape.fileSchema(), folder, true, spark), shape, matching);
    } else {
      // Where the files can be opened directly, Spark only lists them. A checkpoint lists files in
      // the
      // same way for binaryFile and parquet, so a stream may switch between the two branches.
      Dataset<Row> listing =
          open(files, "binaryFile", LISTING, folder, exists, spark)
              .selectExpr(
                  direct
                      ? new String[] {FileSource.METADATA}
                      : new String[] {FileSource.METADATA, "content"});
      boolean withMetadata = files.hidden().contains(FileSource.METADATA);
      StructType schema =
          withMetadata
              ? shape.rowSchema().add(FileSource.METADATA, listing.schema().fields()[0].dataType())
              : shape.rowSchema();
      rows =
          (files.inOrder() && !shape.isTyped() ? listing.coalesce(1) : listing)
              .mapPartitions(
                  new FileRows(shape, settings, withMetadata, warnings), Encoders.row(schema));
    }
    return rows;
  }

  /**
   * Returns the expression that selects a column with its listed type. An interval needs a cast,
   * because Spark's row encoder loses the interval's start and end fields.
   */
  private static String asListed(StructField column) {
    String name = Quote.name(column.name());
    String type = column.dataType().sql();
    return type.contains("INTERVAL ") ? "CAST(" + name + " AS " + type + ") AS " + name : name;
  }

  /**
   * Returns the file set's options. As in Spark, a rebase mode that the file set does not give
   * comes from the session's settings.
   */
  private static Map<String, String> withRebaseModes(FileSource files, SparkStatements spark) {
    Map<String, String> options = new HashMap<>(files.options());
    for (String option : FileOptions.names(files.format())) {
      if (option.endsWith("RebaseMode")) {
        options.putIfAbsent(
            option,
            spark
                .session()
                .conf()
                .get("spark.sql." + files.format() + "." + option + "InRead", "CORRECTED"));
      }
    }
    return options;
  }

  private static boolean isLargeParquet(FileSource files, FileSystem storage, Path folder)
      throws IOException {
    if (!files.format().equals("parquet")) {
      return false;
    }
    try {
      ContentSummary content = storage.getContentSummary(folder);
      return content.getLength() >= MIN_BYTES_FOR_SPARK_READER
          && (!files.stream() || content.getFileCount() <= MAX_STREAMED_FILES_FOR_SPARK_READER);
    } catch (FileNotFoundException changing) {
      return false;
    }
  }

  private static boolean allMatch(
      FileSource files, Path folder, MatchingParquet matching, SparkStatements spark) {
    FilterFunction<String> differs = uri -> !matching.matches(uri);
    return spark
        .session()
        .read()
        .format("binaryFile")
        .options(optionsForSpark(files))
        .load(asPattern(folder))
        .select(FileSource.METADATA + ".file_path")
        .as(Encoders.STRING())
        .filter(differs)
        .isEmpty();
  }

  private static Map<String, String> optionsForSpark(FileSource files) {
    Map<String, String> options = new HashMap<>(files.options());
    // The partition columns are read by Lakespec, so Spark need not look for any.
    if (!files.partitions().isEmpty()) {
      options.put("recursiveFileLookup", "true");
    }
    options.replaceAll(
        (key, value) -> key.endsWith("RebaseMode") ? value.toUpperCase(Locale.ROOT) : value);
    return options;
  }

  private static Dataset<Row> open(
      FileSource files,
      String format,
      StructType schema,
      Path folder,
      boolean exists,
      SparkStatements spark) {
    Map<String, String> options = optionsForSpark(files);
    String pattern = asPattern(folder);
    return files.stream()
        ? spark
            .session()
            .readStream()
            .format(format)
            .schema(schema)
            .options(options)
            // By default a file is skipped if it is a week older than the newest.
            .option("maxFileAge", "36500d")
            .option("basePath", folder.toString())
            // Spark refuses a missing folder, but accepts a glob that matches nothing.
            .load(exists ? pattern : pattern + "/*")
        : spark
            .session()
            .read()
            .format(format)
            .schema(schema)
            .options(options)
            .load(exists ? new String[] {pattern} : new String[0]);
  }

  /**
   * Adds the partition columns. The filter makes Spark check every file's schema, even if the query
   * selects no partition column.
   */
  private static Dataset<Row> withPartitions(
      Dataset<Row> rows, FileShape shape, MatchingParquet matching) {
    var metadata = functions.col(FileSource.METADATA);
    var ofFile = functions.udf(matching, shape.rowSchema()).apply(metadata.getField("file_path"));
    List<String> inFiles = List.of(shape.fileSchema().fieldNames());
    return rows.filter(ofFile.isNotNull())
        .select(
            Stream.concat(
                    Arrays.stream(shape.rowSchema().fieldNames())
                        .map(
                            name ->
                                inFiles.contains(name)
                                    ? functions.col(Quote.name(name))
                                    : ofFile.getField(name).as(name)),
                    Stream.of(
                        metadata
                            .dropFields(CollectionConverters.asScala(List.of("row_index")).toList())
                            .as(FileSource.METADATA)))
                .toArray(org.apache.spark.sql.Column[]::new));
  }

  public static String asPattern(Path folder) {
    return Location.asGlob(folder.toString());
  }

  static String noFiles(EntityName files, String folder, boolean exists) {
    return files + " has no files: " + folder + (exists ? " is empty" : " does not exist");
  }
}
