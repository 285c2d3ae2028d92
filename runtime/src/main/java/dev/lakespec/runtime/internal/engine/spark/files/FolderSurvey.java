package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.Survey;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Shell;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Types;
import dev.lakespec.runtime.internal.engine.spark.delta.StoredColumns;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Works out how to read a local folder of files, and then reads it as a load would. So files that
 * pass here also load.
 */
public final class FolderSurvey {
  private static final Map<String, String> FORMATS =
      Map.of(
          "csv", "csv", "tsv", "csv", "psv", "csv", "txt", "csv", "json", "json", "jsonl", "json",
          "ndjson", "json", "parquet", "parquet", "avro", "avro", "orc", "orc");
  private static final List<String> OF_DATES = List.of("dateFormat", "timestampFormat");

  private final Path folder;
  private final String shown;
  private final Configuration settings = new Configuration();
  private final CompressionCodecFactory codecs = new CompressionCodecFactory(settings);
  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<String> remarks = new ArrayList<>();
  private final List<String> patterns = new ArrayList<>();
  private final List<Path> files;
  private final String format;

  /** The columns whose values the files themselves call text. */
  private final Set<String> quoted = new HashSet<>();

  private long rows;

  private FolderSurvey(Path folder, String shown, Map<String, String> given, List<Path> all) {
    this.folder = folder;
    this.shown = shown;
    String glob = given.get("pathGlobFilter");
    List<Path> matching =
        all.stream()
            .filter(
                file ->
                    glob == null || new GlobPattern(glob).matches(file.getFileName().toString()))
            .toList();
    Map<String, Long> endings =
        matching.stream().collect(groupingBy(FolderSurvey::endingOf, TreeMap::new, counting()));
    String ending =
        endings.keySet().stream()
            .max(
                Comparator.<String, Boolean>comparing(
                        each -> FORMATS.containsKey(Name.key(each)) && !each.equals("txt"))
                    .thenComparing(endings::get))
            .orElse("");
    this.format =
        Optional.ofNullable(given.get("format"))
            .map(Name::key)
            .orElse(FORMATS.getOrDefault(Name.key(ending), ""));
    if (!FORMATS.containsValue(format) || matching.isEmpty()) {
      throw new LakeFailure(
          shown
              + " has no Delta log, no SQL script, and no file whose name ends in the name of a format",
          "if its files are CSV, JSON, Parquet, Avro or ORC, say which, as in `--option format=csv`");
    }
    given.forEach(this::takeOption);
    boolean isMixed =
        glob == null
            && !ending.isEmpty()
            && endings.keySet().stream()
                .anyMatch(
                    other ->
                        !other.equals(ending)
                            && (other.equals("txt")
                                || !format.equals(FORMATS.get(Name.key(other)))));
    this.files =
        matching.stream()
            .filter(
                file ->
                    !isMixed
                        || new GlobPattern("*." + ending + "*")
                            .matches(file.getFileName().toString()))
            .toList();
    if (isMixed) {
      options.put("pathGlobFilter", "*." + ending + "*");
      remarks.add(
          "files without `."
              + ending
              + "` in their names are left out, such as "
              + folder.relativize(
                  matching.stream()
                      .filter(file -> !files.contains(file))
                      .findFirst()
                      .orElse(folder)));
    }
  }

  /**
   * {@code shown} names the folder in messages, and {@code given} has the options that the user
   * chose.
   */
  public static Survey of(Path folder, String shown, Map<String, String> given) throws IOException {
    Path real = folder.toRealPath();
    try (Stream<Path> all = Files.walk(real, FileVisitOption.FOLLOW_LINKS)) {
      return new FolderSurvey(
              real,
              shown,
              given,
              all.filter(Files::isRegularFile)
                  .filter(
                      file ->
                          StreamSupport.stream(real.relativize(file).spliterator(), false)
                              .noneMatch(name -> FileShape.isHidden(name.toString())))
                  .sorted()
                  .toList())
          .survey();
    } catch (LakeFailure failure) {
      throw new LakeFailure(
          failure.getMessage(), failure.hint() == null ? null : asFlags(failure.hint()));
    }
  }

