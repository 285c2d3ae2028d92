package dev.lakespec.program.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.text.Digest;
import dev.lakespec.program.text.Json;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code lakespec.*} properties, called marks, that Lakespec stores on schemas, tables and
 * views. They hold what a plan needs to know about an object beyond its definition.
 */
public final class Marks {
  public static final String PREFIX = "lakespec.";

  /** The version of these marks. */
  public static final String FORMAT = PREFIX + "format";

  public static final String CURRENT_FORMAT = "1";

  /** The lake that owns the object. */
  public static final String LAKE = PREFIX + "lake";

  public static final String UNNAMED = "unnamed";

  /**
   * On a schema: the environment that created it. A plan searches such a schema for tables to drop
   * even after its layer has left the spec.
   */
  public static final String ENVIRONMENT = PREFIX + "environment";

  /**
   * On a schema: its comment, if that was changed after the schema was created. Hive 2.3 accepts a
   * new comment but keeps the old one.
   */
  public static final String COMMENT = PREFIX + "comment";

  /**
   * On a view: the columns that have a comment of their own. The other columns show the comment of
   * the table column that they come from.
   */
  public static final String COMMENTED = PREFIX + "commented";

  /** The keys of the properties that the spec set. A plan removes no other property. */
  public static final String PROPERTIES = PREFIX + "properties";

  /**
   * How a table is loaded: {@link #RECOMPUTED} or {@link #STREAMED}. A table that other programs
   * write does not have this mark.
   */
  public static final String LOAD = PREFIX + "load";

  public static final String RECOMPUTED = "recomputed";
  public static final String STREAMED = "streamed";

  /** The tables and folders that a streamed entity reads, in the order of its checkpoint. */
  public static final String STREAMS = PREFIX + "streams";

  /** A digest of a streamed entity's query, and whether the query keeps state. */
  public static final String QUERY = PREFIX + "query";

  /**
   * How a streamed entity is merged: its columns as {@code key=}, {@code sequence=} and {@code
   * on=}, their types, and {@code history}.
   */
  public static final String MERGE = PREFIX + "merge";

  /** The {@link FlowState} of each {@code FLOW} of the entity, as JSON. */
  public static final String FLOWS = PREFIX + "flows";

  /**
   * The flows that were removed or renamed; see {@link FlowMemory}. This mark is ignored when a
   * table is compared with its spec.
   */
  public static final String EARLIER_FLOWS = PREFIX + "earlierFlows";

  /** Where a streamed entity's checkpoint lies. */
  public static final String CHECKPOINT = PREFIX + "checkpoint";

  /** Why the stream cannot continue from its checkpoint. A full refresh removes this mark. */
  public static final String REFRESH = PREFIX + "refresh";

  /** The columns that the files were last Z-ordered by. */
  public static final String ZORDER = PREFIX + "zorder";

  /** The prefix of the marks that list an object's masks, keys, grants and so on. */
  public static final String GOVERNANCE = PREFIX + "governs.";

  /**
   * The name of a column that was added without a rewrite. The mark is removed when the existing
   * rows have their values in that column.
   */
  public static final String FILLING = PREFIX + "filling";

  /** On the working table of a rewrite or a relocation: the table that it is a copy of. */
  public static final String COPY_OF = PREFIX + "copyOf";

  /** On a table that a SQL client has emptied: the working table that holds its rows. */
  public static final String PENDING = PREFIX + "pending";

  /**
   * On a folder that a relocation has closed to writers: the table's last version before it was
   * closed, and then its value of {@code delta.appendOnly} at that time, if it had one.
   */
  public static final String CLOSED = PREFIX + "closed";

  /**
   * On a protected table that a migration has closed to other readers: the row filter that does so.
   */
  public static final String SEALED = PREFIX + "sealed";

  /**
   * Which columns have held personal data; see {@link PersonalMemory}. This mark is ignored when a
   * table is compared with its spec.
   */
  public static final String PERSONAL = PREFIX + "personal";

  /**
   * On a shallow clone: the environment of its original, and the file in which the clone has noted
   * itself there, as JSON.
   */
  public static final String CLONE = PREFIX + "clone";

  /**
   * On a table with history whose columns changed. The mark is removed when the versions of each
   * key have been recomputed from the events table.
   */
  public static final String REBUILD = PREFIX + "rebuild";

  /**
   * Spark redacts the value of a property that contains {@code url}, {@code secret}, {@code
   * password}, {@code token} or {@code access.key}, and a column's name may well contain such a
   * word. This pattern matches the first letter of each of those words.
   */
  private static final Pattern START_OF_REDACTED_WORD =
      Pattern.compile("(?i)u(?=rl)|s(?=ecret)|p(?=assword)|(?<!\\\\)t(?=oken)|a(?=ccess\\.?key)");

  private Marks() {}

  /**
   * JSON as the value of a mark. The first letter of each word that Spark would redact is written
   * as a Unicode escape, so that the mark can be read back through SQL.
   */
  public static String json(JsonNode value) {
    return START_OF_REDACTED_WORD
        .matcher(Json.line(value))
        .replaceAll(letter -> "\\\\u%04x".formatted((int) letter.group().charAt(0)));
  }

  /** The marks of anything that {@code lake} owns. */
  public static SortedMap<String, String> of(@Nullable String lake) {
    return new TreeMap<>(Map.of(FORMAT, CURRENT_FORMAT, LAKE, requireNonNullElse(lake, UNNAMED)));
  }

  /**
   * Whether Spark has redacted a property's value, which it does if the value contains a word such
   * as {@code url} or {@code token}.
   */
  public static boolean isRedacted(@Nullable String value) {
    return value != null && value.endsWith("(redacted)");
  }

  public static boolean isMark(String key) {
    return key.startsWith(PREFIX);
  }

  /** Joins names with commas into the value of one mark. {@link #split} is the inverse. */
  public static String join(Collection<String> names) {
    return names.stream()
        .map(name -> name.replace("%", "%25").replace(",", "%2C"))
        .collect(joining(","));
  }

  public static List<String> split(@Nullable String value) {
    return value == null
        ? List.of()
        : Arrays.stream(value.split(",", -1))
            .map(name -> name.replace("%2C", ",").replace("%25", "%"))
            .toList();
  }

  /**
   * The first 16 hexadecimal digits of the text's SHA-256: short enough to read, and long enough
   * that two texts do not get the same digest by chance.
   */
  public static String digest(String text) {
    return Digest.of(text.getBytes(UTF_8)).substring(0, 16);
  }
}
