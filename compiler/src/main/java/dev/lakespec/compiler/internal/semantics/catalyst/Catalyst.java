package dev.lakespec.compiler.internal.semantics.catalyst;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.MultiAlias;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SemiStructuredExtract;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.internal.SQLConf;
import scala.jdk.javaapi.CollectionConverters;

/** Spark's parser and function catalogue, with no session. */
public final class Catalyst {

  private Catalyst() {}

  private static final class Settings {
    static final SQLConf ALL = new SQLConf();

    static {
      ALL.setConfString("spark.sql.session.timeZone", "UTC");
      ALL.setConfString("spark.sql.ansi.enabled", "true");
      // Each level of nesting may take the analyzer a pass or two.
      ALL.setConfString("spark.sql.analyzer.maxIterations", String.valueOf(5 * Limits.NESTING));
      // The optimizer is given tables with placeholder rows. This rule would evaluate expressions
      // on those rows.
      ALL.setConfString(
          "spark.sql.optimizer.excludedRules",
          "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
    }
  }

  /**
   * Runs {@code work} with the SQL settings that queries have at run time, such as ANSI mode and
   * UTC.
   */
  public static <T> T run(Supplier<T> work) {
    WarmUp.await();
    return SQLConf.withExistingConf(Settings.ALL, work::get);
  }

  public static Optional<LogicalPlan> parseQuery(Tokens sql, Report report) {
    return parse(sql, report, text -> CatalystSqlParser$.MODULE$.parseQuery(text));
  }

  public static Optional<LogicalPlan> parseStatement(Tokens sql, Report report) {
    return parse(sql, report, text -> CatalystSqlParser$.MODULE$.parsePlan(text));
  }

  public static Optional<Expression> parseExpression(Tokens sql, Report report) {
    Optional<Expression> parsed =
        parse(sql, report, text -> CatalystSqlParser$.MODULE$.parseExpression(text));
    // Spark's entry point takes a select item, which may have an alias. It also gives one to a JSON
    // path.
    if (parsed.isPresent()
        && ((parsed.get() instanceof Alias alias
                && !(alias.child() instanceof SemiStructuredExtract))
            || parsed.get() instanceof MultiAlias)) {
      Token last = sql.get(sql.previous(sql.size()));
      report.add(
          Code.SQL_SYNTAX.at(
              last.span(),
              "unexpected `" + last.text() + "` after the expression",
              "look for a missing operator or comma, or a misspelt keyword"));
      return Optional.empty();
    }
    return parsed;
  }

  private static <T extends TreeNode<?>> Optional<T> parse(
      Tokens sql, Report report, Function<String, T> parser) {
    for (int at = 0; at < sql.size(); at++) {
      if (sql.is(at, "identifier") && sql.is(sql.next(at), "(")) {
        report.add(
            Code.SQL_SYNTAX.at(
                sql.get(at).span(),
                "`IDENTIFIER()` is not allowed, because it hides which tables and columns are read",
                "write the name itself"));
        return Optional.empty();
      }
    }
    T tree;
    try {
      tree = run(() -> parser.apply(sql.text()));
    } catch (StackOverflowError tooDeep) {
      throw Limits.nesting(sql.span());
    } catch (Exception | AssertionError refused) {
      report.add(SqlErrors.describe(refused, sql));
      return Optional.empty();
    }
    // Nearly every level of the tree needs at least one token, so short SQL cannot be too deep and
    // is not measured.
    if (sql.size() > Limits.CHAIN / 4 && isTooDeep(tree)) {
      throw Limits.chain(sql.span());
    }
    return Optional.of(tree);
  }

  private static boolean isTooDeep(TreeNode<?> root) {
    List<TreeNode<?>> level = List.of(root);
    for (int depth = 0; depth <= Limits.CHAIN && !level.isEmpty(); depth++) {
      level = level.stream().flatMap(node -> inside(node).stream()).toList();
    }
    return !level.isEmpty();
  }

  /** The plans and expressions directly inside a node of a tree that is not resolved yet. */
  public static List<TreeNode<?>> inside(TreeNode<?> node) {
    List<TreeNode<?>> inside = new ArrayList<>();
    if (node instanceof UnresolvedWith with) {
      list(with.cteRelations()).forEach(definition -> inside.add(definition._2()));
    } else if (node instanceof RelationTimeTravel travel) {
      inside.add(travel.relation());
    } else if (node instanceof SubqueryExpression subquery) {
      inside.add(subquery.plan());
    }
    list(node.children()).forEach(child -> inside.add((TreeNode<?>) child));
    if (node instanceof LogicalPlan plan) {
      inside.addAll(list(plan.expressions()));
    }
    return inside;
  }

  /** A node and everything inside it. */
  public static List<TreeNode<?>> everythingIn(TreeNode<?> root) {
    List<TreeNode<?>> all = new ArrayList<>(List.of(root));
    for (int at = 0; at < all.size(); at++) {
      all.addAll(inside(all.get(at)));
    }
    return all;
  }

  /**
   * The reason why Spark would reject this value for a SQL setting. Empty if the value is valid, or
   * if Spark has no such setting.
   */
  public static Optional<String> refusalOfSetting(String key, String value) {
    WarmUp.await();
    try {
      new SQLConf().setConfString(key, value);
      return Optional.empty();
    } catch (RuntimeException refused) {
      return Optional.of(SqlErrors.messageOf(refused));
    }
  }

  /** What Spark says of a built-in function, in a sentence or a few. */
  public static Optional<String> usageOf(String function) {
    WarmUp.await();
    var info = FunctionRegistry.builtin().lookupFunction(FunctionIdentifier.apply(function));
    return info.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(info.get().getUsage()).map(usage -> usage.stripIndent().strip());
  }

  public static boolean isAggregate(String function) {
    return isInGroup(function, "agg_funcs")
        || function.equals("grouping")
        || function.equals("grouping_id");
  }

  /** Whether a built-in function gives rows, as {@code explode} does. */
  public static boolean isGenerator(String function) {
    return isInGroup(function, "generator_funcs")
        || function.equals("json_tuple")
        || function.startsWith("variant_explode");
  }

  private static boolean isInGroup(String function, String group) {
    WarmUp.await();
    return FunctionRegistry.builtin()
        .lookupFunction(FunctionIdentifier.apply(function))
        .exists(info -> group.equals(info.getGroup()));
  }

  public static <T> List<T> list(scala.collection.Seq<T> sequence) {
    return CollectionConverters.asJava(sequence);
  }

  public static <T> scala.collection.immutable.Seq<T> seq(List<T> list) {
    return CollectionConverters.asScala(list).toList();
  }
}