  /** The readers' hints name options as a spec writes them. */
  private static String asFlags(String hint) {
    return Pattern.compile("`OPTIONS \\((.*?)\\)`")
        .matcher(hint)
        .replaceAll(
            list ->
                Matcher.quoteReplacement(
                    Pattern.compile("(\\w+) = ('(?:[^'\\\\]|\\\\.)*'|[^,]+)")
                        .matcher(list.group(1))
                        .results()
                        .map(
                            option ->
                                "--option "
                                    + Shell.word(
                                        option.group(1)
                                            + "="
                                            + (option.group(2).startsWith("'")
                                                ? Quote.stringValue(option.group(2))
                                                : option.group(2))))
                        .collect(joining(" ", "`", "`"))));
  }

  private static String endingOf(Path file) {
    return FilenameUtils.getExtension(
        file.getFileName().toString().replaceFirst("\\.(gz|bz2|zstd?|xz|lz4|snappy|deflate)$", ""));
  }

  private void takeOption(String key, String value) {
    if (key.equals("format")) {
      return;
    }
    String name =
        FileOptions.canonical(format, key)
            .orElseThrow(
                () ->
                    new LakeFailure(
                        "`" + key + "` is not an option of " + format + " files",
                        "they take " + String.join(", ", FileOptions.names(format))));
    FileOptions.refusal(format, name, value)
        .ifPresent(
            why -> {
              throw new LakeFailure("`" + key + "=" + value + "` cannot be used", why);
            });
    if (OF_DATES.contains(name)) {
      try {
        TypeGuess.formatterOf(value);
        patterns.add(value);
      } catch (IllegalArgumentException wrong) {
        throw new LakeFailure(
            "`" + value + "` is not a pattern of dates",
            "write it as in `--option dateFormat=dd/MM/yyyy`");
      }
    } else {
      options.put(name, value);
    }
  }

  private DataFile fileOf(Path file, StructType columns, List<String> partitions) {
    Map<String, String> all = FileOptions.defaults(format);
    all.putAll(options);
    return new DataFile(
        new FileShape(
            new org.apache.hadoop.fs.Path(folder.toUri()).toUri().getPath().replaceFirst("/$", ""),
            shown,
            format,
            columns,
            partitions,
            null,
            all,
            false),
        new org.apache.hadoop.fs.Path(file.toUri()));
  }

  private interface Reading {
    void of(DataFile file, Consumer<Closeable> opened) throws IOException;
  }

  private void eachFile(StructType columns, List<String> partitions, Reading reading) {
    for (Path path : files) {
      DataFile file = fileOf(path, columns, partitions);
      Deque<Closeable> opened = new ArrayDeque<>();
      try {
        if (Files.size(path) > 0) {
          reading.of(file, opened::push);
        }
      } catch (IOException failure) {
        throw FileRows.faultOf(
            file, failure, () -> Packing.unpack(file, settings, codecs, opened::push));
      } catch (UncheckedIOException failure) {
        throw FileRows.faultOf(
            file,
            requireNonNull(failure.getCause()),
            () -> Packing.unpack(file, settings, codecs, opened::push));
      } finally {
        opened.forEach(IOUtils::closeQuietly);
      }
    }
  }

  private FileText textOf(DataFile file, Consumer<Closeable> opened) throws IOException {
    return FileText.of(file, Packing.unpack(file, settings, codecs, opened));
  }

  private Survey survey() {
    StructType columns =
        format.equals("csv") ? ofCsv() : format.equals("json") ? ofJson() : ofTyped();
    if (columns.isEmpty()) {
      throw new LakeFailure(
          "the files in " + shown + " have no columns", "import a folder with some rows");
    }
    List<List<String>> keys =
        files.stream()
            .map(
                file ->
                    List.copyOf(
                        Partitions.hive(fileOf(file, new StructType(), List.of())).keySet()))
            .distinct()
            .toList();
    List<String> partitions = new ArrayList<>();
    for (String key : keys.size() == 1 ? keys.get(0) : List.<String>of()) {
      Optional<String> inFiles =
          Arrays.stream(columns.fieldNames()).filter(key::equalsIgnoreCase).findFirst();
      columns = inFiles.isPresent() ? columns : columns.add(key, DataTypes.StringType);
      partitions.add(inFiles.orElse(key));
    }
    if (keys.size() > 1) {
      remarks.add(
          "the files do not all lie in the same kind of folders, so no column is taken from the folders' names");
    }
    List<Survey.Found> found = read(columns, partitions);
    return new Survey(
        format,
        options,
        found,
        partitions,
        Math.min(rows, Survey.LIMIT),
        rows <= Survey.LIMIT,
        remarks);
  }

  private StructType ofCsv() {
    CsvLayout layout = new CsvLayout(options, remarks);
    eachFile(
        new StructType(), List.of(), (file, opened) -> layout.add(textOf(file, opened).head()));
    return layout.columns();
  }

