package dev.lakespec.compiler.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.conversion.StrictCast;
import dev.lakespec.compiler.internal.semantics.typing.SparkTypes;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Widening;
import dev.lakespec.program.upkeep.Comparison;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the queries that compare an entity's rows in two environments, whose columns may have
 * other names and types.
 */
public final class ComparisonWriter {
  private static final int EXAMPLES = 3;

  private final Entity entity;
  private final Comparison.Side before;
  private final Comparison.Side after;
  private final List<Shared> shared = new ArrayList<>();

  /** A column that both sides have, with the SQL under which their values compare. */
  private record Shared(
      String name, String earlierName, String before, String after, boolean hidden) {}

  /**
   * {@code hidden} are the columns whose values no example may show, in lower case and under either
   * name.
   */
  public ComparisonWriter(
      Entity entity, Comparison.Side before, Comparison.Side after, Set<String> hidden) {
    this.entity = entity;
    this.before = before;
    this.after = after;
    Map<String, String> earlier =
        before.types().keySet().stream().collect(toMap(Name::key, name -> name));
    after
        .types()
        .forEach(
            (name, type) -> {
              String old =
                  earlier.getOrDefault(
                      Name.key(name),
                      earlier.get(
                          Name.key(
                              entity
                                  .hints()
                                  .renames()
                                  .getOrDefault(List.of(Name.key(name)), name))));
              if (old != null) {
                String oldType = requireNonNull(before.types().get(old));
                shared.add(
                    new Shared(
                        name,
                        old,
                        comparable(old, oldType, type),
                        comparable(name, type, oldType),
                        hidden.contains(Name.key(name)) || hidden.contains(Name.key(old))));
              }
            });
  }

  /**
   * Numbers compare as numbers, and text as the value that it spells. Other values of different
   * types compare as text.
   */
  private static String comparable(String column, String type, String otherType) {
    String value = Quote.name(column);
    boolean isUnordered =
        Stream.of(type, otherType)
            .anyMatch(each -> each.matches("(?s).*(map<|variant|more field).*"));
    Optional<SqlType> own = simple(type);
    Optional<SqlType> other = simple(otherType);
    if ((type.equals(otherType) && !isUnordered)
        || (own.isPresent()
            && other.isPresent()
            && own.get().kind().isNumber()
            && other.get().kind().isNumber())) {
      return value;
    }
    if (own.isEmpty() && !type.equals("void")) {
      return "to_json("
          + (type.matches("map<[^<]*>") && !type.contains("variant")
              ? "map_from_entries(array_sort(map_entries(" + value + ")))"
              : value)
          + ", map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))";
    }
    String text = "CAST(" + value + " AS STRING)";
    return own.filter(
            from ->
                other.isPresent()
                    && !other.get().isText()
                    && (from.isText() || Widening.isLossless(from, other.get())))
        .flatMap(
            from ->
                from.isText()
                    ? StrictCast.of(value, from, other.orElseThrow())
                    : Optional.of("CAST(" + value + " AS " + otherType + ")"))
        .map(converted -> "coalesce(CAST(" + converted + " AS STRING), " + text + ")")
        .orElse(text);
  }

  private static Optional<SqlType> simple(String type) {
    return type.matches("(?s)(struct|array|map)<.*|variant|void")
        ? Optional.empty()
        : SparkTypes.parse(
            type, new Span(new SourceFile("", type), 0, type.length()), new Report());
  }

  public Comparison comparison() {
    List<String> key = key();
    List<Integer> positions =
        key.stream()
            .map(
                name ->
                    shared.stream().map(column -> Name.key(column.name())).toList().indexOf(name))
            .toList();
    return new Comparison(
        shared.stream().map(Shared::name).toList(),
        after.types().keySet().stream()
            .filter(name -> shared.stream().noneMatch(column -> column.name().equals(name)))
            .toList(),
        before.types().keySet().stream()
            .filter(name -> shared.stream().noneMatch(column -> column.earlierName().equals(name)))
            .toList(),
        key.isEmpty() || positions.contains(-1) ? null : byKey(positions),
        asMultisets());
  }

  /**
   * The primary key or else the merge key, in lower case. With history, a key has a row for each
   * version.
   */
  private List<String> key() {
    List<String> key =
        entity.keys().stream()
            .filter(each -> each.syntax().kind() == KeyKind.PRIMARY)
            .findFirst()
            .map(primary -> primary.syntax().columns().stream().map(Name::key).toList())
            .orElseGet(() -> entity.loading().mode().keys().stream().map(Column::key).toList());
    return entity.loading().mode().keepsHistory()
        ? Lists.plus(key, Name.key(Merge.START)).stream().distinct().toList()
        : key;
  }

