package dev.lakespec.compiler.internal.diff;

import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import java.util.List;

/** One difference between two catalogs. The planner turns it into steps. */
public sealed interface Change {
  <R> R accept(Visitor<R> visitor);

  /** Has no default methods, so that a forgotten kind does not compile. */
  interface Visitor<R> {
    R createSchema(CreateSchema change);

    R alterSchema(AlterSchema change);

    R createTable(CreateTable change);

    R alterTable(AlterTable change);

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

  record AlterTable(Table from, Table to, List<TableChange> changes) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.alterTable(this);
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
