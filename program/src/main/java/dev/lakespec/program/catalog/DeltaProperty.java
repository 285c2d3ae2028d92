package dev.lakespec.program.catalog;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Resources;
import dev.lakespec.program.text.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code delta.*} table property that a spec may set.
 *
 * @param values {@code boolean}, {@code interval}, {@code text}, a range {@code a..b}, or words
 *     between {@code |}
 * @param databricksOnly whether open-source Delta refuses the key, whatever its value
 * @param databricksValues additional values, which only Databricks accepts
 */
public record DeltaProperty(
    String key, String values, boolean databricksOnly, List<String> databricksValues) {
  public static final String APPEND_ONLY = "delta.appendOnly";
  public static final String CHANGE_FEED = "delta.enableChangeDataFeed";
  public static final String COLUMN_MAPPING = "delta.columnMapping.mode";
  public static final String TYPE_WIDENING = "delta.enableTypeWidening";
  public static final String INDEXED_COLUMNS = "delta.dataSkippingNumIndexedCols";
  public static final String STATISTICS_COLUMNS = "delta.dataSkippingStatsColumns";
  public static final String CONSTRAINT_PREFIX = "delta.constraints.";

  /** The {@code CHECK} by which a relocation closes the old folder to writers. */
  public static final String CLOSING_CHECK = "lakespec_relocated";

  public static final String FEATURE_PREFIX = "delta.feature.";

  public static final String READER_VERSION = "delta.minReaderVersion";
  public static final String WRITER_VERSION = "delta.minWriterVersion";

  private static final Pattern NEWER_READER =
      Pattern.compile(
          "(?i)delta\\.(enable(DeletionVectors|TypeWidening|VariantShredding)=true|columnMapping.mode=(name|id)|checkpointPolicy=v2|minReaderVersion=[23]"
              + "|feature\\.(columnMapping|deletionVectors|timestampNtz|typeWidening|v2Checkpoint|vacuumProtocolCheck|variant).*)");
  private static final Pattern INTERVAL =
      Pattern.compile(
          "(?i)\\s*(interval\\s+)?(\\d{1,9}\\s+(week|day|hour|minute|second|millisecond|microsecond)s?\\s*)++");
  private static final Map<String, DeltaProperty> KNOWN = new LinkedHashMap<>();

  static {
    for (String line : Resources.lines(DeltaProperty.class, "properties.txt")) {
      List<String> words = List.of(line.split(" ", -1));
      KNOWN.put(
          Name.key(words.get(0)),
          new DeltaProperty(
              words.get(0), words.get(1), words.size() == 3, words.stream().skip(3).toList()));
    }
  }

  public static List<DeltaProperty> all() {
    return List.copyOf(KNOWN.values());
  }

  public static Optional<DeltaProperty> find(String key) {
    return Optional.ofNullable(KNOWN.get(Name.key(key)));
  }

  /** The key in the letter case in which Delta stores it. */
  public static String canonical(String key) {
    return find(key).map(DeltaProperty::key).orElse(key);
  }

  /** Whether Databricks accepts this setting, and open-source Delta does not. */
  public static boolean needsDatabricks(String key, String value) {
    return find(key)
        .filter(known -> known.databricksOnly || known.databricksValues.contains(value))
        .isPresent();
  }

  public static boolean isOn(Map<String, String> properties, String key) {
    return Boolean.parseBoolean(properties.get(key));
  }

  public static boolean mapsColumns(Map<String, String> properties) {
    return !properties.getOrDefault(COLUMN_MAPPING, "none").equalsIgnoreCase("none");
  }

  /**
   * Whether the key raises the table's Delta protocol version or features. Removing the property
   * does not lower the protocol again.
   */
  public static boolean isProtocol(String key) {
    return key.startsWith(FEATURE_PREFIX)
        || key.equals(READER_VERSION)
        || key.equals(WRITER_VERSION);
  }

  /**
   * Whether a table's existing value of a property already meets the wanted value, so that a plan
   * need not change it. A higher protocol version meets a lower one.
   */
  public static boolean satisfies(String key, @Nullable String existing, String wanted) {
    if (existing == null) {
      return false;
    }
    if (isProtocol(key)) {
      return key.startsWith(FEATURE_PREFIX) || existing.compareTo(wanted) >= 0;
    }
    return find(key).filter(known -> known.values.equals("boolean")).isPresent()
        ? existing.equalsIgnoreCase(wanted)
        : existing.equals(wanted);
  }

  /**
   * Whether this setting makes the table unreadable for clients that support only version 1 of
   * Delta's reader protocol.
   */
  public static boolean needsNewerReader(String key, String value) {
    return NEWER_READER.matcher(key + "=" + value).matches();
  }

  /** If the value is invalid for this property, a description of the valid values. */
  public Optional<String> refusal(String value) {
    if (values.equals("text")) {
      return Optional.empty();
    }
    if (values.equals("interval")) {
      return INTERVAL.matcher(value).matches()
          ? Optional.empty()
          : Optional.of("a time in weeks, days or less, such as `interval 30 days`");
    }
    if (values.contains("..")) {
      String[] ends = values.split("\\.\\.", -1);
      boolean inRange =
          value.matches("-?\\d{1,10}")
              && Long.parseLong(value) >= Long.parseLong(ends[0])
              && Long.parseLong(value) <= Long.parseLong(ends[1]);
      return inRange
          ? Optional.empty()
          : Optional.of("a whole number from " + ends[0] + " to " + ends[1]);
    }
    List<String> words =
        Lists.concat(
            List.of(values.replace("boolean", "true|false").split("\\|", -1)), databricksValues);
    boolean known =
        words.contains(value) || (values.equals("boolean") && words.contains(Name.key(value)));
    return known ? Optional.empty() : Optional.of(Suggestions.oneOf(words));
  }
}
