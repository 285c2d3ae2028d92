package dev.lakespec.compiler.syntax;

import java.util.List;
import java.util.stream.Stream;

/** The list of an entity or of a group of columns, as it was written and sorted by kind. */
public record Items(
    List<Item> all,
    List<ColumnSyntax> columns,
    List<ConstraintSyntax> constraints,
    List<KeySyntax> keys,
    List<RepairSyntax> repairs) {
  public static Items of(List<? extends Item> all) {
    return new Items(
        List.copyOf(all),
        only(ColumnSyntax.class, all),
        only(ConstraintSyntax.class, all),
        only(KeySyntax.class, all),
        only(RepairSyntax.class, all));
  }

  Items withColumns(List<ColumnSyntax> others) {
    return of(
        Stream.concat(others.stream(), all.stream().filter(item -> !(item instanceof ColumnSyntax)))
            .toList());
  }

  private static <T> List<T> only(Class<T> kind, List<? extends Item> items) {
    return items.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
