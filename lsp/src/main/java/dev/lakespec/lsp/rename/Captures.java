package dev.lakespec.lsp.rename;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a name that would stand for something else after a rename, as when a column gets the name
 * of a lambda's parameter.
 */
final class Captures {
  private record Place(String path, int offset) {
    static Place of(Span span) {
      return new Place(span.written().file().path(), span.written().start());
    }
  }

  private final Renaming renaming;
  private final List<Edit> edits;

  Captures(Renaming renaming) {
    this.renaming = renaming;
    this.edits = renaming.edits().stream().distinct().toList();
  }

  void refuseAny(Names before, Names after) {
    Set<String> edited = edits.stream().map(edit -> edit.span().file().path()).collect(toSet());
    Map<Place, Set<Object>> now =
        uses(after, edited)
            .collect(
                groupingBy(
                    each -> Place.of(each.span()),
                    Collectors.mapping(each -> identityOf(each.symbol()), toSet())));
    uses(before, edited)
        .filter(
            each -> {
              Set<Object> found = now.get(moved(each.span()));
              return found != null && !found.contains(expected(each.symbol()));
            })
        .findFirst()
        .ifPresent(
            captured -> {
              throw new LakeFailure(
                  "after the rename, the name at "
                      + captured.span().written()
                      + " would stand for something else, which is called `"
                      + renaming.newName()
                      + "` too",
                  "choose another name");
            });
  }

  private static Stream<Mention> uses(Names names, Set<String> paths) {
    return names.all().stream()
        .flatMap(reading -> reading.mentions().stream())
        .filter(
            each ->
                each.role() != Mention.Role.DEFINES
                    && each.role() != Mention.Role.UNDER_STAR
                    && paths.contains(Place.of(each.span()).path()));
  }

  private static Object identityOf(Symbol symbol) {
    return symbol instanceof Symbol.Local local ? Place.of(local.definition()) : symbol;
  }

  /** The identity that a symbol has after the rename. */
  private Object expected(Symbol symbol) {
    String newName = Name.key(renaming.newName());
    if (symbol instanceof Symbol.Local local) {
      return moved(local.definition());
    } else if (symbol instanceof Symbol.Field field) {
      return new Symbol.Field(
          renaming.symbols().contains(new Symbol.Table(field.table())) ? newName : field.table(),
          renaming.symbols().contains(new Symbol.Field(field.table(), field.path().get(0)))
              ? Lists.concat(List.of(newName), Lists.from(field.path(), 1))
              : field.path());
    } else if (!renaming.symbols().contains(symbol)) {
      return symbol;
    }
    return symbol instanceof Symbol.Declared declared
        ? new Symbol.Declared(declared.kind(), newName)
        : new Symbol.Table(newName);
  }

  private Place moved(Span span) {
    Place place = Place.of(span);
    return new Place(
        place.path(),
        place.offset()
            + edits.stream()
                .filter(
                    edit ->
                        edit.span().file().path().equals(place.path())
                            && edit.span().end() <= place.offset())
                .mapToInt(edit -> edit.text().length() - edit.span().text().length())
                .sum());
  }
}
