package dev.lakespec.lsp.names;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** New text for a part of a file that an author wrote. */
public record Edit(Span span, String text) {
  public static Edit after(Span span, String text) {
    return new Edit(span.atEnd(), text);
  }

  public static Edit before(Span span, String text) {
    return new Edit(new Span(span.file(), span.start(), span.start()), text);
  }

  /** Removes a text and the white space before it, unless that ends a comment. */
  public static Edit removing(Span span) {
    String before = span.file().text().substring(0, span.start());
    int start = before.stripTrailing().length();
    return new Edit(
        before.substring(span.file().lineStart(start), start).contains("--")
            ? span
            : new Span(span.file(), start, span.end()),
        "");
  }

  /**
   * Each edited file's edits, in the order of the text. Texts that are inserted at one place keep
   * their order.
   */
  public static Map<SourceFile, List<Edit>> byFile(List<Edit> edits) {
    return edits.stream()
        .distinct()
        .sorted(comparing(Edit::span))
        .collect(groupingBy(edit -> edit.span.file(), LinkedHashMap::new, Collectors.toList()));
  }

  /** The text of each edited file, by its path. */
  public static Map<String, String> applied(List<Edit> edits) {
    Map<String, String> texts = new HashMap<>();
    byFile(edits)
        .forEach(
            (file, own) -> {
              StringBuilder text = new StringBuilder(file.text());
              for (int at = own.size() - 1; at >= 0; at--) {
                text.replace(own.get(at).span.start(), own.get(at).span.end(), own.get(at).text);
              }
              texts.put(file.path(), text.toString());
            });
    return texts;
  }
}
