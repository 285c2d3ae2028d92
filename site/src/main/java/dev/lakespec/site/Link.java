package dev.lakespec.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text that may lead to a page. {@code page} starts at the site's root. */
record Link(String text, @Nullable String page) {
  static Link plain(String text) {
    return new Link(text, null);
  }

  /** The parts of the text between which a line may break, so that a path breaks after a slash. */
  List<String> pieces() {
    return List.of(text.split("(?<=/)", -1));
  }
}
