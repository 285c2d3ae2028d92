package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.model.Assertion;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Storage;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Setting;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The parts of a spec that decide which rows and values its loads give, and that no table's
 * definition shows. Each is written as in a spec, with macros inlined and variables filled in, so
 * that it stays the same from one version of Lakespec to the next.
 *
 * @param byObject for each entity, and for {@link #ASSERTIONS}: the text of each rule, by its name
 */
public record LoadRules(SortedMap<String, Map<String, String>> byObject) {
  public static final LoadRules NONE = new LoadRules(new TreeMap<>());
  public static final String ASSERTIONS = "assertions";
  public static final String QUERY = "query";

  public static LoadRules of(Placement placement) {
    SortedMap<String, Map<String, String>> byObject = new TreeMap<>();
    Set<EntityName> read =
        placement.model().entities().values().stream()
            .flatMap(entity -> entity.inputs().stream())
            .collect(toSet());
    for (Entity entity : placement.model().entities().values()) {
      // A view loads nothing, so it counts only if something else takes its rows.
      if (entity.kind() == Entity.Kind.VIEW && !read.contains(entity.name())) {
        continue;
      }
      byObject.put(
          entity.name().toString(),
          entity.kind() == Entity.Kind.FILES
              ? ofFiles(entity, placement)
              : ofRows(entity, placement));
    }
    Map<String, String> assertions = new TreeMap<>();
    for (Assertion assertion : placement.model().assertions()) {
      assertions.put(
          nameOfAssertion(assertion.name()),
          assertion.query().text() + (assertion.fails() ? "\n" + onViolation(Action.FAIL) : ""));
    }
    byObject.put(ASSERTIONS, assertions);
    return new LoadRules(byObject);
  }

  public static String nameOf(Constraint expectation) {
    return "expectation " + Name.key(expectation.name());
  }

  public static String nameOfAssertion(String name) {
    return "assertion " + Name.key(name);
  }

  private static Map<String, String> ofFiles(Entity files, Placement placement) {
    Storage storage = files.storage();
    Map<String, String> rules = new TreeMap<>();
    rules.put("FORMAT", String.valueOf(storage.format()));
    rules.put(
        "LOCATION",
        Quote.string(Location.written(requireNonNull(placement.locationOf(files.name())))));
    rules.put(
        "columns",
        files.columns().stream().map(column -> column.bare().sql()).collect(joining(", ")));
    if (storage.pattern() != null) {
      rules.put("PARTITIONED BY", "PATTERN " + Quote.string(storage.pattern().text()));
    } else if (!storage.partitionedBy().isEmpty()) {
      rules.put(
          "PARTITIONED BY", Quote.names(storage.partitionedBy().stream().map(Name::text).toList()));
    }
    if (storage.copyFrom() != null) {
      rules.put("COPY FROM", storage.copyFrom().relation().toString());
    }
    for (Setting option : storage.options()) {
      String name =
          FileOptions.canonical(String.valueOf(storage.format()), option.key().value())
              .orElseThrow();
      rules.put(
          "option " + name,
          Quote.string(Template.fill(option.value().value(), placement.environment().variables())));
    }
    return rules;
  }

  private static Map<String, String> ofRows(Entity entity, Placement placement) {
    Map<String, String> rules = new TreeMap<>();
    Query query = entity.query();
    if (query != null) {
      // A table is named with its layer, however the query spells it.
      String text =
          query.edited(
              query.reads().stream()
                  .map(read -> new Query.Edit(read.start(), read.end(), read.relation().toString()))
                  .toList());
      rules.put(QUERY, Membership.inlined(text, placement.environment()));
      for (TableRead read : query.reads()) {
        String name = read.relation().toString();
        if (!Template.variables(name).isEmpty()) {
          rules.put("table " + name, Location.written(placement.sqlOf(read.relation())));
        }
      }
    }
    for (Constraint expectation : entity.expectations()) {
      if (!expectation.implied()) {
        rules.put(
            nameOf(expectation),
            ("EXPECT ("
                    + Membership.inlined(expectation.condition(), placement.environment())
                    + ") "
                    + onViolation(requireNonNull(expectation.action())))
                .strip());
      }
    }
    if (entity.loading().conform() != null) {
      rules.put("CONFORM", ("CONFORM " + onViolation(entity.loading().conform())).strip());
    }
    entity
        .loading()
        .formats()
        .forEach((column, pattern) -> rules.put("FORMAT of " + column, Quote.string(pattern)));
    Merge merge = entity.loading().merge();
    if (merge != null) {
      rules.put("MERGE BY", listed(merge.keys()));
      if (!merge.sequence().isEmpty()) {
        rules.put("SEQUENCE BY", listed(merge.sequence()));
      }
      if (merge.deletion() != null) {
        rules.put("DELETE WHEN", "(" + merge.deletion().condition() + ")");
      }
      if (merge.history() != null) {
        rules.put(
            "HISTORY",
            merge.history().on().isEmpty()
                ? "on every column"
                : "ON " + listed(merge.history().on()));
      }
    }
    return rules;
  }

  private static String listed(List<Column> columns) {
    return "(" + Quote.names(Column.names(columns)) + ")";
  }

  private static String onViolation(Action action) {
    return switch (action) {
      case WARN -> "";
      case DROP -> "ON VIOLATION DROP ROW";
      case QUARANTINE -> "ON VIOLATION QUARANTINE";
      case FAIL -> "ON VIOLATION FAIL UPDATE";
    };
  }
}
