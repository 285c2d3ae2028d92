package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.source.Name;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The parts of a spec that decide which rows and values a load produces, but do not appear in any
 * table's definition, such as queries and expectations. Each rule is written as in a spec, with
 * macros inlined and variables filled in, so that its text stays the same from one version of
 * Lakespec to the next.
 *
 * @param byObject for each entity, and for {@link #ASSERTIONS}: the text of each rule, by its name
 */
@Unstable
public record LoadRules(SortedMap<String, Map<String, String>> byObject) {
  public static final LoadRules NONE = new LoadRules(new TreeMap<>());
  public static final String ASSERTIONS = "assertions";
  public static final String QUERY = "query";

  public static String nameOfAssertion(String name) {
    return "assertion " + Name.key(name);
  }
}
