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

  /** Has no default methods, so that a forgotten kind does not compile. */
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

  /** It is {@code managed} if its folder is the one where the catalog keeps a table of its name. */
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

  /** With no {@code location}, into the catalog's care. */
  record Relocate(Table table, ObjectName name, @Nullable String location, boolean withHistory)
      implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.relocate(this);
    }
  }

  /** A relocation closed the table to writers, and is no longer wanted. */
  record Reopen(Table table) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.reopen(this);
    }
  }

  /** The marks that say how the table is filled differ. */
  record ChangeLoad(Table table, Map<String, String> set, List<String> removed) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.changeLoad(this);
    }
  }

  /** {@code source} is what a query reads the table by before the plan. */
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

  /** A SQL client stopped in a rewrite, with the rows in its working table. */
  record Refill(Table table, Table copy) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.refill(this);
    }
  }

  /**
   * A step stopped after it had begun to add a column. {@code value} is null if there is nothing
   * left to fill.
   */
  record Fill(ObjectName table, @Nullable Column column, @Nullable String value) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.fill(this);
    }
  }

  /**
   * {@code harmless} says why no row is lost, if none is; {@code lookalike} is a new table with its
   * columns.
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
