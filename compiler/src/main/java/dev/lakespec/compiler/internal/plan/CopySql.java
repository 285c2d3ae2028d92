package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite and a relocation as plain statements, which any Spark SQL client can run. Both fill a
 * working table first, so that a row which does not fit stops them before the table is touched.
 */
final class CopySql {
  private CopySql() {}

  static List<String> rewrite(Table table, String rows) {
    ObjectName copy = table.name().workingTable();
    List<String> sql = new ArrayList<>(create(table, copy, null));
    sql.set(0, Directive.rewrite(table.name()) + "\n" + sql.get(0));
    sql.add(Directive.insertInto(copy) + rows);
    int replace = sql.size();
    sql.addAll(Ddl.replaceTable(table.with(Map.of(Marks.PENDING, copy.toString()), List.of())));
    sql.set(
        replace,
        "-- In a client other than Lakespec, the table is empty from here to the next INSERT.\n"
            + sql.get(replace));
    sql.addAll(refill(table.name(), copy));
    sql.add(Directive.END + "\nDROP TABLE " + copy.sql());
    return sql;
  }

  /** Harmless if the rows are back already. */
  static List<String> refill(ObjectName table, ObjectName copy) {
    return Stream.concat(
            Stream.of(
                Directive.insertInto(table)
                    + "SELECT * FROM "
                    + copy.sql()
                    + " WHERE NOT EXISTS (SELECT 1 FROM "
                    + table.sql()
                    + ")"),
            Ddl.changeProperties(table, Map.of(), List.of(Marks.PENDING)).stream())
        .toList();
  }

  static List<String> relocate(Table table, ObjectName name, @Nullable String location) {
    ObjectName copy = name.workingTable();
    String old = table.name().sql();
    List<String> sql =
        new ArrayList<>(create(table.withProperties(table.declarableProperties()), copy, location));
    sql.set(0, Directive.relocate(table.name(), name, location) + "\n" + sql.get(0));
    sql.add(Directive.insertInto(copy) + "SELECT * FROM " + old);
    sql.add(
        "SELECT assert_true((SELECT count(*) FROM "
            + old
            + ") = (SELECT count(*) FROM "
            + copy.sql()
            + "))");
    if (table.location() != null && location != null) {
      sql.addAll(
          List.of(
              "ALTER TABLE " + old + " SET LOCATION " + Quote.path(location),
              "DROP TABLE " + copy.sql()));
    } else {
      sql.addAll(
          List.of("DROP TABLE " + old, "ALTER TABLE " + copy.sql() + " RENAME TO " + name.sql()));
    }
    sql.add(
        Directive.END + "\n" + Ddl.changeProperties(name, Map.of(), List.of(Marks.COPY_OF)).get(0));
    return sql;
  }

  private static List<String> create(Table like, ObjectName copy, @Nullable String location) {
    return Ddl.createTable(
        like.with(Map.of(Marks.COPY_OF, like.name().toString()), List.of()).at(copy, location));
  }
}
