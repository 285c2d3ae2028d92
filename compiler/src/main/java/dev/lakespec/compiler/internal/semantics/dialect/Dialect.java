package dev.lakespec.compiler.internal.semantics.dialect;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.typing.Findings;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * Reads SQL that may use Databricks' additions. Only Spark's parser and analyzer are at hand, so
 * such SQL is checked in its <i>portable</i> form: the equal SQL for open-source Spark. Tokens of
 * the author's text keep their identity in it. Several threads share one dialect.
 */
public final class Dialect {
  /** Which text of a query or condition goes into the model. */
  public enum Spelling {
    AS_WRITTEN,
    PORTABLE
  }

  /**
   * Analyzes SQL that holds the probes of {@link Findings}. It gives nothing if the SQL has an
   * error.
   */
  public interface Prober {
    Optional<Findings> probe(Tokens sql);
  }

  /** Unity Catalog refuses these functions. */
  private static final Set<String> NOT_ON_DATABRICKS = Set.of("input_file_name");

  private final Spelling spelling;
  private final Set<String> ownNames;
  private final Set<String> databricksOnly;
  private final Report report;
  private final Set<Limit> limits = ConcurrentHashMap.newKeySet();
  private volatile boolean used;

  /** SQL that one kind of engine cannot run. */
  private record Limit(boolean onDatabricks, Span span, String why, String hint) {}

  /**
   * @param ownNames the project's macros and external functions, which hide Databricks' functions
   *     of the same name
   * @param databricksOnly the imported functions that only Databricks has
   */
  public Dialect(
      Spelling spelling, Set<String> ownNames, Set<String> databricksOnly, Report report) {
    this.spelling = spelling;
    this.ownNames = ownNames;
    this.databricksOnly = databricksOnly;
    this.report = report;
  }

  public Spelling spelling() {
    return spelling;
  }

  /** Whether the two spellings have differed for any SQL so far. */
  public boolean wasUsed() {
    return used;
  }

  /** The errors for the SQL so far that has no equal form in this environment. */
  public List<Diagnostic> refusals(Environment environment) {
    return limits.stream()
        .filter(limit -> limit.onDatabricks() == environment.can(Capability.DATABRICKS_SQL))
        .map(
            limit ->
                Code.TARGET.at(
                    limit.span(),
                    "in the environment `" + environment.name() + "` " + limit.why(),
                    limit.hint()))
        .toList();
  }

  /**
   * SQL that Spark can parse, and that names the same tables and functions as {@code written}. It
   * is the same object if there is nothing to change. Without types, it cannot yet be made to mean
   * the same.
   */
  public Optional<Tokens> parseable(Tokens written) {
    return withoutShorthands(written)
        .map(sql -> withoutQualify(withProbes(sql), block -> block.body(SelectBlock.Part.QUALIFY)));
  }

  /**
   * The portable form of {@code written}, which is the same object if there is nothing to change.
   * It is empty after an error.
   */
  public Optional<Tokens> portable(Tokens written, Prober prober) {
    noteLimits(written);
    Optional<Tokens> portable =
        withoutShorthands(written)
            .flatMap(sql -> withFilters(sql, prober))
            .flatMap(sql -> withJsonFunctions(sql, prober));
    if (portable.filter(sql -> !sql.text().equals(written.text())).isPresent()) {
      used = true;
    }
    return portable;
  }

  private void noteLimits(Tokens sql) {
    for (int at = 0; at < sql.size(); at++) {
      String name = sql.is(sql.next(at), "(") ? Operands.wordAt(sql, at) : "";
      if (databricksOnly.contains(name) && Operands.isCall(sql, at)) {
        limits.add(
            new Limit(
                false,
                sql.get(at).span(),
                "there is no `" + name + "`, which only Databricks has",
                "keep this in a project for Databricks alone; or, if your Spark has such a function, declare it with EXTERNAL FUNCTION"));
      } else if (NOT_ON_DATABRICKS.contains(name)) {
        limits.add(
            new Limit(
                true,
                sql.get(at).span(),
                "Unity Catalog refuses `" + name + "`",
                "write `_metadata.file_path`, in the query that reads the file set"));
      }
    }
  }

