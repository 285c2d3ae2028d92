package dev.lakespec.compiler.internal.output;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.stored.JobWriter;
import java.util.List;

/** The files that only some targets have. The methods do nothing unless a target says otherwise. */
public interface TargetFiles {
  /** The definitions that follow an entity's tables in its DDL file. */
  default List<Definition> afterTables(Entity entity) {
    return List.of();
  }

  /** Adds the files of one entity. Several threads may call it, each with a writer of its own. */
  default void addFor(Entity entity, JobWriter writer) {}

  /** Adds the files that are about the whole lake, after all others. */
  default void addLast(Job job, JobWriter writer) {}
}
