package dev.lakespec.program.plan;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.catalog.Inserts;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes operations as the statements of a script, and reads them back. Any SQL client can run
 * those statements; the {@code -- lakespec:} lines above them let Lakespec do the same work more
 * safely.
 */
final class OperationText implements Operation.Visitor {
  private static final String UP_TO_END = ", in place of the statements up to the end";

  /** The number of string arguments of each kind of directive, by its verb. */
  private static final Map<String, Integer> ARGUMENT_COUNTS =
      Map.of(
          "rewrite", 1, "relocate", 3, "transfer", 3, "manage", 1, "move", 2, "stop", 2, "end", 0);

  /** The verbs of the directives that replace all the statements up to the next {@code end}. */
  private static final Set<String> GROUP_VERBS = Set.of("rewrite", "relocate", "transfer");

  /** The verbs of the directives in a script's header, which {@link PlanScript} reads. */
  private static final Set<String> HEADER_VERBS = Set.of("plan", "expects", "others", "needs");

  private final List<String> written = new ArrayList<>();

  private OperationText() {}

  static List<String> write(List<? extends Operation> operations) {
    OperationText text = new OperationText();
    operations.forEach(operation -> operation.accept(text));
    return List.copyOf(text.written);
  }

  @Override
  public void sql(Operation.Sql sql) {
    written.add(sql.statement());
  }

  @Override
  public void probe(Operation.Probe probe) {
    written.add(
        Directive.line("stop on any row, since in ? ?", probe.table().toString(), probe.problem())
            + "\n"
            + probe.query());
  }

  @Override
  public void rewrite(Operation.Rewrite rewrite) {
    List<String> statements = new ArrayList<>(rewrite.define());
    statements.add(Inserts.append(rewrite.table().workingTable(), rewrite.rows()));
    statements.addAll(rewrite.fallback());
    statements.add(rewrite.drop());
    written.addAll(
        group(
            Directive.line("rewrite ? in one commit" + UP_TO_END, rewrite.table().toString()),
            statements));
  }

  @Override
  public void relocate(Operation.Relocate relocate) {
    String words =
        relocate.withHistory()
            ? "relocate ? as ? to ? by copying its folder"
            : "transfer ? as ? to ? by copying only its current files";
    written.addAll(
        group(
            Directive.line(
                words + UP_TO_END,
                relocate.table().toString(),
                relocate.newName().toString(),
                requireNonNullElse(relocate.location(), "")),
            relocate.fallback()));
  }

  @Override
  public void manage(Operation.Manage manage) {
    written.add(
        Directive.line(
                "manage ? in the catalog, where its folder lies already", manage.table().toString())
            + "\n"
            + manage.then());
  }

  @Override
  public void moveCheckpoint(Operation.MoveCheckpoint move) {
    written.add(
        Directive.line("move the checkpoint ? to ?", move.from(), move.to()) + "\n" + move.then());
  }

  private static List<String> group(String directive, List<String> statements) {
    List<String> group = new ArrayList<>(statements);
    group.set(0, directive + "\n" + group.get(0));
    group.set(group.size() - 1, Directive.line("end") + "\n" + Lists.last(group));
    return group;
  }

  /**
   * Reads operations from statements. Fails if a directive is not understood, or if a group of
   * statements has no {@code end} directive.
   */
  static List<Operation> read(List<String> statements) {
    List<Directive> directives = statements.stream().map(OperationText::directiveOf).toList();
    List<Operation> operations = new ArrayList<>();
    int at = 0;
    while (at < statements.size()) {
      int last = GROUP_VERBS.contains(directives.get(at).verb()) ? endOfGroup(directives, at) : at;
      operations.add(
          read(
              directives.get(at),
              statements.subList(at, last + 1).stream().map(Directive::below).toList()));
      at = last + 1;
    }
    return List.copyOf(operations);
  }

  private static Operation read(Directive directive, List<String> statements) {
    List<String> given = directive.arguments();
    return switch (directive.verb()) {
      case "rewrite" -> readRewrite(ObjectName.parse(given.get(0)), statements);
      case "relocate", "transfer" ->
          new Operation.Relocate(
              ObjectName.parse(given.get(0)),
              ObjectName.parse(given.get(1)),
              given.get(2).isEmpty() ? null : given.get(2),
              directive.verb().equals("relocate"),
              statements);
      case "manage" -> new Operation.Manage(ObjectName.parse(given.get(0)), statements.get(0));
      case "move" -> new Operation.MoveCheckpoint(given.get(0), given.get(1), statements.get(0));
      case "stop" ->
          new Operation.Probe(ObjectName.parse(given.get(0)), statements.get(0), given.get(1));
      default -> new Operation.Sql(statements.get(0));
    };
  }

  private static Operation readRewrite(ObjectName table, List<String> group) {
    String insert = Inserts.append(table.workingTable(), "");
    int filling =
        IntStream.range(0, group.size() - 1)
            .filter(at -> group.get(at).startsWith(insert))
            .findFirst()
            .orElseThrow(
                () ->
                    damaged(
                        "the rewrite of "
                            + table
                            + " has no `INSERT INTO "
                            + table.workingTable()
                            + " BY NAME`"));
    return new Operation.Rewrite(
        table,
        group.subList(0, filling),
        group.get(filling).substring(insert.length()),
        group.subList(filling + 1, group.size() - 1),
        Lists.last(group));
  }

  private static Directive directiveOf(String statement) {
    List<Directive> found =
        Directive.above(statement).stream()
            .filter(each -> !HEADER_VERBS.contains(each.verb()))
            .toList();
    for (Directive directive : found) {
      if (ARGUMENT_COUNTS.getOrDefault(directive.verb(), -1) != directive.arguments().size()) {
        throw damaged("the line `-- lakespec: " + directive.verb() + " ...` is not understood");
      }
    }
    return found.isEmpty() ? new Directive(List.of(), List.of()) : found.get(0);
  }

  private static int endOfGroup(List<Directive> directives, int first) {
    return IntStream.range(first, directives.size())
        .filter(at -> directives.get(at).verb().equals("end"))
        .findFirst()
        .orElseThrow(() -> damaged("the script stops in the middle of a rewrite or a relocation"));
  }

  private static LakeFailure damaged(String message) {
    return new LakeFailure(message, "write the script again with `lakespec plan --format sql`");
  }
}
