package dev.lakespec.site;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A block of code that a reader can fold and copy. */
record Script(String title, boolean open, List<Highlighted> pieces) {
  /** The first is open. */
  static List<Script> of(Map<String, String> texts) {
    List<Script> scripts = new ArrayList<>();
    texts.forEach(
        (title, text) -> scripts.add(new Script(title, scripts.isEmpty(), Highlighted.of(text))));
    return scripts;
  }
}
