package dev.lakespec.compiler.internal.preview;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.load.rows.CheckedRows;
import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.preview.Preview;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes the query of {@code show}. */
public final class PreviewWriter {
  private static final String VIOLATIONS = "_violations";

  private final Entity entity;
  private final Model model;
  private final WholeReads reads;

  public PreviewWriter(Entity entity, Placement placement, Predicate<Preview.Probe> ask) {
    this.entity = entity;
    this.model = placement.model();
    this.reads = new WholeReads(placement, ask);
  }

  /** The rows of the entity's queries, or of its files. */
  public Preview rows(int limit) {
    if (entity.kind() == EntityKind.WRITTEN_BY_OTHERS) {
      throw new LakeFailure(
          "`" + entity.name() + "` has no query", "to see its stored rows, use `lakespec sql`");
    }
    return preview(
        entity.kind() == EntityKind.FILES
            ? "SELECT * FROM " + reads.fileSet(entity, List.of())
            : withFates(),
        personalIn(entity.lineage()),
        limit);
  }

  /** The rows of one CTE of the entity's queries. */
  public Preview cte(String name, int limit) {
    CteQuery cte = CteQuery.of(entity, name);
    List<String> personal =
        DeepStack.call(() -> cte.columns(model)).entrySet().stream()
            .filter(column -> column.getValue().stream().anyMatch(this::isPersonal))
            .map(Map.Entry::getKey)
            .toList();
    return preview(reads.bind(cte.query()), personal, limit);
  }

  private Preview preview(String query, List<String> personal, int limit) {
    boolean readsPersonal =
        model.dependencies().withUpstream(Set.of(entity.name())).stream()
            .map(model.entities()::get)
            .anyMatch(
                each ->
                    !personalIn(each.lineage()).isEmpty() || model.anySensitiveIn(each.reads()));
    BoundQuery whole =
        reads.completed("SELECT * FROM " + SqlFormat.block(List.of(query)) + "\nLIMIT " + limit);
    return new Preview(whole, personal, readsPersonal, reads.computed());
  }

  /**
   * The sensitive columns, and those that have a mask or take their values from a column that has
   * one.
   */
  private List<String> personalIn(Lineage lineage) {
    return Stream.concat(
            model.sensitivity().withSources(lineage).stream(),
            lineage.columns().keySet().stream()
                .filter(key -> isMasked(lineage, key, new HashSet<>())))
        .toList();
  }

  private boolean isMasked(Lineage lineage, String key, Set<List<String>> seen) {
    Entity owner = model.entities().get(EntityName.parse(lineage.name()));
    return owner != null
        && seen.add(List.of(lineage.name(), key))
        && (owner.access().policiesOf(owner.mainTable()).stream()
                .anyMatch(policy -> policy.masked() != null && policy.masked().key().equals(key))
            || lineage.of(key).stream()
                .filter(origin -> origin.way() != Origin.Way.COUNTED)
                .anyMatch(
                    origin ->
                        isMasked(
                            requireNonNull(model.lineages().byTable().get(origin.table())),
                            Name.key(origin.column()),
                            seen)));
  }

  /** A hidden column of a file set may hold any of its values. */
  private boolean isPersonal(Origin origin) {
    Lineage source = requireNonNull(model.lineages().byTable().get(origin.table()));
    List<String> personal = personalIn(source);
    return origin.way() != Origin.Way.COUNTED
        && (Column.find(FileSource.HIDDEN, origin.column()).isPresent()
            ? !personal.isEmpty()
            : personal.contains(Name.key(origin.column())));
  }

  private String withFates() {
    List<Constraint> ofDelta = refusalsOfDelta();
    Entity judged = entity.withConstraints(Lists.concat(entity.expectations(), ofDelta));
    List<String> items =
        new ArrayList<>(
            List.of(
                fate(ofDelta) + " AS " + CheckedRows.FATE,
                namesWhere(
                        judged.expectations().stream()
                            .map(each -> Map.entry(each.name(), CheckedRows.violated(each))))
                    + " AS "
                    + (Column.find(entity.columns(), VIOLATIONS).isPresent()
                        ? "_new" + VIOLATIONS
                        : VIOLATIONS)));
    List<Repair> repairs = entity.loading().repairs();
    if (!repairs.isEmpty()) {
      items.add(
          namesWhere(
                  repairs.stream()
                      .map(
                          each ->
                              Map.entry(
                                  each.name(), Repair.CHANGES + "." + Quote.name(each.name()))))
              + " AS "
              + Repair.CHANGES);
    }
    items.addAll(
        entity.kind() == EntityKind.VIEW
            ? Column.quotedNames(entity.columns())
            : new RoutedRows(judged, "").asGiven());
    return SqlFormat.clause("SELECT", items)
        + "\nFROM "
        + SqlFormat.block(List.of(new CheckedRows(judged).query(reads.rowsGivenTo(entity))));
  }

  /**
   * Each CHECK and NOT NULL, as an expectation that only warns. They apply to the rows that would
   * be written.
   */
  private List<Constraint> refusalsOfDelta() {
    Set<String> taken =
        entity.constraints().stream().map(each -> Name.key(each.name())).collect(toSet());
    return Stream.concat(
            entity.checks().stream()
                .map(
                    check ->
                        new Constraint(
                            check.name(),
                            check.span(),
                            check.condition(),
                            Action.WARN,
                            check.columns(),
                            List.of(),
                            false)),
            entity.written().stream()
                .filter(column -> !column.nullable() && !taken.contains(column.key() + "_not_null"))
                .map(
                    column ->
                        new Constraint(
                            column.name() + "_not_null",
                            entity.span(),
                            Quote.name(column.name()) + " IS NOT NULL",
                            Action.WARN,
                            Set.of(column.key()),
                            List.of(),
                            false)))
        .toList();
  }

  private String fate(List<Constraint> ofDelta) {
    List<String> branches = new ArrayList<>();
    entity.expectations().stream()
        .filter(each -> each.action() == Action.FAIL)
        .forEach(each -> branches.add(CheckedRows.violated(each) + " THEN 'fails'"));
    if (CheckedRows.mayRejectRows(entity)) {
      branches.add(
          CheckedRows.FATE + " <> " + Quote.string(CheckedRows.GOOD) + " THEN " + CheckedRows.FATE);
    }
    if (entity.loading().mode().deletion() != null) {
      branches.add(Merge.DELETES.name() + " THEN 'deletes'");
    }
    ofDelta.forEach(each -> branches.add(CheckedRows.violated(each) + " THEN 'fails'"));
    String good = Quote.string(CheckedRows.GOOD);
    return branches.isEmpty()
        ? good
        : "CASE WHEN " + String.join("\nWHEN ", branches) + " ELSE " + good + " END";
  }

  /** An array of the names whose conditions hold. */
  private static String namesWhere(Stream<Map.Entry<String, String>> conditions) {
    return conditions
        .map(each -> "IF(" + each.getValue() + ", " + Quote.string(each.getKey()) + ", NULL)")
        .collect(joining(", ", "array_compact(CAST(array(", ") AS ARRAY<STRING>))"));
  }
}
