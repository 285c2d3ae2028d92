package dev.lakespec.lsp.rename;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.names.Draft;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code RENAMED FROM}. A table or a column can have only one, so a hint that is there keeps
 * its old name.
 */
final class Hints {
  private final Names names;
  private final @Nullable Compilation committed;
  private final Set<String> earlier = new LinkedHashSet<>();

  Hints(Names names, @Nullable Compilation committed) {
    this.names = names;
    this.committed = committed;
  }

  /** The old names of the hints that were there already. */
  List<String> earlier() {
    return List.copyOf(earlier);
  }

  List<Edit> forEntity(Entity entity, EntityName renamed) {
    Statement.Entity syntax = names.entity(entity.name().toString()).orElseThrow();
    if (!entity.kind().isTable()) {
      return List.of();
    }
    if (entity.renamedFrom() != null) {
      return withEarlierHint(
          entity.name().toString(),
          syntax.clauses(),
          atHead(entity.name()).isPresent(),
          renamed.equals(entity.renamedFrom()),
          renamed.layer().equals(entity.name().layer()) ? null : entity.renamedFrom().toString());
    }
    Span name = syntax.name().span();
    if (name.file().origin() != null) {
      throw new LakeFailure(
          "`"
              + entity.name()
              + "` comes from a template, so it cannot have a RENAMED FROM of its own",
          "replace the USE with its statements, which `lakespec expand` prints, and rename again");
    }
    Draft draft = Draft.at(name.file(), name.start()).orElseThrow();
    Span head = draft.list().map(Term::span).orElse(name);
    boolean continuesOnLine =
        draft.terms().stream()
            .anyMatch(
                term ->
                    term.span().start() >= head.end() && term.span().line() == head.atEnd().line());
    return List.of(
        Edit.after(head, (continuesOnLine ? " " : "\n  ") + "RENAMED FROM " + entity.name()));
  }

  List<Edit> forColumn(Entity entity, Column column, String newName) {
    Statement.Entity syntax = names.entity(entity.name().toString()).orElseThrow();
    String hint = " RENAMED FROM " + Quote.name(column.name());
    ColumnSyntax listed =
        syntax.columns().stream()
            .filter(each -> each.name().key().equals(column.key()))
            .findFirst()
            .orElse(null);
    if (listed == null) {
      return List.of(newItem(syntax.name().span(), Quote.name(newName) + hint));
    }
    Optional<DottedName> old = listed.options().get(Clause.RENAMED_FROM);
    if (old.isEmpty()) {
      return List.of(Edit.after(Owners.endOf(endOfItem(listed.name().span())), hint));
    }
    boolean isCommitted =
        atHead(entity.name())
            .or(() -> Optional.ofNullable(entity.renamedFrom()).flatMap(this::atHead))
            .flatMap(then -> Column.find(then.columns(), column.name()))
            .isPresent();
    boolean goesBack = old.get().last().key().equals(Name.key(newName));
    List<Edit> edits =
        withEarlierHint(
            entity.name() + "." + Quote.name(column.name()),
            listed.options(),
            isCommitted,
            goesBack,
            null);
    // A column that is listed with no type and no option is an error.
    return goesBack && !isCommitted && !syntax.hasContract() && listed.options().kinds().size() == 1
        ? List.of(withoutItem(listed.name().span()))
        : edits;
  }

  private Optional<Entity> atHead(EntityName name) {
    return Optional.ofNullable(committed).map(project -> project.model().entities().get(name));
  }

  /** {@code respelled} is the old name as the hint must now give it, if that changes. */
  private List<Edit> withEarlierHint(
      String subject,
      Clauses clauses,
      boolean isCommitted,
      boolean goesBack,
      @Nullable String respelled) {
    DottedName old = clauses.get(Clause.RENAMED_FROM).orElseThrow();
    if (isCommitted) {
      throw new LakeFailure(
          "`"
              + subject
              + "` is committed with `RENAMED FROM "
              + old
              + "`, so a lake may have either name, and a hint can give only one",
          "once every lake has been migrated, remove that hint at "
              + old.span().written()
              + " and rename again");
    }
    earlier.add(old.toString());
    if (goesBack) {
      return List.of(
          Edit.removing(Owners.written(clauses.spanOf(Clause.RENAMED_FROM).through(old.span()))));
    }

    return respelled == null ? List.of() : List.of(new Edit(Owners.written(old.span()), respelled));
  }

  private static Edit newItem(Span entityName, String item) {
    Draft draft = Draft.at(entityName.file(), entityName.start()).orElseThrow();
    Term list = draft.list().orElse(null);
    if (list == null) {
      return Edit.after(
          entityName.parameter().orElseGet(() -> Owners.endOf(Lists.last(draft.name()).span())),
          " (" + item + ")");
    }
    Span open = list.token().span();
    Span first = list.inside().get(0).span();
    return Edit.after(
        Owners.written(open),
        first.line() == open.line()
            ? item + ", "
            : "\n" + " ".repeat(first.column() - 1) + item + ",");
  }

  private static Term listAround(Span column) {
    return Draft.at(column.file(), column.start()).flatMap(Draft::list).orElseThrow();
  }

  private static Span endOfItem(Span column) {
    Span last =
        Term.items(listAround(column).inside()).stream()
            .filter(item -> item.get(0).span().equals(column))
            .map(Lists::last)
            .findFirst()
            .orElseThrow()
            .span();
    return last.text().endsWith(")") ? new Span(last.file(), last.end() - 1, last.end()) : last;
  }

  private static Edit withoutItem(Span column) {
    Term list = listAround(column);
    List<List<Term>> items = Term.items(list.inside());
    int at = items.stream().map(item -> item.get(0).span()).toList().indexOf(column);
    Span item = Term.spanOf(items.get(at));
    return items.size() == 1
        ? Edit.removing(Owners.written(list.span()))
        : new Edit(
            Owners.written(
                at == 0
                    ? new Span(item.file(), item.start(), items.get(1).get(0).span().start())
                    : Term.spanOf(items.get(at - 1)).atEnd().through(item)),
            "");
  }
}
