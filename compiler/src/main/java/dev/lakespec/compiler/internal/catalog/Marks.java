package dev.lakespec.compiler.internal.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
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

  /** The properties that the spec set, which alone may be removed again. */
  public static final String PROPERTIES = PREFIX + "properties";

  /** How a table is filled: {@link #RECOMPUTED}, or {@link #STREAMED} and its sources in order. */
  public static final String LOAD = PREFIX + "load";

  public static final String RECOMPUTED = "recomputed";
  public static final String STREAMED = "streamed from ";

  /** On a view: the columns with a comment of their own. The others show their table's. */
  public static final String COMMENTED = PREFIX + "commented";

  private Marks() {}

  /** The marks of anything that {@code lake} owns. */
  public static SortedMap<String, String> of(@Nullable String lake) {
    return new TreeMap<>(Map.of(FORMAT, CURRENT_FORMAT, LAKE, requireNonNullElse(lake, UNNAMED)));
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
}
