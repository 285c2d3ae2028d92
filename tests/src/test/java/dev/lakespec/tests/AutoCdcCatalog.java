package dev.lakespec.tests;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.delta.catalog.DeltaCatalog;

/**
 * Lets a Delta table be the target of Spark's {@code AUTO CDC}. Spark asks that the target has its
 * interface for row-level operations, and then only runs {@code MERGE}, which Delta does in its own
 * way. So this catalog claims the interface, to the one class that asks.
 */
public final class AutoCdcCatalog extends DeltaCatalog {
  @Override
  public Table loadTable(Identifier name) {
    return claimed(super.loadTable(name));
  }

  @Override
  public Table createTable(Identifier name, TableInfo definition)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    super.createTable(name, definition);
    return loadTable(name);
  }

  private static Table claimed(Table table) {
    String caller =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .filter(
                            name ->
                                !name.equals(AutoCdcCatalog.class.getName())
                                    && !name.startsWith("org.apache.spark.sql.connector.catalog."))
                        .findFirst())
            .orElseThrow();
    if (!caller.contains("DatasetManager")) {
      return table;
    }
    List<Class<?>> interfaces = new ArrayList<>(ClassUtils.getAllInterfaces(table.getClass()));
    interfaces.removeIf(each -> !Table.class.isAssignableFrom(each));
    interfaces.add(SupportsRowLevelOperations.class);
    return (Table)
        Proxy.newProxyInstance(
            Table.class.getClassLoader(),
            interfaces.toArray(Class<?>[]::new),
            (proxy, method, arguments) -> method.invoke(table, arguments));
  }
}
