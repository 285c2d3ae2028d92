package dev.lakespec.program.files;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file set or a topic as one load reads it, under the name of a temporary view.
 *
 * @param inOrder whether the order of its rows matters
 * @param hidden the hidden columns, such as {@link #METADATA}, that the view exposes as ordinary
 *     columns
 * @param columns the name and type of each column, as in DDL
 * @param partitions the columns that are read from the names of folders
 * @param topics null for files. Otherwise the rows are the records of these topics, and {@code
 *     path} is their {@link Topics#address}
 */
public record FileSource(
    EntityName entity,
    String view,
    boolean stream,
    boolean inOrder,
    List<String> hidden,
    String format,
    List<String> columns,
    List<String> partitions,
    @Nullable String pattern,
    String path,
    Map<String, String> options,
    @Nullable Topics topics) {
  /**
   * The option that is set for a file set which {@code COPY FROM} fills. Its files may have the
   * time of their originals in a note.
   */
  public static final String COPIES = "copies";

  /**
   * The option that, if it is false, makes a stream pass over the files that are there when it
   * first starts.
   */
  public static final String INCLUDE_EXISTING = "includeExistingFiles";

  /** The hidden column that describes the file of each row. */
  public static final String METADATA = "_metadata";

  /** The hidden column that holds the values which do not fit the file set's columns. */
  public static final String RESCUED_DATA = "_rescued_data";

  /** Both hidden columns, with their types. */
  public static final List<Column> HIDDEN =
      List.of(
          Column.of(
              METADATA,
              new SqlType.StructOf(
                  List.of(
                      Column.of("file_path", Types.STRING),
                      Column.of("file_name", Types.STRING),
                      Column.of("file_size", Types.BIGINT),
                      Column.of("file_block_start", Types.BIGINT),
                      Column.of("file_block_length", Types.BIGINT),
                      Column.of("file_modification_time", Types.TIMESTAMP)))),
          Column.of(RESCUED_DATA, Types.STRING));

  /** The hidden columns of a topic. */
  public static final List<Column> HIDDEN_IN_TOPICS =
      List.of(Column.of(METADATA, Topics.METADATA), Column.of(RESCUED_DATA, Types.STRING));

  /** The same source, with other options. */
  public FileSource with(Map<String, String> others) {
    return new FileSource(
        entity,
        view,
        stream,
        inOrder,
        hidden,
        format,
        columns,
        partitions,
        pattern,
        path,
        others,
        topics);
  }

  /** The same file set, in another file or folder. */
  public FileSource at(String otherPath) {
    return new FileSource(
        entity,
        view,
        stream,
        inOrder,
        hidden,
        format,
        columns,
        partitions,
        pattern,
        otherPath,
        options,
        topics);
  }

  /** The same file set, with {@link #METADATA} among the columns of its view. */
  public FileSource withMetadata() {
    return hidden.contains(METADATA)
        ? this
        : new FileSource(
            entity,
            view,
            stream,
            inOrder,
            Lists.plus(hidden, METADATA),
            format,
            columns,
            partitions,
            pattern,
            path,
            options,
            topics);
  }
}
