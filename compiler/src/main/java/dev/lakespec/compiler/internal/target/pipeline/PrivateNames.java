package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The names of the datasets and flows that only a DLT pipeline sees. They have no schema. */
public final class PrivateNames {
  private PrivateNames() {}

  /** The name of one of an entity's private datasets or flows, quoted for SQL. */
  public static String of(EntityName entity, String suffix) {
    return Quote.name(entity.layer() + "__" + entity.name() + "__" + suffix);
  }

  /**
   * Refuses two entities whose private names would be equal, such as {@code a__b.c} and {@code
   * a.b__c}. Numbering the names instead would rename a stored table whenever such an entity is
   * added or removed.
   */
  static List<Diagnostic> check(Model model, Environment environment) {
    Map<String, EntityName> owners = new HashMap<>();
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      if (environment.isInPipeline(entity) && entity.exceedsDltExpectations()) {
        String table = of(entity.name(), "checked");
        EntityName other = owners.putIfAbsent(table, entity.name());
        if (other != null) {
          found.add(
              Code.DUPLICATE.at(
                  entity.span(),
                  "in a pipeline, `"
                      + other
                      + "` and `"
                      + entity.name()
                      + "` would both keep their checked rows in `"
                      + table
                      + "`",
                  "rename one of the two entities"));
        }
      }
    }
    return found;
  }

  /**
   * A pipeline knows a checkpoint by the name of its flow, and cannot move one. So a renamed flow
   * keeps its first name there.
   */
  static String checkpointOf(Feeder feeder) {
    return requireNonNullElse(feeder.renamedFrom(), feeder.name());
  }
}
