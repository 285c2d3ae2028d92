package dev.lakespec.site;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity, a table or view that an entity has beside its own name, or an EXTERNAL table.
 *
 * @param lineage an entity and the objects beside it share one
 * @param entity null for an EXTERNAL table
 * @param sensitive whether the node has a sensitive column
 */
record Node(
    String name,
    Lineage lineage,
    List<Column> columns,
    @Nullable Entity entity,
    boolean sensitive) {
  String layer() {
    return entity == null ? "(external)" : entity.name().layer();
  }

  /**
   * The path of its page. The name of an EXTERNAL table may be any text, so its page is named after
   * a digest.
   */
  String page() {
    return "entities/" + (entity == null ? "external-" + Marks.digest(name) : name) + ".html";
  }

  /** Whether it is an object beside an entity, such as an error table. */
  boolean isCompanion() {
    return !name.equals(lineage.name());
  }

  boolean isSecuredView() {
    return isCompanion() && name.endsWith(Policy.SECURED);
  }

  @Nullable String comment() {
    if (entity == null || !isCompanion()) {
      return entity == null ? null : entity.comment();
    }
    return isSecuredView()
        ? "The rows of " + entity.name() + " through its masks and its row filter"
        : switch (Companion.bySuffix(name).orElseThrow()) {
          case ERROR -> "The quarantined rows of " + entity.name();
          case INPUT ->
              "The rows of " + entity.name() + " before they are routed, both good and quarantined";
          case EVENTS -> "The events that the merge of " + entity.name() + " keeps";
        };
  }

  String kind() {
    return entity == null
        ? "external"
        : !isCompanion()
            ? entity.kindName()
            : isSecuredView()
                ? "secured view"
                : name.substring(name.lastIndexOf('_') + 1)
                    + (entity.tables().contains(EntityName.parse(name)) ? " table" : " view");
  }

  Link link() {
    return new Link(name, page());
  }

  /** The masks and the row filter that are declared for its rows. */
  List<Policy> policies() {
    return entity == null
        ? List.of()
        : entity
            .access()
            .policiesOf(
                isCompanion() && !isSecuredView() && !entity.isFlagged()
                    ? EntityName.parse(name)
                    : entity.mainTable());
  }
}
