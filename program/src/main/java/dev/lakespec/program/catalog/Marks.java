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

/** The properties in which a lake keeps what Lakespec must remember. There is no other state. */
public final class Marks {
  public static final String PREFIX = "lakespec.";

  /** The version of these marks. */
  public static final String FORMAT = PREFIX + "format";

  public static final String CURRENT_FORMAT = "1";

  /** The lake that owns the object. */
  public static final String LAKE = PREFIX + "lake";

  public static final String UNNAMED = "unnamed";

  /** On a schema: the environment that made it, so that it is searched for tables that are gone. */
  public static final String ENVIRONMENT = PREFIX + "environment";

  /** On a schema: its comment, once changed. Hive 2.3 takes a new one and keeps the old. */
  public static final String COMMENT = PREFIX + "comment";

  /** On a view: the columns with a comment of their own. The others show their table's. */
  public static final String COMMENTED = PREFIX + "commented";

  /** The properties that the spec set, which alone may be removed again. */
  public static final String PROPERTIES = PREFIX + "properties";

  /** How a table is filled. One that others write has no such mark. */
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

  /** Where a streamed entity's checkpoint lies. */
  public static final String CHECKPOINT = PREFIX + "checkpoint";

  /** Why the checkpoint cannot go on. A full refresh removes it. */
  public static final String REFRESH = PREFIX + "refresh";

  /** The columns that the files were last Z-ordered by. */
  public static final String ZORDER = PREFIX + "zorder";

  /** What the marks start with that list an object's masks, keys, grants and the like. */
  public static final String GOVERNANCE = PREFIX + "governs.";

  /** The column that was added in place, until it has been filled. */
  public static final String FILLING = PREFIX + "filling";

  /** On the working table of a rewrite or a relocation: the table that it is a copy of. */
  public static final String COPY_OF = PREFIX + "copyOf";

  /** On a table that a SQL client has emptied: the working table that holds its rows. */
  public static final String PENDING = PREFIX + "pending";

  /** On a folder that a relocation has closed to writers: the version of the commit that did. */
  public static final String CLOSED = PREFIX + "closed";

  /**
   * On a protected table that a migration has closed to other readers: the row filter that does so.
   */
  public static final String SEALED = PREFIX + "sealed";

  /**
   * Which columns have held personal data; see {@link PersonalMemory}. It is never a difference.
   */
  public static final String PERSONAL = PREFIX + "personal";

  /** On a table with history whose columns changed, until its versions were worked out again. */
  public static final String REBUILD = PREFIX + "rebuild";

  /** SQL hides the value of a property that has one of these words, as a column's name well may. */
  private static final Pattern REDACTED =
      Pattern.compile("(?i)u(?=rl)|s(?=ecret)|p(?=assword)|(?<!\\\\)t(?=oken)|a(?=ccess\\.?key)");

  private Marks() {}

  /** JSON as the value of a mark, spelled so that SQL does not hide it. */
  public static String json(JsonNode value) {
    return REDACTED
        .matcher(Json.line(value))
        .replaceAll(letter -> "\\\\u%04x".formatted((int) letter.group().charAt(0)));
  }

  /** The marks of anything that {@code lake} owns. */
  public static SortedMap<String, String> of(@Nullable String lake) {
    return new TreeMap<>(Map.of(FORMAT, CURRENT_FORMAT, LAKE, requireNonNullElse(lake, UNNAMED)));
  }

  /**
   * Whether SQL has hidden a property's value, as it does one with a word such as {@code url} or
   * {@code token}.
   */
  public static boolean isRedacted(@Nullable String value) {
    return value != null && value.endsWith("(redacted)");
  }

  public static boolean isMark(String key) {
    return key.startsWith(PREFIX);
  }

  /** Several names as one value. */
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

  /** Short enough to read, and long enough that two texts never share one by chance. */
  public static String digest(String text) {
    return Digest.of(text.getBytes(UTF_8)).substring(0, 16);
  }
}
