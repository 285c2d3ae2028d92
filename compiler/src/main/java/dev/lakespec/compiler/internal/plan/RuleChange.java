package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.internal.layout.LoadRules;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An edit that changes which rows or values a load gives. It takes no step: the next run uses it.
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
  /** A longer rule is shown only where it differs, with this many tokens on either side. */
  private static final int SHOWN_WHOLE = 120;

  private static final int CONTEXT = 4;

  /** Entities of which the earlier rules know nothing are new, and have no changes. */
  public static List<RuleChange> between(LoadRules earlier, Placement placement) {
    Map<String, String> oldNames = new HashMap<>();
    for (Entity entity : placement.model().entities().values()) {
      if (entity.renamedFrom() != null) {
        oldNames.put(entity.name().toString(), entity.renamedFrom().toString());
      }
    }
    List<RuleChange> changes = new ArrayList<>();
    LoadRules.of(placement)
        .byObject()
        .forEach(
            (object, now) -> {
              Map<String, String> before =
                  earlier
                      .byObject()
                      .getOrDefault(
                          object, earlier.byObject().get(oldNames.getOrDefault(object, object)));
              if (before != null) {
                Stream.concat(before.keySet().stream(), now.keySet().stream())
                    .distinct()
                    .sorted(String.CASE_INSENSITIVE_ORDER)
                    .filter(rule -> differ(before.get(rule), now.get(rule)))
                    .forEach(
                        rule ->
                            changes.add(
                                new RuleChange(
                                    object, rule, before.get(rule), now.get(rule), null, null)));
              }
            });
    return changes;
  }

  private static boolean differ(@Nullable String from, @Nullable String to) {
    return from == null
        || to == null
        || (!from.equals(to) && !NormalSql.of(from).equals(NormalSql.of(to)));
  }

  public RuleChange violatedBy(long rows) {
    return new RuleChange(object, rule, from, to, rows, null);
  }

  public RuleChange uncounted(String why) {
    return new RuleChange(object, rule, from, to, null, why);
  }

  /** The old and the new text, each on one line. */
  List<String> sides() {
    List<String> before = words(from);
    List<String> after = words(to);
    int start = 0;
    int end = 0;
    if (String.join("", before).length() > SHOWN_WHOLE
        || String.join("", after).length() > SHOWN_WHOLE) {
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

  /** What the count of the stored rows found, if there was one. */
  Optional<String> finding() {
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

  /** The tokens without comments, each with one space before it if it had any. */
  private static List<String> words(@Nullable String sql) {
    List<String> words = new ArrayList<>();
    boolean spaced = false;
    for (Token token : Scanner.tokens(requireNonNullElse(sql, "none")).all()) {
      if (token.isCode()) {
        words.add((spaced ? " " : "") + token.text());
      }
      spaced = !token.isCode();
    }
    return words;
  }

  private static String excerpt(List<String> words, int sameAtStart, int sameAtEnd) {
    int first = Math.max(0, sameAtStart - CONTEXT);
    int last = words.size() - Math.max(0, sameAtEnd - CONTEXT);
    return (first > 0 ? "… " : "")
        + String.join("", words.subList(first, last)).strip()
        + (last < words.size() ? " …" : "");
  }
}
