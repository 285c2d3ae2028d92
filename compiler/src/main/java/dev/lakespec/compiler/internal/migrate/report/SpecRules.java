package dev.lakespec.compiler.internal.migrate.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.placement.Membership;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Assertion;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the load rules of a spec, and compares them with earlier ones. */
public final class SpecRules {
  private SpecRules() {}

  public static LoadRules of(Placement placement) {
    SortedMap<String, Map<String, String>> byObject = new TreeMap<>();
    Set<EntityName> read =
        placement.model().entities().values().stream()
            .flatMap(entity -> entity.inputs().stream())
            .collect(toSet());
    for (Entity entity : placement.model().entities().values()) {
      // A view loads nothing, so its rules matter only if it has expectations, or another entity
      // reads it.
      if (entity.kind() == EntityKind.VIEW
          && !read.contains(entity.name())
          && entity.expectations().isEmpty()) {
        continue;
      }
      byObject.put(
          entity.name().toString(),
          entity.kind() == EntityKind.FILES
              ? ofFiles(entity, placement)
              : ofRows(entity, placement));
    }
    Map<String, String> assertions = new TreeMap<>();
    for (Assertion assertion : placement.model().assertions()) {
      assertions.put(
          LoadRules.nameOfAssertion(assertion.name()),
          assertion.query().text() + (assertion.fails() ? "\n" + onViolation(Action.FAIL) : ""));
    }
    byObject.put(LoadRules.ASSERTIONS, assertions);
    return new LoadRules(byObject);
  }

  public static String nameOf(Constraint expectation) {
    return "expectation " + Name.key(expectation.name());
  }

  private static Map<String, String> ofFiles(Entity files, Placement placement) {
    Storage storage = files.storage();
    Map<String, String> rules = new TreeMap<>();
    rules.put("FORMAT", String.valueOf(storage.format()));
    placement
        .endpointOf(files)
        .ifPresentOrElse(
            topics -> rules.put("FROM", topics),
            () ->
                rules.put(
                    "LOCATION", Quote.string(Location.written(placement.addressOf(files.name())))));
    if (storage.endpoint() instanceof Endpoint.Kafka kafka && kafka.schema() != null) {
      rules.put("schema", Quote.string(kafka.schema()));
    }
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
    placement.endpointOf(entity).ifPresent(destination -> rules.put("TO", destination));
    Map<String, Query> queries = new LinkedHashMap<>();
    if (entity.feeders().isEmpty() && entity.query() != null) {
      queries.put(LoadRules.QUERY, entity.query());
    }
    entity
        .feeders()
        .forEach(
            feeder ->
                queries.put(
                    feeder.name().equals(Inflow.OWN_QUERY)
                        ? LoadRules.QUERY
                        : LoadRules.QUERY + " of the flow " + feeder.name(),
                    feeder.query()));
    for (Map.Entry<String, Query> named : queries.entrySet()) {
      Query query = named.getValue();
      // Qualify every table with its layer, so that the rule does not depend on how the query
      // spells the name.
      String text =
          query.edited(
              query.reads().stream()
                  .map(read -> new Query.Edit(read.start(), read.end(), read.relation().toString()))
                  .toList());
      rules.put(named.getKey(), Membership.inlined(text, placement.environment()));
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
    List<Repair> repairs = entity.loading().repairs();
    for (Repair repair : repairs) {
      rules.put(
          "repair " + Name.key(repair.name()),
          "WHEN ("
              + repair.condition()
              + ") SET "
              + repair.assignments().stream()
                  .map(set -> Quote.name(set.column().name()) + " = (" + set.value() + ")")
                  .collect(joining(", ")));
    }
    if (repairs.size() > 1) {
      rules.put("the order of repairs", Quote.names(repairs.stream().map(Repair::name).toList()));
    }
    if (entity.loading().conform() != null) {
      rules.put("CONFORM", ("CONFORM " + onViolation(entity.loading().conform())).strip());
    }
    entity
        .loading()
        .formats()
        .forEach((column, pattern) -> rules.put("FORMAT of " + column, Quote.string(pattern)));
    if (entity.loading().partialRefresh() != null) {
      rules.put("REFRESH BY", listed(entity.loading().partialRefresh().columns()));
    }
    if (entity.loading().mode() instanceof Merge merge) {
      rules.put("MERGE BY", listed(merge.keys()));
      if (!merge.sequence().isEmpty()) {
        rules.put(merge.takesSnapshots() ? "SNAPSHOT BY" : "SEQUENCE BY", listed(merge.sequence()));
      }
      if (merge.ignoresNulls()) {
        rules.put("IGNORE NULL UPDATES", "IGNORE NULL UPDATES");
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

  /**
   * The rules that differ from {@code earlier}. An entity that {@code earlier} lacks is new, and no
   * changes are listed for it. A new sink is listed, since no step of a plan shows it.
   */
  public static List<RuleChange> changesFrom(LoadRules earlier, Placement placement) {
    Map<String, String> oldNames = new HashMap<>();
    for (Entity entity : placement.model().entities().values()) {
      if (entity.renamedFrom() != null) {
        oldNames.put(entity.name().toString(), entity.renamedFrom().toString());
      }
    }
    List<RuleChange> changes = new ArrayList<>();
    of(placement)
        .byObject()
        .forEach(
            (object, now) -> {
              Map<String, String> before =
                  earlier
                      .byObject()
                      .getOrDefault(
                          object, earlier.byObject().get(oldNames.getOrDefault(object, object)));
              if (before == null && !earlier.byObject().isEmpty() && now.containsKey("TO")) {
                changes.add(
                    new RuleChange(
                        object,
                        "a new sink, which first sends all the rows that there are",
                        null,
                        "TO " + now.get("TO"),
                        null,
                        null));
              } else if (before != null) {
                Stream.concat(before.keySet().stream(), now.keySet().stream())
                    .distinct()
                    .sorted(String.CASE_INSENSITIVE_ORDER)
                    .filter(rule -> differ(before.get(rule), now.get(rule)))
                    .forEach(
                        rule ->
                            changes.add(
                                new RuleChange(
                                    object, rule, before.get(rule), now.get(rule), null, null)));
              }
            });
    return changes;
  }

  private static boolean differ(@Nullable String from, @Nullable String to) {
    return from == null
        || to == null
        || (!from.equals(to)
            && (!NormalSql.of(from).equals(NormalSql.of(to))
                || !namesInValues(from).equals(namesInValues(to))));
  }

  /**
   * The names whose letter case affects a query's result: the fields of a {@code struct(...)}, and
   * the parts of a {@code :} path.
   */
  private static List<String> namesInValues(String sql) {
    Tokens code = new Tokens(SqlScanner.tokens(sql).code());
    List<String> names = new ArrayList<>();
    int endOfStruct = -1;
    boolean inPath = false;
    for (int at = 0; at < code.size(); at++) {
      if (code.is(at, "struct") && code.is(at + 1, "(")) {
        endOfStruct = Math.max(endOfStruct, code.closing(at + 1));
      }
      if (code.isName(at)) {
        inPath =
            (code.is(at - 1, ":") && !code.is(at - 2, ":")) || (inPath && code.is(at - 1, "."));
        if (inPath || (at < endOfStruct && (code.is(at + 1, ",") || code.is(at + 1, ")")))) {
          names.add(Quote.nameValue(code.get(at).text()));
        }
      }
    }
    return names;
  }
}
