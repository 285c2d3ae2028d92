package dev.lakespec.compiler.internal.migrate.diff;

import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two shapes of a table. A path has the wanted names of its parents, and
 * {@code element}, {@code key} or {@code value} for a step into an array or a map.
 */
public sealed interface TableChange {
  <R> R accept(Visitor<R> visitor);

  /** Has no default methods, so that a visitor which omits a kind of change does not compile. */
  interface Visitor<R> {
    R setProperties(SetProperties change);

    R commentTable(CommentTable change);

    R addColumn(AddColumn change);

    R dropColumn(DropColumn change);

    R renameColumn(RenameColumn change);

    R retype(Retype change);

    R setNullable(SetNullable change);

    R moveColumn(MoveColumn change);

    R setGeneration(SetGeneration change);

    R commentColumn(CommentColumn change);

    R partition(Partition change);

    R cluster(Cluster change);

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
  record AddColumn(List<String> parent, Column column, @Nullable String after, boolean last)
      implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.addColumn(this);
    }
  }

  /** {@code lookalike} is a new column of the same type, which may be this column renamed. */
  record DropColumn(List<String> path, @Nullable String lookalike) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dropColumn(this);
    }
  }

  record RenameColumn(List<String> path, String to) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.renameColumn(this);
    }
  }

  record Retype(List<String> path, SqlType from, SqlType to, boolean byBackfill)
      implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.retype(this);
    }
  }

  record SetNullable(List<String> path, boolean nullable) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.setNullable(this);
    }
  }

  record MoveColumn(List<String> path, @Nullable String after) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.moveColumn(this);
    }
  }

  record SetGeneration(String column, @Nullable Generation from, @Nullable Generation to)
      implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.setGeneration(this);
    }
  }

  record CommentColumn(List<String> path, @Nullable String from, @Nullable String to)
      implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.commentColumn(this);
    }
  }

  record Partition(List<String> from, List<String> to) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.partition(this);
    }
  }

  record Cluster(List<List<String>> from, List<List<String>> to) implements TableChange {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.cluster(this);
    }
  }

  record DropCheck(String name, boolean comesBack) implements TableChange {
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
