package dev.lakespec.lsp.rename;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.names.Reading;
import dev.lakespec.lsp.scopes.Findings;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Output;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renames a column, or another name that is one word. The new name goes downstream as far as
 * queries select the column without an alias. Upstream, and wherever else a name must stay, an
 * alias joins the two names.
 */
final class ColumnRename {
  private final Names names;
  private final Hints hints;
  private final String newName;
  private final List<Reading> readings;
  private final Set<Symbol> renamed = new LinkedHashSet<>();
  private final List<Edit> edits = new ArrayList<>();

  ColumnRename(Names names, Hints hints, String newName) {
    this.names = names;
    this.hints = hints;
    this.newName = newName;
    this.readings = names.all();
  }

  Renaming rename(Symbol symbol) {
    spread(symbol);
    Set<Span> rewritten = new HashSet<>();
    readings.stream()
        .flatMap(reading -> reading.joins().stream())
        .forEach(join -> joinOn(join).ifPresent(rewritten::add));
    List<Mention> mentions =
        mentions()
            .filter(
                each ->
                    renamed.contains(each.symbol())
                        && rewritten.stream().noneMatch(join -> join.contains(each.span())))
            .toList();
    mentions.forEach(this::edit);
    links()
        .filter(link -> renamed.contains(link.column()) != renamed.contains(link.output().symbol()))
        .forEach(this::alias);
    List<Edit> hinted = new ArrayList<>();
    for (Symbol each : renamed) {
      if (each instanceof Symbol.Field field) {
        Entity entity = names.modelOf(field.table()).orElseThrow();
        Column.find(entity.columns(), field.path().get(0))
            .filter(column -> entity.kind().isTable() && !column.key().equals(Name.key(newName)))
            .ifPresent(column -> hinted.addAll(hints.forColumn(entity, column, newName)));
      }
    }
    // A hint that goes may take the column's whole item with it.
    edits.removeIf(
        edit ->
            hinted.stream()
                .anyMatch(hint -> hint.text().isEmpty() && hint.span().contains(edit.span())));
    return new Renaming(Lists.concat(edits, hinted), renamed, newName, hints.earlier());
  }

  private Stream<Mention> mentions() {
    return readings.stream().flatMap(reading -> reading.mentions().stream());
  }

  /** Without the columns that the query turns into others, as PIVOT does. */
  private Stream<Reading.Link> links() {
    return readings.stream()
        .flatMap(reading -> reading.links().stream())
        .filter(
            link ->
                !link.isLoaded()
                    || names.modelOf(link.column().table()).stream()
                        .allMatch(
                            entity ->
                                entity
                                    .lineage()
                                    .columns()
                                    .containsKey(link.column().path().get(0))));
  }

  /**
   * Finds all that get the new name: what takes its name from a renamed symbol, and what shares a
   * text with one through LIKE or a template.
   */
  private void spread(Symbol start) {
    Map<Symbol, Set<Symbol>> next = new HashMap<>();
    links()
        .filter(this::passesOn)
        .forEach(
            link ->
                next.computeIfAbsent(link.output().symbol(), any -> new LinkedHashSet<>())
                    .add(link.column()));
    mentions()
        .filter(
            each ->
                each.role() != Mention.Role.JOINS
                    && each.role() != Mention.Role.UNDER_STAR
                    && !(each.symbol() instanceof Symbol.Table))
        .collect(
            groupingBy(each -> each.span().written(), Collectors.mapping(Mention::symbol, toSet())))
        .values()
        .stream()
        .filter(sharing -> sharing.size() > 1)
        .forEach(
            sharing ->
                sharing.forEach(
                    one ->
                        next.computeIfAbsent(one, any -> new LinkedHashSet<>()).addAll(sharing)));
    for (Deque<Symbol> open = new ArrayDeque<>(List.of(start)); !open.isEmpty(); ) {
      Symbol symbol = open.pop();
      if (renamed.add(symbol)) {
        Owners.requireOwn(symbol, names);
        open.addAll(next.getOrDefault(symbol, Set.of()));
      }
    }
  }

