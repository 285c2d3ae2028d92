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
 * The rules by which each entity was last loaded. They are properties of the run log's table, which
 * every engine can read with no job, and set in one commit that disturbs no stream.
 *
 * @param properties those that the run log's table has now
 */
@Unstable
public record RuleRecord(RunLog log, Map<String, String> properties) {
  private record Stored(String of, Map<String, String> rules) {}

  /** Whether a newer Lakespec marked the table. */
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
   * Lakes may share the table. SQL would hide a property with a name such as {@code token} in it.
   */
  private String prefix() {
    return Marks.PREFIX + "rules." + Marks.digest(log.lake()) + ".";
  }
}