  private StructType ofJson() {
    JsonLayout layout = new JsonLayout("");
    eachFile(
        new StructType(),
        List.of(),
        (file, opened) -> {
          JsonParser parser =
              JsonRows.factoryFor(file.shape()).createParser(textOf(file, opened).reader());
          try {
            for (JsonToken token = parser.nextToken();
                token != null && rows <= Survey.LIMIT;
                token = parser.nextToken()) {
              if (token == JsonToken.START_OBJECT) {
                rows++;
                layout.add(parser);
              }
            }
          } catch (JsonProcessingException malformed) {
            // The reader of a load says better what is wrong, and where.
            JsonRows reader =
                new JsonRows(
                    fileOf(Path.of(file.path().toUri().getPath()), layout.columns(), List.of()),
                    textOf(file, opened));
            @Nullable Object[] row = new Object[layout.columns().size() + 1];
            while (reader.next(row, new Misfits(file))) {
              Arrays.fill(row, null);
            }
            throw malformed;
          }
        });
    quoted.addAll(layout.quoted());
    return layout.columns();
  }

  private StructType ofTyped() {
    Map<String, StructField> columns = new LinkedHashMap<>();
    Set<Set<String>> lists = new HashSet<>();
    eachFile(
        new StructType(),
        List.of(),
        (file, opened) -> {
          List<StoredType.Field> fields = TypedRows.open(file, settings, opened).columns();
          lists.add(fields.stream().map(field -> Name.key(field.name())).collect(toSet()));
          fields.forEach(
              field ->
                  columns.merge(
                      Name.key(field.name()),
                      DataTypes.createStructField(field.name(), field.type().closest(), true),
                      FolderSurvey::wider));
        });
    if (lists.size() > 1) {
      options.putIfAbsent("allowMissingColumns", "true");
    }
    columns.replaceAll(
        (key, field) ->
            field.dataType() instanceof NullType
                ? DataTypes.createStructField(field.name(), DataTypes.StringType, true)
                : field);
    columns.values().forEach(field -> quoted.add(field.name()));
    return new StructType(columns.values().toArray(StructField[]::new));
  }

  private static StructField wider(StructField one, StructField other) {
    return DataTypes.createStructField(
        one.name(),
        Cast.canUpCast(other.dataType(), one.dataType())
            ? one.dataType()
            : Cast.canUpCast(one.dataType(), other.dataType())
                ? other.dataType()
                : DataTypes.StringType,
        true);
  }

  /** Reads the rows up to the limit, and the first row of each later file. */
  private List<Survey.Found> read(StructType columns, List<String> partitions) {
    List<TypeGuess> guesses =
        Arrays.stream(columns.fieldNames())
            .map(name -> new TypeGuess(quoted.contains(name), patterns))
            .toList();
    Map<Integer, Set<Object>> distinct = new HashMap<>();
    IntStream.range(0, Math.min(columns.size(), 20))
        .forEach(at -> distinct.put(at, new HashSet<>()));
    rows = 0;
    eachFile(
        columns,
        partitions,
        (file, opened) -> {
          RowReader reader =
              file.shape().isTyped()
                  ? new TypedRows(file, settings, opened)
                  : FileRows.openText(file, textOf(file, opened));
          @Nullable Object[] blank = Partitions.rowOf(file);
          Misfits misfits = new Misfits(file);
          for (@Nullable Object[] row = blank.clone();
              reader.next(row, misfits) && ++rows <= Survey.LIMIT;
              row = blank.clone()) {
            for (int at = 0; at < columns.size(); at++) {
              Object value = row[at];
              if (value instanceof String text) {
                guesses.get(at).add(text);
              }
              distinct.computeIfPresent(
                  at,
                  (any, seen) ->
                      value != null && value.toString().length() < 50 && seen.add(value)
                          ? seen
                          : null);
            }
          }
        });
    List<Survey.Found> found = new ArrayList<>();
    for (int at = 0; at < columns.size(); at++) {
      Column listed = StoredColumns.of(columns.fields()[at]).bare();
      boolean isUnique = rows > 1 && distinct.containsKey(at);
      found.add(
          listed.type().equals(Types.STRING)
              ? guesses.get(at).found(listed, isUnique, ";".equals(options.get("sep")))
              : new Survey.Found(
                  listed, listed.type(), null, Survey.Notation.PLAIN, null, isUnique, false));
    }
    return found;
  }
}
