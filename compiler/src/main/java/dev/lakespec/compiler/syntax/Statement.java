package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a spec. */
public sealed interface Statement {
  record Lake(Name name) implements Statement {}

  record Import(DottedName library) implements Statement {}

  record Environment(Name name, List<Setting> settings) implements Statement {}

  record Layer(Name name, Clauses clauses) implements Statement {}

  record Source(Name name, Name type) implements Statement {}

  /** {@code secrets} are the settings whose value is the name of a secret. */
  record Connection(Name name, List<Setting> settings, List<Setting> secrets)
      implements Statement {}

  record Macro(Name name, List<Name> parameters, Span body) implements Statement {}

  /**
   * An {@code ENTITY}, a {@code VIEW} or a {@code SINK}.
   *
   * @param notes the author's comments above the statement and between its clauses
   */
  record Entity(
      DottedName name,
      boolean isView,
      Items items,
      Clauses clauses,
      @Nullable Span query,
      List<String> notes,
      List<Flow> flows)
      implements Statement {
    /**
     * The entity with its flows. The first flow's query stands in for the entity's own, if it has
     * none.
     */
    public Entity fedBy(List<Flow> all) {
      return new Entity(
          name, isView, items, clauses, query != null ? query : all.get(0).query(), notes, all);
    }

    public List<ColumnSyntax> columns() {
      return items.columns();
    }

    public List<ConstraintSyntax> constraints() {
      return items.constraints();
    }

    public List<KeySyntax> keys() {
      return items.keys();
    }

    public List<RepairSyntax> repairs() {
      return items.repairs();
    }

    public Entity with(Items others) {
      return new Entity(name, isView, others, clauses, query, notes, flows);
    }

    public Entity withColumns(List<ColumnSyntax> others) {
      return with(items.withColumns(others));
    }

    /**
     * Whether the query must give exactly the listed columns. Columns without a type do not ask for
     * that.
     */
    public boolean hasContract() {
      return columns().stream().anyMatch(column -> column.type() != null);
    }

    public boolean hasOwnQuery() {
      return query != null && (flows.isEmpty() || !query.equals(flows.get(0).query()));
    }

    public boolean isSink() {
      return clauses.has(Clause.TO_TOPIC) || clauses.has(Clause.TO_TABLE);
    }

    public boolean takesSnapshots() {
      return clauses.get(Clause.MERGE_BY).filter(Clause.Merge::snapshots).isPresent();
    }
  }

  record Flow(
      Name name,
      DottedName entity,
      boolean once,
      @Nullable DottedName renamedFrom,
      Span query,
      List<String> notes)
      implements Statement {}

  record PrivateView(DottedName name, Span query) implements Statement {}

  record Assertion(Name name, Span condition, boolean fails, List<String> notes)
      implements Statement {}

  record ExternalFunction(DottedName name, List<TypeSyntax> parameters, TypeSyntax result)
      implements Statement {}

  record External(DottedName name, List<ColumnSyntax> columns) implements Statement {}

  record ColumnGroup(Name name, Items items) implements Statement {}

  /**
   * A {@code TEMPLATE}.
   *
   * @param whole the statement with its {@code ;} and its comments
   */
  record Template(Name name, List<Name> parameters, Span body, Span whole) implements Statement {}

  /**
   * A {@code USE}.
   *
   * @param arguments each without its parentheses, if it has any
   * @param whole the statement with its {@code ;}
   */
  record Use(Name template, List<Span> arguments, Span whole) implements Statement {}

  /**
   * A unit test.
   *
   * @param at the time at which the clock stands, or null
   */
  record Test(Name name, @Nullable Literal at, List<TestStep> steps) implements Statement {}

  /**
   * A statement with a syntax error that has already been reported. The name that the statement
   * meant to declare is kept, so that uses of the name do not cause further errors.
   *
   * @param keyword the statement's first word, in lower case
   * @param name the dotted name after that word, in lower case
   */
  record Broken(String keyword, String name) implements Statement {}
}