  /**
   * Rewrites what needs no types. The last comes first, so that the indexes before it stay valid.
   */
  private Optional<Tokens> withoutShorthands(Tokens written) {
    Tokens sql = written;
    boolean valid = true;
    for (int at = sql.size() - 1; at >= 0; at--) {
      String word =
          sql.is(sql.next(at), "(") && sql.isName(at) && !ownNames.contains(sql.get(at).key())
              ? Operands.wordAt(sql, at)
              : "";
      if (EqualFunctions.names().contains(word)
          && Operands.isCall(sql, at)
          && !namesColumns(sql, at)) {
        Optional<Tokens> inlined = EqualFunctions.inlined(sql, at, report);
        valid &= inlined.isPresent();
        sql = inlined.orElse(sql);
      } else if (FileCall.FUNCTIONS.contains(word)
          && !namesColumns(sql, at)
          && (Operands.isCall(sql, at)
              || sql.is(sql.previous(at), "stream")
              || sql.is(sql.previous(at), "join"))) {
        report.add(FileReaders.refusal(sql, at));
        valid = false;
      } else if (sql.is(at, "skipChangeCommits")
          && sql.is(sql.next(at), ")")
          && sql.is(sql.previous(at), "(")
          && sql.is(sql.previous(sql.previous(at)), "with")) {
        sql = new Pieces(sql.get(at)).add("skipChangeCommits = true").replacing(sql, at, at + 1);
      }
    }
    return valid ? Optional.of(withTryCasts(sql)) : Optional.empty();
  }

  /** Whether {@code name(a, b)} is a CTE with a list of columns, as opposed to a call. */
  private static boolean namesColumns(Tokens sql, int name) {
    int after = sql.next(sql.closing(sql.next(name)));
    return sql.is(after, "as") && Operands.isSubquery(sql, sql.next(after));
  }

  /** Writes {@code value?::type} as {@code try_cast(value AS type)}. */
  private static Tokens withTryCasts(Tokens written) {
    Tokens sql = written;
    for (int at = 0; at < sql.size(); at++) {
      int last = sql.is(at, "?") ? sql.previous(at) : -1;
      if (last >= 0
          && sql.is(at + 1, ":")
          && sql.is(at + 2, ":")
          && sql.isName(sql.next(at + 2))
          && (Operands.endsAt(sql, last) || sql.is(last, ">"))) {
        int first = Operands.startOf(sql, last);
        int type = sql.next(at + 2);
        int end = Operands.endOfType(sql, type) + 1;
        sql =
            new Pieces(sql.get(at))
                .add("try_cast(")
                .add(sql.slice(first, last + 1))
                .add(" AS ")
                .add(sql.slice(type, end))
                .add(")")
                .replacing(sql, first, end);
      }
    }
    return sql;
  }

  /** Moves a condition for each {@code QUALIFY} into the {@code WHERE} of its query. */
  private static Tokens withoutQualify(Tokens written, Function<SelectBlock, Tokens> condition) {
    Tokens sql = written;
    for (List<SelectBlock> blocks = SelectBlock.allIn(sql);
        !blocks.isEmpty();
        blocks = SelectBlock.allIn(sql)) {
      SelectBlock block = Lists.last(blocks);
      sql = block.withWhere(condition.apply(block));
    }
    return sql;
  }

