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
 * Allocates the identifiers of one Java scope. This class and JavaPoet's {@code $S} are the only
 * places where a user's text becomes Java source.
 */
final class JavaNames {
  private final NameAllocator allocator = new NameAllocator();

  /**
   * The names taken so far, in lower case. Type names must differ in more than letter case, since
   * classes are files and some file systems ignore case. Null in a scope where names may differ in
   * case alone.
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
   * A scope for the components of a record. It reserves the names that Java forbids for a
   * component, and those that would hide a package that the generated code refers to.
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

  /** Reserves and returns a name, with underscores appended if it is a keyword or already taken. */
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

  /**
   * Splits a name into lower-case words. A name with no letter or digit gives the word {@code
   * column}.
   */
  private static List<String> words(String text) {
    List<String> words =
        Pattern.compile("[^\\p{L}\\p{Nd}\\p{M}]+|(?<=\\p{Ll})(?=\\p{Lu})")
            .splitAsStream(Display.shortened(text, 60))
            .filter(word -> !word.isEmpty())
            .map(Name::key)
            .toList();
    return words.isEmpty() ? List.of("column") : words;
  }

  /**
   * Escapes text for a Javadoc comment, so that it cannot end the comment or be read as a tag, HTML
   * or a Unicode escape.
   */
  static String javadoc(String text) {
    return Pattern.compile("[&<>@\\\\]|(?<=\\*)/")
        .matcher(text.replaceAll("[\\s\\p{Cc}]+", " "))
        .replaceAll(found -> "&#" + (int) found.group().charAt(0) + ";");
  }
}
