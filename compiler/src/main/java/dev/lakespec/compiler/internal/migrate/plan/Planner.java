package dev.lakespec.compiler.internal.migrate.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.reshape.Alterations;
import dev.lakespec.compiler.internal.migrate.reshape.CopySql;
import dev.lakespec.compiler.internal.migrate.reshape.Disruption;
import dev.lakespec.compiler.internal.migrate.reshape.ReshapePlanner;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Operation;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps for each change to a catalog. */
final class Planner implements Change.Visitor<List<Step>> {
  private final Map<ObjectName, Table> earlier;
  private final Plan.Facts facts;
  private final List<Refusal> refusals = new ArrayList<>();
  private final Map<ObjectName, Disruption> disruptions = new LinkedHashMap<>();

  private final Environment environment;

  Planner(Map<ObjectName, Table> earlier, Environment environment, Plan.Facts facts) {
    this.environment = environment;
    this.earlier = earlier;
    this.facts = facts;
  }

  List<Step> steps(List<Change> changes) {
    return changes.stream().flatMap(change -> change.accept(this).stream()).toList();
  }

  List<Refusal> refusals() {
    return refusals;
  }

  Map<ObjectName, Disruption> disruptions() {
    return disruptions;
  }

  @Override
  public List<Step> createSchema(Change.CreateSchema change) {
    return List.of(
        Step.of(
            change.schema().name(),
            Step.Kind.CREATE,
            "create schema",
            List.of(),
            List.of(Ddl.createSchema(change.schema()))));
  }

  @Override
  public List<Step> alterSchema(Change.AlterSchema change) {
    Schema to = change.to();
    List<Step> steps = new ArrayList<>();
    if (!change.from().properties().equals(to.properties())) {
      steps.add(
          Step.of(
              to.name(),
              Step.Kind.ALTER,
              "mark the schema",
              List.of(),
              List.of(Ddl.setProperties(to, to.properties()))));
    }
    if (!Objects.equals(change.from().comment(), to.comment())) {
      steps.add(
          Step.of(
              to.name(),
              Step.Kind.ALTER,
              "comment: " + Alterations.fromTo(change.from().comment(), to.comment()),
              List.of(),
              Ddl.commentOn(to)));
    }
    return steps;
  }

  @Override
  public List<Step> createTable(Change.CreateTable change) {
    Table table = change.table();
    return List.of(
        Step.of(
            table.name(),
            Step.Kind.CREATE,
            "create table with " + Display.count(table.columns().size(), "column"),
            List.of(),
            Ddl.createTable(table)));
  }

  @Override
  public List<Step> adoptTable(Change.AdoptTable change) {
    Table table = change.table();
    List<String> sql =
        new ArrayList<>(table.registered() ? List.of() : List.of(register(table.name(), table)));
    sql.addAll(Ddl.changeProperties(table.name(), change.marks(), List.of()));
    List<Operation> operations = new ArrayList<>(Operation.of(sql));
    if (change.managed()) {
      operations.set(1, new Operation.Manage(table.name(), sql.get(1)));
    }
    return List.of(
        Step.performing(
            table.name(),
            Step.Kind.ADOPT,
            "adopt the table"
                + (table.registered() ? "" : " at " + place(table.location()))
                + ", with its rows",
            List.of(),
            operations));
  }

  private static String register(ObjectName name, Table table) {
    return "CREATE TABLE "
        + name.sql()
        + " USING DELTA LOCATION "
        + Quote.path(requireNonNull(table.location()));
  }

  @Override
  public List<Step> renameTable(Change.RenameTable change) {
    ObjectName old = change.table().name();
    // Open-source Spark renames only within a schema. Across schemas, register the folder under the
    // new name and drop the old name, which leaves the files in place.
    List<String> sql =
        old.parent().equals(change.to().parent())
                || environment.can(Capability.RENAME_ACROSS_SCHEMAS)
            ? List.of("ALTER TABLE " + old.sql() + " RENAME TO " + change.to().sql())
            : List.of(register(change.to(), change.table()), "DROP TABLE " + old.sql());
    return List.of(
        Step.of(
            change.to(), Step.Kind.ALTER, "rename from " + old, List.of(Risk.BREAKS_READERS), sql));
  }

