package dev.lakespec.compiler.internal.target.databricks;

import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.objects.GovernanceSql;
import dev.lakespec.compiler.internal.output.TargetFiles;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.upkeep.MaintenanceWriter;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.stored.JobWriter;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files that every environment on Databricks has: its governance and maintenance statements,
 * and its Asset Bundle.
 */
public class DatabricksFiles implements TargetFiles {
  private final Placement placement;
  private final Map<ObjectName, Governance> governance;

  protected DatabricksFiles(Placement placement) {
    this.placement = placement;
    this.governance = new CatalogBuilder(placement).catalog().governance();
  }

  @Override
  public void addLast(Job job, JobWriter writer) {
    addGovernance(writer);
    List<String> upkeep =
        MaintenanceWriter.plan(placement.model().entities().keySet(), placement).tables().stream()
            .flatMap(table -> table.statements().stream())
            .toList();
    if (!upkeep.isEmpty()) {
      writer.put(GeneratedFile.MAINTAIN, upkeep);
    }
    writer
        .files()
        .put(
            GeneratedFile.BUNDLE,
            GeneratedFile.header(GeneratedFile.BUNDLE)
                + Bundle.of(placement, job, writer.files().keySet()));
  }

  /**
   * Writes the governance statements. Keys, indexes and tags are added once, after all tables, and
   * recorded in marks, since a later plan may have to remove them. Tags and grants are also applied
   * at each run. Those statements write no mark, because an updated mark would hide from a plan
   * what must be revoked.
   */
  private void addGovernance(JobWriter writer) {
    List<Definition> once = new ArrayList<>();
    List<String> repeatable = new ArrayList<>();
    for (Governance.Kind kind : Governance.Kind.values()) {
      governance.forEach(
          (name, wanted) -> {
            List<Governance.Rule> rules = wanted.of(kind);
            GovernanceSql sql = new GovernanceSql(name, wanted.securable());
            if (kind != Governance.Kind.GRANT && !kind.protects()) {
              addition(name, wanted, kind).ifPresent(once::add);
            }
            if (kind == Governance.Kind.TAG || kind == Governance.Kind.GRANT) {
              repeatable.addAll(sql.putOn(rules));
            }
          });
    }
    if (!once.isEmpty()) {
      writer.define(GeneratedFile.AFTER_TABLES, once);
    }
    if (!repeatable.isEmpty()) {
      writer.put(GeneratedFile.GRANTS, repeatable);
    }
  }

  private static Optional<Definition> addition(
      ObjectName name, Governance wanted, Governance.Kind kind) {
    List<Governance.Rule> rules = wanted.of(kind);
    GovernanceSql sql = new GovernanceSql(name, wanted.securable());
    return rules.isEmpty() || wanted.securable().isInPipeline()
        ? Optional.empty()
        : Optional.of(
            Definition.addition(
                name,
                kind.mark(),
                Governance.markOf(rules),
                Lists.concat(sql.putOnAgain(rules), sql.mark(kind, rules))));
  }

  /**
   * The functions of an entity's masks and row filter and, outside a pipeline, the statements that
   * attach them to its tables.
   */
  @Override
  public List<Definition> afterTables(Entity entity) {
    Set<Definition> functions = new LinkedHashSet<>();
    List<Definition> additions = new ArrayList<>();
    for (EntityName table : entity.tables()) {
      Governance wanted = governance.get(placement.nameOf(table));
      if (wanted != null) {
        wanted.functions().stream()
            .map(function -> Definition.function(function.name(), GovernanceSql.create(function)))
            .forEach(functions::add);
        Stream.of(Governance.Kind.MASK, Governance.Kind.ROW_FILTER)
            .forEach(
                kind -> addition(placement.nameOf(table), wanted, kind).ifPresent(additions::add));
      }
    }
    return Lists.concat(List.copyOf(functions), additions);
  }
}