  /**
   * A column that only an entity's companion tables store has no place for a hint, so it keeps its
   * name. So does a sink's.
   */
  private boolean passesOn(Reading.Link link) {
    return link.isLoaded()
        && names
            .modelOf(link.column().table())
            .filter(
                entity ->
                    entity.kind() != EntityKind.SINK
                        && (entity.loading().companions().isEmpty()
                            || Column.find(entity.columns(), link.output().name()).isPresent()))
            .isPresent();
  }

  private void edit(Mention mention) {
    if (mention.role() == Mention.Role.UNDER_STAR) {
      throw new LakeFailure(
          "the `*` at "
              + mention.span().written()
              + " makes the column a field of a struct, whose name would change too",
          "list the fields there, and rename again");
    }
    if (mention.role() == Mention.Role.ZIPPED) {
      throw new LakeFailure(
          "`arrays_zip` at "
              + mention.span().written()
              + " names a field after the column, and that name would change too",
          "cast its result to a type that names the fields, and rename by hand");
    }
    edits.add(new Edit(Owners.written(mention.span()), Quote.name(newName)));
    if (mention.role() == Mention.Role.NAMES_FIELD) {
      edits.add(Edit.after(Owners.endOf(mention.span()), " AS " + mention.span().text()));
    }
  }

  /** Joins a query's column and a table's, of which only one gets the new name. */
  private void alias(Reading.Link link) {
    boolean tableChanges = renamed.contains(link.column());
    String selected = Quote.name(tableChanges ? link.output().name() : newName);
    String alias = " AS " + Quote.name(tableChanges ? newName : link.output().name());
    if (link.output().item() instanceof Output.Bare bare) {
      edits.add(Edit.after(Owners.endOf(bare.span()), alias));
    } else if (link.output().item() instanceof Output.Starred star) {
      boolean isQualified = star.star().file().text().charAt(star.star().start() - 1) == '.';
      List<Output> moved = laterUnder(star, link);
      String except =
          Stream.concat(
                  Stream.of((isQualified ? "" : star.qualifier()) + selected),
                  moved.stream().map(each -> selection(each, !isQualified)))
              .collect(joining(", "));
      edits.add(
          star.except() == null
              ? Edit.after(Owners.written(star.star()), " EXCEPT (" + except + ")")
              : Edit.after(Owners.written(star.except()), except + ", "));
      edits.add(
          Edit.after(
              Owners.written(star.end()),
              ", "
                  + star.qualifier()
                  + selected
                  + alias
                  + moved.stream().map(each -> ", " + selection(each, true)).collect(joining())));
    }
  }

  /**
   * The columns that a star gives after the linked one. They must be listed for all to keep their
   * places, unless the table declares its own order.
   */
  private List<Output> laterUnder(Output.Starred star, Reading.Link link) {
    return names.entity(link.column().table()).filter(Statement.Entity::hasContract).isPresent()
        ? List.of()
        : links()
            .filter(each -> each.column().table().equals(link.column().table()))
            .map(Reading.Link::output)
            .filter(
                each ->
                    each.item() instanceof Output.Starred other && other.star().equals(star.star()))
            .dropWhile(each -> !each.equals(link.output()))
            .skip(1)
            .toList();
  }

  private static String selection(Output column, boolean qualified) {
    return (qualified && column.item() instanceof Output.Starred star ? star.qualifier() : "")
        + Quote.name(column.name());
  }

  /**
   * Writes {@code ON} in place of a {@code USING} whose sides would no longer have one name, and
   * returns its place.
   */
  private Optional<Span> joinOn(Findings.Using join) {
    if (join.columns().stream()
        .allMatch(
            sides ->
                sides.stream()
                        .map(side -> renamed.contains(side.column().symbol()))
                        .distinct()
                        .count()
                    == 1)) {
      return Optional.empty();
    }
    edits.add(
        new Edit(
            Owners.written(join.clause()),
            join.columns().stream()
                .map(
                    sides ->
                        sides.stream()
                            .map(
                                side ->
                                    side.qualifier()
                                        + Quote.name(
                                            renamed.contains(side.column().symbol())
                                                ? newName
                                                : side.column().name()))
                            .collect(joining(" = ")))
                .collect(joining(" AND ", "ON ", ""))));
    return Optional.of(join.clause());
  }
}
