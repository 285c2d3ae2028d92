package dev.lakespec.program.names;

import dev.lakespec.program.Unstable;

/** Relates a lake's tables to the entities of its spec, so that a selector can name tables. */
@Unstable
public interface EntityIndex {
  Naming naming();

  Dependencies dependencies();

  /** The entity that a table belongs to, as its own table or as a companion. */
  EntityName ownerOf(ObjectName table);
}
