package dev.lakespec.program.plan;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Display;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An edit that changes which rows or values a load produces. It needs no step in a plan, since the
 * next run simply uses the new rule.
 *
 * @param object an entity, or {@link LoadRules#ASSERTIONS}
 * @param from null for a rule that is new
 * @param to null for a rule that is gone
 * @param violations how many stored rows violate the new rule, if they were counted
 * @param uncounted why the count failed, if it did
 */
public record RuleChange(
    String object,
    String rule,
    @Nullable String from,
    @Nullable String to,
    @Nullable Long violations,
    @Nullable String uncounted) {
  /**
   * The most characters of a rule that is shown whole. Of a longer rule, only the part that differs
   * is shown, with {@link #CONTEXT_TOKENS} tokens on either side.
   */
  private static final int MAX_LENGTH_SHOWN_WHOLE = 120;

  private static final int CONTEXT_TOKENS = 4;

  public RuleChange violatedBy(long rows) {
    return new RuleChange(object, rule, from, to, rows, null);
  }

  public RuleChange uncounted(String why) {
    return new RuleChange(object, rule, from, to, null, why);
  }

  /** The old and the new text, each on one line. */
  public List<String> sides() {
    List<String> before = words(from);
    List<String> after = words(to);
    int start = 0;
    int end = 0;
    if (String.join("", before).length() > MAX_LENGTH_SHOWN_WHOLE
        || String.join("", after).length() > MAX_LENGTH_SHOWN_WHOLE) {
      int shorter = Math.min(before.size(), after.size());
      while (start < shorter && before.get(start).strip().equals(after.get(start).strip())) {
        start++;
      }
      while (end < shorter - start
          && before
              .get(before.size() - 1 - end)
              .strip()
              .equals(after.get(after.size() - 1 - end).strip())) {
        end++;
      }
    }
    return List.of(excerpt(before, start, end), excerpt(after, start, end));
  }

  /**
   * A sentence that says how many stored rows violate the new rule, or why the count failed. Empty
   * if no count was attempted.
   */
  public Optional<String> finding() {
    if (violations == null) {
      return Optional.ofNullable(uncounted)
          .map(why -> "it could not be checked on the stored rows: " + why);
    }
    return Optional.of(
        violations == 0
            ? "no stored row violates it"
            : Display.count(violations, "stored row")
                + (violations == 1 ? " violates it" : " violate it"));
  }

  /**
   * The tokens of the SQL, without comments. A token that followed white space or a comment gets
   * one leading space.
   */
  private static List<String> words(@Nullable String sql) {
    List<String> words = new ArrayList<>();
    boolean spaced = false;
    for (Token token : SqlScanner.tokens(requireNonNullElse(sql, "none")).all()) {
      if (token.isCode()) {
        words.add((spaced ? " " : "") + token.text());
      }
      spaced = !token.isCode();
    }
    return words;
  }

  private static String excerpt(List<String> words, int sameAtStart, int sameAtEnd) {
    int first = Math.max(0, sameAtStart - CONTEXT_TOKENS);
    int last = words.size() - Math.max(0, sameAtEnd - CONTEXT_TOKENS);
    return (first > 0 ? "… " : "")
        + String.join("", words.subList(first, last)).strip()
        + (last < words.size() ? " …" : "");
  }
}