  /**
   * Both sides, with their shared columns as {@code c0}, {@code c1} and so on, and a weight that is
   * never NULL.
   */
  private Map<String, String> sides() {
    Map<String, String> sides = new LinkedHashMap<>();
    sides.put(
        "earlier",
        SqlFormat.clause(
                "SELECT",
                Lists.plus(each(at -> shared.get(at).before() + " AS c" + at), "-1 AS weight"))
            + "\nFROM "
            + before.sql());
    sides.put(
        "later",
        SqlFormat.clause(
                "SELECT",
                Lists.plus(each(at -> shared.get(at).after() + " AS c" + at), "1 AS weight"))
            + "\nFROM "
            + after.sql());
    return sides;
  }

  private List<String> each(IntFunction<String> ofColumn) {
    return IntStream.range(0, shared.size()).mapToObj(ofColumn).toList();
  }

  private String shown(int column, String value) {
    return "IF("
        + value
        + " IS NULL, NULL, "
        + (shared.get(column).hidden()
            ? Quote.string(Display.HIDDEN)
            : "CAST(" + value + " AS STRING)")
        + ")";
  }

  /** Such as {@code id = 7, day = NULL}. */
  private String described(List<Integer> columns, IntFunction<String> value) {
    return SqlFormat.list(
        "concat_ws",
        Lists.concat(
            List.of("', '"),
            columns.stream()
                .map(
                    at ->
                        Quote.string(shared.get(at).name() + " = ")
                            + " || coalesce("
                            + shown(at, value.apply(at))
                            + ", 'NULL')")
                .toList()));
  }

  private static String example(String change, String row, String from) {
    return "(SELECT "
        + Quote.string(change)
        + " AS change, "
        + row
        + " AS `row`, string(NULL) AS `column`, string(NULL) AS `before`, string(NULL) AS `after` FROM "
        + from
        + " ORDER BY 2 LIMIT "
        + EXAMPLES
        + ")";
  }

  private Comparison.ByKey byKey(List<Integer> key) {
    Map<String, String> steps = sides();
    List<String> listed = key.stream().map(at -> "c" + at).toList();
    String repeated =
        SqlFormat.with(steps)
            + "SELECT 1 FROM (SELECT * FROM earlier UNION ALL SELECT * FROM later)\n"
            + SqlFormat.clause("GROUP BY", Lists.plus(listed, "weight"))
            + "\nHAVING count(*) > 1 LIMIT 1";
    steps.put(
        "paired",
        SqlFormat.clause(
                "SELECT",
                List.of(
                    "earlier.weight IS NULL AS added",
                    "later.weight IS NULL AS removed",
                    described(key, at -> "coalesce(later.c" + at + ", earlier.c" + at + ")")
                        + " AS described",
                    "IF(earlier.weight + later.weight = 0, "
                        + SqlFormat.list(
                            "array",
                            each(at -> "earlier.c" + at + " IS DISTINCT FROM later.c" + at))
                        + ", NULL) AS differs",
                    SqlFormat.list(
                            "array",
                            each(
                                at ->
                                    "struct("
                                        + Quote.string(shared.get(at).name())
                                        + " AS name, "
                                        + shown(at, "earlier.c" + at)
                                        + " AS was, "
                                        + shown(at, "later.c" + at)
                                        + " AS became)"))
                        + " AS cells"))
            + "\nFROM earlier FULL JOIN later "
            + SqlFormat.condition(
                "ON",
                "AND",
                listed.stream()
                    .map(column -> "earlier." + column + " <=> later." + column)
                    .toList()));
    String counts =
        SqlFormat.clause(
                "SELECT",
                Lists.concat(
                    List.of(
                        "count_if(added)",
                        "count_if(removed)",
                        "count_if(array_contains(differs, true))"),
                    each(at -> "count_if(differs[" + at + "])")))
            + "\nFROM paired";
    String examples =
        String.join(
            "\nUNION ALL\n",
            example("added", "described", "paired WHERE added"),
            example("removed", "described", "paired WHERE removed"),
            "SELECT 'changed', described, inline(filter(cells, (cell, place) -> differs[place]))\nFROM (SELECT * FROM paired WHERE array_contains(differs, true) ORDER BY described LIMIT "
                + EXAMPLES
                + ")");
    return new Comparison.ByKey(
        key.stream().map(at -> shared.get(at).name()).toList(),
        repeated,
        new Comparison.Queries(SqlFormat.with(steps) + counts, SqlFormat.with(steps) + examples));
  }

  private Comparison.Queries asMultisets() {
    Map<String, String> steps = sides();
    steps.put(
        "summed",
        SqlFormat.clause("SELECT", Lists.plus(each(at -> "c" + at), "sum(weight) AS gained"))
            + "\nFROM (SELECT * FROM earlier UNION ALL SELECT * FROM later)\nGROUP BY ALL");
    String row = described(IntStream.range(0, shared.size()).boxed().toList(), at -> "c" + at);
    return new Comparison.Queries(
        SqlFormat.with(steps)
            + "SELECT coalesce(sum(greatest(gained, 0)), 0), coalesce(sum(greatest(-gained, 0)), 0), 0 FROM summed",
        SqlFormat.with(steps)
            + example("added", row, "summed WHERE gained > 0")
            + "\nUNION ALL\n"
            + example("removed", row, "summed WHERE gained < 0"));
  }
}
