package dev.lakespec.program.text;

import dev.lakespec.program.source.Name;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
public final class Suggestions {
  private Suggestions() {}

  /**
   * The candidate nearest to {@code given}, if any is near enough for {@code given} to be a typo of
   * it.
   */
  public static Optional<String> nearest(String given, Collection<String> candidates) {
    String wanted = Name.key(given);
    LevenshteinDistance distance =
        new LevenshteinDistance(Math.min(3, Math.max(1, wanted.length() / 3)));
    String best = null;
    int bestDistance = Integer.MAX_VALUE;
    for (String candidate : candidates) {
      String key = Name.key(candidate);
      int found = isSwap(wanted, key) ? 1 : distance.apply(wanted, key);
      boolean tie = found == bestDistance && best != null && candidate.compareTo(best) < 0;
      if (found >= 0 && found < wanted.length() && (found < bestDistance || tie)) {
        best = candidate;
        bestDistance = found;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Whether two words differ only by a swap of two neighbouring letters. A swap counts as one typo,
   * although its Levenshtein distance is two.
   */
  private static boolean isSwap(String one, String other) {
    if (one.length() != other.length()) {
      return false;
    }
    int at = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    return at >= 0
        && at + 1 < one.length()
        && one.charAt(at) == other.charAt(at + 1)
        && one.charAt(at + 1) == other.charAt(at)
        && one.endsWith(other.substring(at + 2));
  }

  public static String didYouMean(String given, Collection<String> candidates, String otherwise) {
    return nearest(given, candidates).map(near -> "did you mean `" + near + "`?").orElse(otherwise);
  }

  /** Lists alternatives, such as {@code `a`, `b` or `c`}. A long list is cut short. */
  public static String oneOf(Collection<String> words) {
    return either(words.stream().map(word -> "`" + word + "`").toList());
  }

  public static String either(List<String> phrases) {
    int shown = 12;
    if (phrases.size() > shown) {
      return String.join(", ", phrases.subList(0, shown))
          + " or "
          + (phrases.size() - shown)
          + " more";
    }
    int last = phrases.size() - 1;
    return last <= 0
        ? String.join("", phrases)
        : String.join(", ", phrases.subList(0, last)) + " or " + phrases.get(last);
  }
}
