package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.cache.Decoder;
import dev.lakespec.compiler.internal.cache.Encoder;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.source.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.SemiStructuredExtract;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.VariantType;

/**
 * What the analyzer has found at the probes in some SQL. A probe is a piece of SQL that Spark can
 * analyze, in place of one that it cannot.
 *
 * @param pathsOnText the numbers of the JSON paths that are applied to a {@code STRING}
 * @param sources the columns of a {@code FROM}, by the number of the probe in its {@code WHERE}
 */
public record Findings(Set<Integer> pathsOnText, Map<Integer, List<Column>> sources) {
  public static final Findings NONE = new Findings(Set.of(), Map.of());

  private static final Pattern PATH = Pattern.compile("lakespec_path_(\\d+)_(\\d+)");
  private static final Pattern SOURCE = Pattern.compile("lakespec_source_(\\d+)");

  /** A column, and the name or alias of its table, which may be empty. Both are in lower case. */
  public record Column(String table, String name) {}

  /**
   * What to write after a {@code :}. Paths with the same steps have the same {@code shape}, so that
   * a GROUP BY can match them.
   */
  public static String probeOfPath(int number, int shape) {
    return "lakespec_path_" + number + "_" + shape;
  }

  /** A condition for a {@code WHERE}. */
  public static String probeOfSource(int number) {
    return "'lakespec_source_" + number + "' IS NOT NULL";
  }

  /**
   * A stand-in for the probe of a path, once its input has a type. Any other path is returned as it
   * is. Notes a path on text in {@code onText}.
   */
  static Expression standIn(SemiStructuredExtract path, Set<Integer> onText) {
    Matcher probe = PATH.matcher(path.field());
    if (!path.child().resolved() || !probe.find()) {
      return path;
    }
    String field = "$.path" + probe.group(2);
    if (path.child().dataType() instanceof StringType) {
      onText.add(Integer.valueOf(probe.group(1)));
      return new GetJsonObject(path.child(), Literal$.MODULE$.apply(field));
    } else if (path.child().dataType() instanceof VariantType) {
      return new SemiStructuredExtract(path.child(), field);
    }
    throw new IllegalArgumentException(
        "a path after `:` needs a STRING or a VARIANT, and not " + path.child().dataType().sql());
  }

  static Findings in(LogicalPlan analyzed, Set<Integer> pathsOnText) {
    Map<Integer, List<Column>> sources = new TreeMap<>();
    for (TreeNode<?> node : Catalyst.everythingIn(analyzed)) {
      if (node instanceof Filter filter) {
        for (TreeNode<?> part : Catalyst.list(filter.condition().collectLeaves())) {
          Matcher probe = SOURCE.matcher(part.toString());
          if (probe.matches()) {
            sources.put(
                Integer.valueOf(probe.group(1)),
                Catalyst.list(filter.child().output()).stream()
                    .map(
                        column ->
                            new Column(
                                column.qualifier().isEmpty()
                                    ? ""
                                    : Name.key(column.qualifier().last()),
                                Name.key(column.name())))
                    .toList());
          }
        }
      }
    }
    return new Findings(new TreeSet<>(pathsOnText), sources);
  }

  void write(Encoder out) {
    out.list(pathsOnText, number -> out.number(number))
        .list(
            sources.entrySet(),
            source ->
                out.number(source.getKey())
                    .list(
                        source.getValue(), column -> out.text(column.table()).text(column.name())));
  }

  static Findings read(Decoder in) {
    return new Findings(
        Set.copyOf(in.list(in::integer)),
        in
            .list(() -> Map.entry(in.integer(), in.list(() -> new Column(in.text(), in.text()))))
            .stream()
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }
}
