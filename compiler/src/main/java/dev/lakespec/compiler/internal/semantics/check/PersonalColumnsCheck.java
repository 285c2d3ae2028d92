package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reports declarations that would undermine the erasure of a subject, a mask or a row filter. */
final class PersonalColumnsCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    model.lineages().all().forEach(lineage -> checkSubjects(lineage, found));
    // Maps each entity with a mask or row filter to itself, and each view that reads such an
    // entity, directly or through other views, to that entity.
    Map<EntityName, EntityName> protectedSources = new HashMap<>();
    for (Entity entity : model.entities().values()) {
      for (TableRead read : entity.reads()) {
        EntityName source = read.entity().map(protectedSources::get).orElse(null);
        if (source != null && entity.kind() == EntityKind.VIEW) {
          protectedSources.putIfAbsent(entity.name(), source);
        } else if (source != null) {
          found.add(
              Code.READS_PROTECTED.at(
                  read.span(),
                  "`"
                      + source
                      + "` has a mask or a row filter, and `"
                      + entity.name()
                      + "` stores what the user who runs the load sees of it",
                  "make sure that this user is exempt and that `"
                      + entity.name()
                      + "` is protected as needed; then put `-- lakespec: allow "
                      + Code.READS_PROTECTED.id()
                      + "` above it"));
        }
      }
      if (entity.isProtected()) {
        protectedSources.put(entity.name(), entity.name());
        Optional.ofNullable(model.entities().get(entity.securedView()))
            .ifPresent(
                other ->
                    found.add(
                        Code.DUPLICATE.at(
                            other.span(),
                            "`"
                                + other.name()
                                + "` is the name of the view that applies the masks and row filter of `"
                                + entity.name()
                                + "`",
                            "choose another name")));
      }
      checkStatistics(entity, model, found);
    }
    return found;
  }

  private static void checkSubjects(Lineage lineage, List<Diagnostic> found) {
    lineage
        .labels()
        .subjects()
        .forEach(
            (key, subject) -> {
              Column column = lineage.columns().get(key);
              if (column != null
                  && !(column.type().isText()
                      || column.type() instanceof SqlType.Decimal
                      || column.type().kind().isInteger()
                      || column.type().kind() == TypeKind.DATE)) {
                found.add(
                    Code.SUBJECT.at(
                        subject.span(),
                        "a person cannot be identified by the "
                            + column.type().bare().sql()
                            + " of `"
                            + column.name()
                            + "`",
                        "put SUBJECT on text, a whole number, a decimal or a date; to label a struct's field, label a column that copies the field"));
              }
            });
  }

  private static void checkStatistics(Entity entity, Model model, List<Diagnostic> found) {
    entity
        .storage()
        .property(DeltaProperty.STATISTICS_COLUMNS)
        .ifPresent(
            property -> {
              Set<String> personal = model.personalColumns(entity);
              PropertiesCheck.columnPaths(property.value().value()).stream()
                  .filter(
                      path ->
                          personal.contains(path.get(0))
                              && !entity.storage().orderedBy().contains(path))
                  .forEach(
                      path ->
                          found.add(
                              Code.PROPERTY.at(
                                  property.value().span(),
                                  "statistics would put values of the personal column `"
                                      + String.join(".", path)
                                      + "` in the table's log, where no erasure reaches them",
                                  "remove it from this list")));
            });
  }
}