  @Override
  public List<Step> relocate(Change.Relocate change) {
    Table table = change.table();
    String old =
        table.location() == null ? "the folder that the catalog managed" : place(table.location());
    List<String> details =
        List.of("copy, verify, switch" + size(change.name()), old + " stays, closed to writers");
    if (!change.withHistory()) {
      details =
          List.of(
              "copy only its current files, since older ones hold sensitive values; its history stays behind",
              old + " stays, closed to writers");
      disruptions.put(change.name(), Disruption.CHANGES_ROWS);
    }
    if (!environment.hasOwnSession()) {
      details =
          List.of(
              "copy by INSERT, verify, switch; its history stays behind",
              table.location() == null ? "the managed folder is deleted" : old + " stays");
      CopySql.refusalOfCopy(table).ifPresent(refusals::add);
      disruptions.put(change.name(), Disruption.REPLACES);
    }
    return List.of(
        Step.performing(
                change.name(),
                Step.Kind.RELOCATE,
                (table.name().equals(change.name()) ? "" : "rename from " + table.name() + "; ")
                    + "location: "
                    + place(table.location())
                    + " → "
                    + place(change.location()),
                environment.hasOwnSession()
                    ? List.of(Risk.BREAKS_READERS)
                    : List.of(Risk.DOWNTIME, Risk.BREAKS_READERS),
                CopySql.relocate(change, environment))
            .withDetails(details));
  }

  @Override
  public List<Step> reopen(Change.Reopen change) {
    Table table = change.table();
    List<String> sql =
        new ArrayList<>(
            List.of(
                "ALTER TABLE "
                    + table.name().sql()
                    + " DROP CONSTRAINT IF EXISTS "
                    + DeltaProperty.CLOSING_CHECK));
    String appendOnly = table.mark(DeltaProperty.APPEND_ONLY);
    sql.addAll(
        Ddl.changeProperties(
            table.name(),
            Map.of(),
            appendOnly == null
                ? List.of(DeltaProperty.APPEND_ONLY, Marks.CLOSED)
                : List.of(Marks.CLOSED)));
    if (appendOnly != null) {
      sql.addAll(
          1,
          Ddl.changeProperties(
              table.name(), Map.of(DeltaProperty.APPEND_ONLY, appendOnly), List.of()));
    }
    return List.of(
        Step.of(
            table.name(),
            Step.Kind.ALTER,
            "open it to writers again, after a relocation that was cut short",
            List.of(),
            sql));
  }

  @Override
  public List<Step> changeLoad(Change.ChangeLoad change) {
    Table table = change.table();
    Table after = table.with(change.set(), change.removed());
    List<String> sql = Ddl.changeProperties(table.name(), change.set(), change.removed());
    List<Operation> operations = new ArrayList<>(Operation.of(sql));
    List<String> summary = new ArrayList<>();
    boolean overwrites = after.isRecomputed() && !table.isRecomputed();
    if (!Objects.equals(table.mark(Marks.LOAD), after.mark(Marks.LOAD))) {
      summary.add(
          "load: "
              + load(table)
              + " → "
              + load(after)
              + (overwrites ? "; the next run replaces its rows" : ""));
    } else {
      summary.addAll(FlowState.describeChanges(table, after));
    }
    String checkpoint = table.mark(Marks.CHECKPOINT);
    String newCheckpoint = change.set().get(Marks.CHECKPOINT);
    if (checkpoint != null && newCheckpoint != null && !environment.hasOwnSession()) {
      disruptions.putIfAbsent(table.name(), Disruption.STRANDS_CHECKPOINT);
    } else if (checkpoint != null && newCheckpoint != null) {
      summary.add("move the checkpoint");
      operations.set(
          0,
          new Operation.MoveCheckpoint(
              Location.of(checkpoint), Location.of(newCheckpoint), sql.get(0)));
    }
    if (change.set().containsKey(Marks.REFRESH)) {
      summary.add("note that it needs a full refresh");
    }
    return List.of(
        Step.performing(
            table.name(),
            Step.Kind.ALTER,
            summary.isEmpty() ? "update the marks" : String.join("; ", summary),
            Risk.DATA_LOSS.when(overwrites),
            operations));
  }

  private static String load(Table table) {
    return requireNonNullElse(table.mark(Marks.LOAD), "written by others");
  }

  @Override
  public List<Step> reshape(Change.Reshape change) {
    ReshapePlanner planner = new ReshapePlanner(change, environment, refusals);
    List<Step> steps = planner.steps(() -> size(change.to().name()));
    planner
        .disruption()
        .ifPresent(
            disruption ->
                disruptions.merge(
                    change.to().name(), disruption, (earlierOne, next) -> Disruption.REPLACES));
    return steps;
  }

  private String size(ObjectName table) {
    // A table that is reshaped before it moves to another schema still has its old name.
    return Optional.ofNullable(earlier.get(table))
        .or(() -> earlier.values().stream().filter(each -> each.name().equals(table)).findFirst())
        .flatMap(facts::sizeOf)
        .map(size -> ": " + size)
        .orElse("");
  }

