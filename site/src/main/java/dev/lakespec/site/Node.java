package dev.lakespec.site;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity or an EXTERNAL table.
 *
 * @param page the path of the node's page in the site
 * @param entity null for an EXTERNAL table
 * @param sensitive whether the node has a sensitive column
 */
record Node(
    Lineage lineage, String layer, String page, @Nullable Entity entity, boolean sensitive) {
  String name() {
    return lineage.name();
  }

  @Nullable String comment() {
    return entity == null ? null : entity.comment();
  }

  List<Column> columns() {
    return entity == null ? List.copyOf(lineage.columns().values()) : entity.columns();
  }

  String kind() {
    if (entity == null) {
      return "external";
    }
    Merge merge = entity.loading().mode() instanceof Merge merged ? merged : null;
    return switch (entity.kind()) {
      case FILES -> entity.storage().format() + " files";
      case WRITTEN_BY_OTHERS -> "table";
      case RECOMPUTED -> "recomputed";
      case STREAMED -> merge == null ? "streamed" : merge.history() == null ? "merged" : "history";
      case VIEW -> "view";
    };
  }
}