  /**
   * Rewrites each {@code QUALIFY}, once a probe has found the columns of its {@code FROM}. The
   * probe leaves out the conditions, so a {@code QUALIFY} in the condition of another waits for the
   * next round.
   */
  private static Optional<Tokens> withFilters(Tokens written, Prober prober) {
    if (SelectBlock.allIn(written).isEmpty()) {
      return Optional.of(written);
    }
    Tokens named = withNames(written, any -> true);
    List<Token> keywords = new ArrayList<>();
    Tokens probe =
        withoutQualify(
            withProbes(named),
            block -> {
              keywords.add(block.keyword());
              return new Pieces(block.keyword())
                  .add(Findings.probeOfSource(keywords.size() - 1))
                  .build();
            });
    return prober
        .probe(probe)
        .flatMap(
            found -> {
              Tokens sql = named;
              for (int number = 0; number < keywords.size(); number++) {
                // The blocks were probed from the last to the first, and a rewrite moves none
                // before it.
                List<SelectBlock> blocks = SelectBlock.allIn(sql);
                List<Findings.Column> source = found.sources().get(number);
                Token keyword = keywords.get(number);
                SelectBlock block =
                    Lists.last(
                        blocks.stream().filter(each -> each.keyword().equals(keyword)).toList());
                sql = source == null ? sql : Qualify.rewrite(block, source);
              }
              return withFilters(sql, prober);
            });
  }

  private Optional<Tokens> withJsonFunctions(Tokens written, Prober prober) {
    if (JsonPath.allIn(written).isEmpty()) {
      return Optional.of(written);
    }
    return prober
        .probe(withProbes(written))
        .map(
            found -> {
              Tokens sql = withNames(written, found.pathsOnText()::contains);
              // The paths that are left as they are keep their place in the list.
              int kept = 0;
              for (int number = 0, count = JsonPath.allIn(written).size();
                  number < count;
                  number++) {
                if (!found.pathsOnText().contains(number)) {
                  kept++;
                  continue;
                }
                int before = JsonPath.allIn(sql).size();
                sql = withJsonFunctions(sql, JsonPath.allIn(sql).get(kept));
                kept += JsonPath.allIn(sql).size() - before + 1;
              }
              return sql;
            });
  }

  private Tokens withJsonFunctions(Tokens sql, JsonPath path) {
    int last = sql.previous(path.colon());
    int first = Operands.startOf(sql, last);
    JsonFunctions functions = new JsonFunctions(path, sql.get(path.colon()));
    functions
        .obstacle()
        .ifPresent(
            why ->
                limits.add(
                    new Limit(
                        false,
                        sql.span(path.colon(), path.last()),
                        why,
                        "read the value with `from_json`")));
    return new Pieces(sql.get(path.colon()))
        .add(functions.of(sql.slice(first, last + 1), path.isCastToDecimal(sql)))
        .replacing(sql, first, path.last() + 1);
  }

  /**
   * Spells out the names that the chosen paths give to columns. Paths are numbered in the order of
   * the text.
   */
  private static Tokens withNames(Tokens written, IntPredicate chosen) {
    List<JsonPath> paths = JsonPath.allIn(written);
    Tokens sql = written;
    for (int number = paths.size() - 1; number >= 0; number--) {
      sql = chosen.test(number) ? paths.get(number).named(sql) : sql;
    }
    return sql;
  }

  /** Puts a probe in place of each path. */
  private static Tokens withProbes(Tokens written) {
    Tokens sql = withNames(written, any -> true);
    List<JsonPath> paths = JsonPath.allIn(sql);
    List<List<JsonPath.Step>> steps = paths.stream().map(JsonPath::steps).toList();
    for (int number = paths.size() - 1; number >= 0; number--) {
      JsonPath path = paths.get(number);
      sql =
          new Pieces(sql.get(path.last()))
              .add(Findings.probeOfPath(number, steps.indexOf(path.steps())))
              .replacing(sql, path.colon() + 1, path.last() + 1);
      int last = sql.previous(path.colon());
      if (sql.get(last).kind() == Token.Kind.STRING) {
        // After a string, Spark's parser takes :name for a parameter.
        int first = Operands.startOf(sql, last);
        sql =
            new Pieces(sql.get(last))
                .add("(")
                .add(sql.slice(first, last + 1))
                .add(")")
                .replacing(sql, first, last + 1);
      }
    }
    return sql;
  }
}
