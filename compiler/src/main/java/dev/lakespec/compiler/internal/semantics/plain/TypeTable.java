package dev.lakespec.compiler.internal.semantics.plain;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.text.Resources;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Catalyst's answers about functions and operators, read from {@code types.txt}. {@code
 * TypeTableTest} writes that file, and fails if it is out of date.
 */
public final class TypeTable {
  public static final String RESOURCE = "types.txt";

  /** The fields of a line have this between them. */
  public static final String SEPARATOR = "\t";

  /** The result has the type of the decimal arguments, if those all have the same. */
  public static final String SAME_DECIMAL = "SAME";

  /** The result is a decimal whose precision and scale the table does not know. */
  public static final String SOME_DECIMAL = "SOME";

  /** The rest of each line, by its first field. */
  private static final Map<String, List<String>> LINES = new HashMap<>();

  static {
    for (String line : Resources.lines(TypeTable.class, RESOURCE)) {
      int end = line.indexOf(SEPARATOR);
      LINES
          .computeIfAbsent(line.substring(0, end), any -> new ArrayList<>())
          .add(line.substring(end + 1));
    }
  }

  private static final Set<String> KEYWORDS = words("@keywords");
  private static final Set<String> FUNCTIONS = words("@functions");
  private static final Map<String, Map<String, Answer>> FORMS = new ConcurrentHashMap<>();

  private TypeTable() {}

  /**
   * What Catalyst says of one form with one signature.
   *
   * @param type null for a decimal whose precision and scale are not fixed
   * @param keepsDecimal see {@link #SAME_DECIMAL}
   * @param flows how the arguments reach the result, in the order of the result's origins
   */
  record Answer(
      boolean aggregates, @Nullable SqlType type, boolean keepsDecimal, List<Flow> flows) {}

  record Flow(int argument, Origin.Way way) {}

  private static Set<String> words(String field) {
    Set<String> words = new HashSet<>();
    LINES
        .getOrDefault(field, List.of())
        .forEach(line -> Collections.addAll(words, StringUtils.split(line)));
    return Collections.unmodifiableSet(words);
  }

  /** The names of Spark's built-in functions. */
  public static Set<String> functions() {
    return FUNCTIONS;
  }

  /** Whether a word in lower case is a keyword of Spark's grammar, reserved or not. */
  public static boolean isKeyword(String word) {
    return KEYWORDS.contains(word);
  }

  static boolean knows(String form) {
    return LINES.containsKey(form);
  }

  /** The type that a word in lower case names. */
  static @Nullable SqlType typeNamed(String word) {
    Answer cast = word.equals("decimal") ? null : find("cast " + word, "(n)");
    return cast == null ? null : cast.type();
  }

  /**
   * Null if Catalyst refuses the call, if its answer depends on the values of literals, or if it
   * was never asked.
   *
   * @param signature the {@linkplain Operand#letter letters} of the arguments, in parentheses
   */
  static @Nullable Answer find(String form, String signature) {
    return knows(form) ? FORMS.computeIfAbsent(form, TypeTable::answersOf).get(signature) : null;
  }

  private static Map<String, Answer> answersOf(String form) {
    Map<String, Answer> answers = new HashMap<>();
    for (String line : requireNonNull(LINES.get(form))) {
      String[] fields = StringUtils.splitPreserveAllTokens(line, SEPARATOR);
      List<Flow> flows = new ArrayList<>();
      for (String flow : StringUtils.split(fields[2])) {
        flows.add(new Flow(flow.charAt(0) - '0', Origin.Way.valueOf(flow.substring(2))));
      }
      Answer answer =
          new Answer(
              fields[0].equals("aggregate"),
              typeOf(fields[1]),
              fields[1].equals(SAME_DECIMAL),
              flows);
      for (String signature : StringUtils.split(fields[3])) {
        answers.put(signature, answer);
      }
    }
    return answers;
  }

  private static @Nullable SqlType typeOf(String field) {
    if (field.equals(SAME_DECIMAL) || field.equals(SOME_DECIMAL)) {
      return null;
    }
    String[] parts = StringUtils.split(field, "(,)");
    return parts.length == 1
        ? Types.scalar(field)
        : new SqlType.Decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
  }
}
