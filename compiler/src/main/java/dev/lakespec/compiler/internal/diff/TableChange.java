package dev.lakespec.compiler.internal.diff;

import dev.lakespec.compiler.internal.schema.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One difference between two definitions of a table. */
public sealed interface TableChange {
  <R> R accept(Visitor<R> visitor);

  /** Has no default methods, so that a forgotten kind does not compile. */
  interface Visitor<R> {
    R setProperties(SetProperties change);

    R commentTable(CommentTable change);

    R addColumn(AddColumn change);

    R commentColumn(CommentColumn change);

    R dropCheck(DropCheck change);

    R addCheck(AddCheck change);
  }

  record SetProperties(Map<String, String> set, List<String> removed) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.setProperties(this);
    }
  }

  record CommentTable(@Nullable String from, @Nullable String to) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.commentTable(this);
    }
  }

  /** {@code after} is null for the first column. */
  record AddColumn(Column column, @Nullable String after) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.addColumn(this);
    }
  }

  record CommentColumn(List<String> path, @Nullable String from, @Nullable String to)
      implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.commentColumn(this);
    }
  }

  record DropCheck(String name) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dropCheck(this);
    }
  }

  record AddCheck(String name, String condition) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.addCheck(this);
    }
  }
}
