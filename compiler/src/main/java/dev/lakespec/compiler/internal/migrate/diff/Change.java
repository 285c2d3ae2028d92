package dev.lakespec.compiler.internal.migrate.diff;

import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One difference between two catalogs. The planner turns it into steps. */
public sealed interface Change {
  <R> R accept(Visitor<R> visitor);

  /** Has no default methods, so that a visitor which omits a kind of change does not compile. */
  interface Visitor<R> {
    R createSchema(CreateSchema change);

    R alterSchema(AlterSchema change);

    R createTable(CreateTable change);

    R adoptTable(AdoptTable change);

    R renameTable(RenameTable change);

    R relocate(Relocate change);

    R reopen(Reopen change);

    R changeLoad(ChangeLoad change);

    R reshape(Reshape change);

    R zorder(Zorder change);

    R refill(Refill change);

    R fill(Fill change);

    R dropTable(DropTable change);

    R createView(CreateView change);

    R replaceView(ReplaceView change);

    R dropView(DropView change);
  }

  record CreateSchema(Schema schema) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createSchema(this);
    }
  }

  record AlterSchema(Schema from, Schema to) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.alterSchema(this);
    }
  }

  record CreateTable(Table table) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createTable(this);
    }
  }

  /**
   * Takes over an existing table. {@code managed} is true if the table is not registered yet, and
   * its folder is where the catalog would keep a managed table of that name.
   */
  record AdoptTable(Table table, Map<String, String> marks, boolean managed) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.adoptTable(this);
    }
  }

  record RenameTable(Table table, ObjectName to) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.renameTable(this);
    }
  }

  /** Moves a table to another folder. If {@code location} is null, it becomes a managed table. */
  record Relocate(Table table, ObjectName name, @Nullable String location, boolean withHistory)
      implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.relocate(this);
    }
  }

  /**
   * Opens a table to writers again, after an interrupted relocation that the spec no longer asks
   * for.
   */
  record Reopen(Table table) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.reopen(this);
    }
  }

  /** Changes the marks that say how the table is loaded. */
  record ChangeLoad(Table table, Map<String, String> set, List<String> removed) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.changeLoad(this);
    }
  }

  /**
   * Changes a table's definition. {@code source} is the SQL by which a query reads the table before
   * the plan is applied.
   */
  record Reshape(Table from, Table to, List<TableChange> changes, String source) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.reshape(this);
    }
  }

  record Zorder(Table table) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.zorder(this);
    }
  }

  /**
   * Finishes a rewrite that a SQL client left half done, by inserting the rows of the working table
   * {@code copy}.
   */
  record Refill(Table table, Table copy) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.refill(this);
    }
  }

  /**
   * Finishes an interrupted step that was adding a column. {@code value} is the expression for the
   * existing rows, or null if there is nothing left to fill.
   */
  record Fill(ObjectName table, @Nullable Column column, @Nullable String value) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.fill(this);
    }
  }

  /**
   * Drops a table.
   *
   * @param harmless the reason why no row is lost, or null if rows are lost
   * @param lookalike a new table with the same column names, which may be this table renamed
   */
  record DropTable(Table table, @Nullable String harmless, @Nullable ObjectName lookalike)
      implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dropTable(this);
    }
  }

  record CreateView(View view) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createView(this);
    }
  }

  record ReplaceView(View from, View to) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.replaceView(this);
    }
  }

  record DropView(View view) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dropView(this);
    }
  }
}
