package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.text.Json;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The load rules with which each entity was last loaded. They are stored as properties of the run
 * log's table, because every engine can read properties without a Spark job, and can set them in
 * one commit that affects no stream.
 *
 * @param properties the current properties of the run log's table
 */
@Unstable
public record RuleRecord(RunLog log, Map<String, String> properties) {
  private record Stored(String of, Map<String, String> rules) {}

  /** Whether a newer Lakespec wrote the marks of the run log's table. */
  public boolean isTooNew() {
    return !Marks.CURRENT_FORMAT.equals(
        properties.getOrDefault(Marks.FORMAT, Marks.CURRENT_FORMAT));
  }

  public LoadRules rules() {
    SortedMap<String, Map<String, String>> byObject = new TreeMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(prefix())) {
            Json.read(value)
                .map(each -> Json.value(each, Stored.class))
                .ifPresent(stored -> byObject.put(stored.of(), stored.rules()));
          }
        });
    return new LoadRules(byObject);
  }

  /**
   * The statements that record these rules in place of the earlier ones; none if nothing differs.
   */
  public List<String> changeTo(LoadRules rules) {
    Map<String, String> wanted = new TreeMap<>(Map.of(Marks.FORMAT, Marks.CURRENT_FORMAT));
    rules
        .byObject()
        .forEach(
            (object, own) ->
                wanted.put(
                    prefix() + Marks.digest(object),
                    Marks.json(Json.tree(new Stored(object, own)))));
    List<String> gone =
        properties.keySet().stream()
            .filter(key -> key.startsWith(prefix()) && !wanted.containsKey(key))
            .sorted()
            .toList();
    wanted.entrySet().removeAll(properties.entrySet());
    return Ddl.changeProperties(log.table(), wanted, gone);
  }

  /**
   * The prefix of this lake's keys, since several lakes may share the table. It has a digest in
   * place of the lake's name, because Spark would redact a property whose key contains a word such
   * as {@code token}.
   */
  private String prefix() {
    return Marks.PREFIX + "rules." + Marks.digest(log.lake()) + ".";
  }
}
