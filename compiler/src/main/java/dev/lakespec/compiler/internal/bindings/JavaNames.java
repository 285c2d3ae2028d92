package dev.lakespec.compiler.internal.bindings;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.NameAllocator;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Display;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names of one scope in Java. With JavaPoet's {@code $S}, the one place where a user's text
 * becomes Java.
 */
final class JavaNames {
  private final NameAllocator allocator = new NameAllocator();

  /**
   * Classes are files, and some file systems ignore letter case. Null where case tells names apart.
   */
  private final @Nullable Set<String> lowerCase;

  private JavaNames(@Nullable Set<String> lowerCase, List<String> reserved) {
    this.lowerCase = lowerCase;
    reserved.forEach(this::take);
  }

  static JavaNames forTypes(String... reserved) {
    return new JavaNames(new HashSet<>(), List.of(reserved));
  }

  /**
   * Without what a record may not call a component, and what would hide a package or a constant.
   */
  static JavaNames forComponents() {
    return new JavaNames(
        null,
        List.of(
            "clone",
            "finalize",
            "getClass",
            "hashCode",
            "notify",
            "notifyAll",
            "toString",
            "wait",
            "toRow",
            "java",
            "org",
            "scala"));
  }

  static JavaNames forConstants() {
    return new JavaNames(null, List.of());
  }

  /** The name, with underscores after it if it is a keyword or taken. */
  String take(String wanted) {
    String name = allocator.newName(wanted);
    return lowerCase == null || lowerCase.add(Name.key(name)) ? name : take(name + "_");
  }

  static String upperCamel(String text) {
    return words(text).stream()
        .map(word -> org.apache.commons.text.WordUtils.capitalize(word))
        .collect(joining());
  }

  static String lowerCamel(String text) {
    return org.apache.commons.text.WordUtils.uncapitalize(upperCamel(text));
  }

  static String constant(String text) {
    return String.join("_", words(text)).toUpperCase(Locale.ROOT);
  }

  /** In lower case. A name with no letter or digit is {@code column}. */
  private static List<String> words(String text) {
    List<String> words =
        Pattern.compile("[^\\p{L}\\p{Nd}\\p{M}]+|(?<=\\p{Ll})(?=\\p{Lu})")
            .splitAsStream(Display.shortened(text, 60))
            .filter(word -> !word.isEmpty())
            .map(Name::key)
            .toList();
    return words.isEmpty() ? List.of("column") : words;
  }

  /** Text that can neither end a Javadoc comment nor be a tag, HTML or a Unicode escape in it. */
  static String javadoc(String text) {
    return Pattern.compile("[&<>@\\\\]|(?<=\\*)/")
        .matcher(text.replaceAll("[\\s\\p{Cc}]+", " "))
        .replaceAll(found -> "&#" + (int) found.group().charAt(0) + ";");
  }
}