  @Override
  public List<Step> zorder(Change.Zorder change) {
    ObjectName name = change.table().name();
    String columns = change.table().mark(Marks.ZORDER);
    if (columns == null) {
      return List.of(
          Step.of(
              name,
              Step.Kind.ALTER,
              "no longer Z-order",
              List.of(),
              Ddl.changeProperties(name, Map.of(), List.of(Marks.ZORDER))));
    }
    List<String> sql =
        new ArrayList<>(List.of("OPTIMIZE " + name.sql() + " ZORDER BY (" + columns + ")"));
    sql.addAll(Ddl.changeProperties(name, Map.of(Marks.ZORDER, columns), List.of()));
    return List.of(Step.of(name, Step.Kind.OPTIMIZE, "Z-order by " + columns, List.of(), sql));
  }

  @Override
  public List<Step> refill(Change.Refill change) {
    ObjectName name = change.table().name();
    String asText = "SELECT to_json(struct(*)) AS missing FROM ";
    Step.Probe probe =
        new Step.Probe(
            "SELECT count(*) AS missing_rows FROM "
                + SqlFormat.block(
                    List.of(
                        asText
                            + change.copy().name().sql()
                            + " WHERE EXISTS (SELECT 1 FROM "
                            + name.sql()
                            + ")\nEXCEPT ALL\n"
                            + asText
                            + name.sql()))
                + "\nHAVING count(*) > 0",
            "others wrote to it while a script had it empty; insert the rows of "
                + change.copy().name()
                + " yourself");
    return List.of(
        Step.of(
                name,
                Step.Kind.ALTER,
                "finish the rewrite that a script began",
                List.of(Risk.DATA_DEPENDENT),
                CopySql.refill(change.table(), change.copy().name()))
            .withProbes(List.of(probe)));
  }

  @Override
  public List<Step> fill(Change.Fill change) {
    return List.of(
        Step.of(
            change.table(),
            Step.Kind.ALTER,
            "finish adding a column",
            List.of(),
            Lists.concat(
                change.column() == null || change.value() == null
                    ? List.of()
                    : Alterations.fill(change.table(), change.column(), change.value()),
                Ddl.changeProperties(change.table(), Map.of(), List.of(Marks.FILLING)))));
  }

  @Override
  public List<Step> dropTable(Change.DropTable change) {
    Table table = change.table();
    List<String> sql = List.of("DROP TABLE " + table.name().sql());
    if (change.harmless() != null) {
      return List.of(
          Step.of(
              table.name(), Step.Kind.DROP, "drop table; " + change.harmless(), List.of(), sql));
    }
    List<String> details = new ArrayList<>();
    if (table.location() != null) {
      details.add("its files stay at " + place(table.location()));
    }
    if (change.lookalike() != null) {
      details.add(
          "if "
              + change.lookalike()
              + " is this table renamed, give it RENAMED FROM "
              + table.name());
    }
    return List.of(
        Step.of(
                table.name(),
                Step.Kind.DROP,
                "drop table",
                List.of(Risk.DATA_LOSS, Risk.BREAKS_READERS),
                sql)
            .withDetails(details));
  }

  @Override
  public List<Step> createView(Change.CreateView change) {
    return List.of(
        Step.of(
            change.view().name(),
            Step.Kind.CREATE,
            "create view",
            List.of(),
            List.of(Ddl.createView(change.view(), false))));
  }

  @Override
  public List<Step> replaceView(Change.ReplaceView change) {
    View to = change.to();
    boolean keepsColumns =
        to.columns().stream()
            .map(Column::bare)
            .collect(toSet())
            .containsAll(change.from().columns().stream().map(Column::bare).toList());
    boolean adopts =
        !Objects.equals(
            change.from().properties().get(Marks.LAKE), to.properties().get(Marks.LAKE));
    return List.of(
        Step.of(
            to.name(),
            adopts ? Step.Kind.ADOPT : Step.Kind.ALTER,
            adopts ? "adopt and replace view" : "replace view",
            Risk.BREAKS_READERS.when(!keepsColumns),
            List.of(Ddl.createView(to, true))));
  }

  @Override
  public List<Step> dropView(Change.DropView change) {
    ObjectName name = change.view().name();
    return List.of(
        Step.of(
            name,
            Step.Kind.DROP,
            "drop view",
            List.of(Risk.BREAKS_READERS),
            List.of("DROP VIEW " + name.sql())));
  }

  private static String place(@Nullable String location) {
    return location == null ? "managed" : Location.written(location);
  }
}
