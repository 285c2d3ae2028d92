package dev.lakespec.compiler.internal.catalog;

import java.util.List;

/**
 * Schemas, tables and views.
 *
 * @param views each after those that it reads
 */
public record Catalog(List<Schema> schemas, List<Table> tables, List<View> views) {
  public static final Catalog EMPTY = new Catalog(List.of(), List.of(), List.of());
}
