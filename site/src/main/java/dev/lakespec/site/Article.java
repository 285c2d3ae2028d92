package dev.lakespec.site;

import java.util.List;

/**
 * The page of an assertion, a test, a flow, a private view or a template's instance.
 *
 * @param tables those on whose pages it is listed
 */
record Article(
    Kind kind,
    String name,
    String page,
    String comment,
    List<Fact> facts,
    List<Script> scripts,
    List<Node> tables,
    List<Use> uses) {
  enum Kind {
    ASSERTION("assertion", "Assertions"),
    TEST("test", "Tests"),
    FLOW("flow", "Flows"),
    PRIVATE_VIEW("private view", "Private views"),
    INSTANCE("instance", "Instances of templates");

    final String label;
    final String heading;

    Kind(String label, String heading) {
      this.label = label;
      this.heading = heading;
    }
  }

  Link link() {
    return new Link(name, page);
  }
}
