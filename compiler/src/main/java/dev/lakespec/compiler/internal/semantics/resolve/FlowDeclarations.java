package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Gives each {@code FLOW} statement to its entity. */
record FlowDeclarations(Declarations declared, Report report) {

  void attach(List<Statement.Flow> flows) {
    Map<EntityName, Map<String, Statement.Flow>> byEntity = new TreeMap<>();
    for (Statement.Flow flow : flows) {
      targetOf(flow)
          .filter(any -> declared.checkPlain(flow.name(), "a flow"))
          .ifPresent(
              entity -> {
                Statement.Flow other =
                    byEntity
                        .computeIfAbsent(entity, any -> new TreeMap<>())
                        .putIfAbsent(flow.name().key(), flow);
                if (other != null) {
                  report.add(
                      Diagnostic.duplicate(
                          "the flow `" + flow.name().key() + "` of `" + entity + "`",
                          other.name().span(),
                          flow.name().span()));
                }
              });
    }
    byEntity.forEach(
        (name, own) -> {
          Statement.Entity entity =
              requireNonNull(declared.entities.get(name)).fedBy(List.copyOf(own.values()));
          declared.entities.put(name, entity);
          Set<String> inUse = new HashSet<>(own.keySet());
          if (entity.hasOwnQuery()) {
            inUse.add(Inflow.OWN_QUERY);
          }
          own.values().forEach(flow -> checkRename(flow, inUse));
        });
  }

  private Optional<EntityName> targetOf(Statement.Flow flow) {
    List<String> parts = flow.entity().keys();
    EntityName name = parts.size() == 2 ? new EntityName(parts.get(0), parts.get(1)) : null;
    Statement.Entity entity = name == null ? null : declared.entities.get(name);
    if (name == null || entity == null) {
      if (!declared.isBroken(Name.key(flow.entity().toString()))) {
        report.add(
            Code.UNKNOWN_TABLE.at(
                flow.entity().span(),
                "there is no entity `" + flow.entity() + "`",
                Suggestions.didYouMean(
                    flow.entity().toString(),
                    declared.entities.keySet().stream().map(EntityName::toString).toList(),
                    "name a table of the project, as `layer.name`")));
      }
      return Optional.empty();
    }
    String what =
        entity.isSink()
            ? "a sink"
            : entity.isView()
                ? "a view"
                : requireNonNull(declared.layers.get(name.layer())).files()
                    ? "a file set"
                    : entity.takesSnapshots()
                        ? "an entity with SNAPSHOT BY"
                        : entity.clauses().has(Clause.UNCHECKED_READS)
                            ? "an entity with UNCHECKED READS"
                            : entity.query() == null && entity.columns().isEmpty()
                                ? "an entity with neither a query nor columns"
                                : null;
    if (what != null) {
      report.add(
          Code.CLAUSES.at(
              flow.entity().span(),
              what + " takes no flow",
              "feed an entity that is appended to or merged, and that has a query or lists its columns"));
      return Optional.empty();
    }
    return Optional.of(name);
  }

  /**
   * The name that a flow had: that of another flow, or {@link Inflow#OWN_QUERY} if it names its
   * entity.
   */
  static Optional<String> earlierName(Statement.Flow flow) {
    return Optional.ofNullable(flow.renamedFrom())
        .map(old -> old.parts().size() == 1 ? old.last().key() : Inflow.OWN_QUERY);
  }

  private void checkRename(Statement.Flow flow, Set<String> inUse) {
    DottedName old = flow.renamedFrom();
    if (old == null) {
      return;
    }
    if (old.parts().size() > 1 && !old.keys().equals(flow.entity().keys())) {
      report.add(
          Code.HINT.at(
              old.span(),
              "a flow cannot take over from another entity",
              "name an earlier flow of `"
                  + flow.entity()
                  + "`, or that entity itself for its own query"));
    } else if (!inUse.add(earlierName(flow).orElseThrow())) {
      report.add(
          Code.HINT.at(
              old.span(),
              "the checkpoint of `" + old + "` is still in use",
              "remove the query or flow that this one replaces, or remove RENAMED FROM"));
    }
  }
}
