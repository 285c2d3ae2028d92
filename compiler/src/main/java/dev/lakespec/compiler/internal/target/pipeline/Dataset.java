package dev.lakespec.compiler.internal.target.pipeline;

import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One definition in a pipeline. It holds facts and queries, and a printer such as {@link
 * PipelineSql} gives it a syntax.
 */
sealed interface Dataset {
  <R> R accept(Visitor<R> visitor);

  /** Has no default methods, so that a printer which forgets a kind does not compile. */
  interface Visitor<R> {
    R published(Published table);

    R privateTable(PrivateTable table);

    R view(PublishedView view);

    R temporaryView(TemporaryView view);

    R autoCdc(AutoCdc flow);

    R append(Append flow);
  }

  /**
   * An expectation that the pipeline evaluates itself. Its condition is never NULL, since
   * Databricks does not document how it counts NULL.
   */
  record Expect(String name, String condition, Action action, List<String> notes) {}

  /**
   * A streaming table or a materialized view in the catalog.
   *
   * @param rules its keys, masks and row filter
   * @param query null if a flow fills it
   */
  record Published(
      Table table,
      boolean streaming,
      List<Expect> expectations,
      List<Governance.Rule> rules,
      @Nullable String query)
      implements Dataset {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.published(this);
    }
  }

  /**
   * A streaming table or a materialized view that only the pipeline sees. {@code name} is already
   * quoted for SQL.
   */
  record PrivateTable(
      String name,
      String purpose,
      boolean streaming,
      List<Expect> expectations,
      Map<String, String> properties,
      @Nullable String query)
      implements Dataset {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.privateTable(this);
    }
  }

  /**
   * A flow that appends the rows of a query to a streaming table. Both names are already quoted for
   * SQL.
   */
  record Append(String name, String target, boolean once, String query, List<String> notes)
      implements Dataset {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.append(this);
    }
  }

  record PublishedView(View view) implements Dataset {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.view(this);
    }
  }

  record TemporaryView(String name, String query) implements Dataset {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.temporaryView(this);
    }
  }

  /**
   * A flow that merges the events of a view into a table. Its column names are already quoted for
   * SQL.
   *
   * @param deleteWhen null if no event is a delete
   * @param trackedInHistory empty if the table keeps no history
   */
  record AutoCdc(
      String name,
      ObjectName target,
      String source,
      List<String> keys,
      boolean ignoresNulls,
      @Nullable String deleteWhen,
      List<String> sequence,
      List<String> columns,
      List<String> trackedInHistory)
      implements Dataset {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.autoCdc(this);
    }
  }
}
