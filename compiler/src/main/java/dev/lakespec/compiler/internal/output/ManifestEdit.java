package dev.lakespec.compiler.internal.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.text.Json;
import java.util.List;
import java.util.Optional;

/**
 * Carries an edit over from the manifest of a part of a project to that of the whole. It does so
 * only for the definitions and the rules, which have the texts of queries or digests of those. Each
 * object has one line there, and no entity is compiled from another's.
 */
public final class ManifestEdit {
  private ManifestEdit() {}

  public static boolean changesOnlyTexts(String before, String after) {
    return withoutTexts(before).equals(withoutTexts(after))
        && before.lines().count() == after.lines().count();
  }

  private static JsonNode withoutTexts(String manifest) {
    JsonNode document = Json.read(manifest).orElseThrow();
    document.withObject("/job").remove("definitions");
    if (document.at("/job/records") instanceof ObjectNode records) {
      records.remove("rules");
    }
    return document;
  }

  /** Empty unless each line that the edit changes stands once in the whole manifest. */
  public static Optional<String> applied(String whole, String before, String after) {
    List<String> earlier = before.lines().toList();
    List<String> later = after.lines().toList();
    String text = whole;
    for (int at = 0; at < earlier.size(); at++) {
      if (!earlier.get(at).equals(later.get(at))) {
        // The line that is last in the part may have a comma after it in the whole.
        String line = "\n" + earlier.get(at).replaceFirst(",$", "");
        if (!text.contains(line) || text.indexOf(line) != text.lastIndexOf(line)) {
          return Optional.empty();
        }
        text = text.replace(line, "\n" + later.get(at).replaceFirst(",$", ""));
      }
    }
    return Optional.of(text);
  }
}
