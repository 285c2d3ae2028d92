package dev.lakespec.program.text;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import java.util.Locale;

/** How text looks on a terminal. */
public final class Display {
  /** What a message shows in place of a sensitive value. */
  public static final String HIDDEN = "(sensitive)";

  private Display() {}

  /**
   * The number of terminal cells that the text takes. A wide character, as in Japanese or an emoji,
   * takes two, and a combining accent takes none.
   */
  public static int width(String text) {
    return text.codePoints().map(Display::width).sum();
  }

  private static int width(int codePoint) {
    if (codePoint < 0x300) {
      return 1;
    }
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    int width = UCharacter.getIntPropertyValue(codePoint, UProperty.EAST_ASIAN_WIDTH);
    return width == UCharacter.EastAsianWidth.WIDE || width == UCharacter.EastAsianWidth.FULLWIDTH
        ? 2
        : 1;
  }

  /**
   * The text on one line, with every control character escaped or replaced, so that the text cannot
   * control a terminal.
   */
  public static String printable(String text) {
    return text.replace("\n", "\\n")
        .replace("\r", "\\r")
        .replace("\t", "\\t")
        .replaceAll("\\p{Cc}", "\uFFFD");
  }

  /** At most {@code length} code points, ending in an ellipsis if some were cut. */
  public static String shortened(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…";
  }

  /** A number with its noun, such as {@code 1 row} or {@code 1,200 rows}. */
  public static String count(long number, String noun) {
    String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    // String.format would load a locale's data, which takes a twentieth of a short command's time.
    return Long.toString(number).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",")
        + " "
        + (number == 1 ? noun : plural);
  }

  /** A size in decimal units, such as {@code 3.4 MB}. */
  public static String bytes(long count) {
    int unit = count < 1000 ? 0 : (int) (Math.log10((double) count) / 3);
    return unit == 0
        ? count(count, "byte")
        : String.format(
            Locale.ROOT,
            "%.1f %cB",
            (double) count / Math.pow(1000, unit),
            "kMGTPE".charAt(unit - 1));
  }
}
