package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.Item;
import dev.lakespec.compiler.syntax.Items;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Replaces each {@code LIKE} item with the items that it stands for. */
final class Likes {
  private static final Set<Clause<?>> KEYS = Set.of(Clause.PRIMARY_KEY, Clause.REFERENCES);

  private final Declarations declared;
  private final Report report;

  /** The lists as they were written, by the name of their group, entity or external table. */
  private final Map<String, Items> written = new TreeMap<>();

  private final Map<String, Optional<Items>> done = new HashMap<>();
  private final List<String> open = new ArrayList<>();

  Likes(Declarations declared, Report report) {
    this.declared = declared;
    this.report = report;
    declared.groups.forEach((name, group) -> written.put(name, group.items()));
    declared.entities.forEach((name, entity) -> written.put(name.toString(), entity.items()));
    declared.externals.forEach(
        (name, external) -> written.put(String.join(".", name), Items.of(external.columns())));
  }

  /**
   * The list of a group or an entity, without {@code LIKE}. Empty if there is a mistake, which is
   * reported.
   */
  Optional<Items> itemsOf(String owner) {
    Items own = requireNonNull(written.get(owner));
    if (own.all().stream().noneMatch(Item.Like.class::isInstance)) {
      return Optional.of(own);
    }
    if (!done.containsKey(owner)) {
      open.add(owner);
      List<Item> items = new ArrayList<>();
      boolean whole = true;
      for (Item item : own.all()) {
        Optional<List<? extends Item>> given =
            item instanceof Item.Like like
                ? standsFor(like, owner, items.size())
                : Optional.of(List.of(item));
        given.ifPresent(items::addAll);
        whole &= given.isPresent();
      }
      open.remove(owner);
      done.put(owner, whole ? Optional.of(Items.of(items)) : Optional.empty());
    }
    return requireNonNull(done.get(owner));
  }

  private Optional<List<? extends Item>> standsFor(Item.Like like, String owner, int before) {
    Span span = like.source().span();
    String name = Name.key(like.source().toString());
    String layer = owner.substring(0, owner.indexOf('.') + 1);
    String source = written.containsKey(name) || name.contains(".") ? name : layer + name;
    if (!written.containsKey(source)) {
      if (!declared.isBroken(name) && !declared.isBroken(source)) {
        report.add(
            Code.UNKNOWN_NAME.at(
                span,
                "there is no group of columns and no entity `" + like.source() + "`",
                Suggestions.didYouMean(
                    name,
                    written.keySet(),
                    "declare it with `COLUMNS "
                        + like.source().last().text()
                        + " (...);`. A column named `like` needs a type")));
      }
      return Optional.empty();
    }
    if (open.contains(source)) {
      report.add(
          Code.LIKE.at(
              span,
              "`"
                  + source
                  + "` is like itself: "
                  + String.join(" → ", Lists.plus(Lists.from(open, open.indexOf(source)), source)),
              "list the columns in one of them"));
      return Optional.empty();
    }
    if (open.size() >= Limits.NESTING) {
      throw Limits.nesting(span);
    }
    Items items = itemsOf(source).orElse(null);
    if (items == null) {
      return Optional.empty();
    }
    if (before + items.columns().size() > 2 * Limits.COLUMNS
        || items.columns().size() > Limits.COLUMNS) {
      throw Limits.columns(span);
    }
    boolean isGroup = declared.groups.containsKey(source);
    if (!isGroup && items.columns().stream().allMatch(column -> column.type() == null)) {
      report.add(
          Code.LIKE.at(
              span,
              "`" + source + "` lists no columns with types",
              "list them there, or put them into a group with `COLUMNS name (...);`"));
      return Optional.empty();
    }
    if (like.asString()) {
      Layer target = declared.layers.get(layer.replace(".", ""));
      return Optional.of(asText(items.columns(), target != null && target.files()));
    }
    return Optional.of(
        isGroup
            ? items.all()
            : items.columns().stream()
                .map(
                    column ->
                        new ColumnSyntax(
                            column.name(),
                            column.type(),
                            column.options().only(kind -> !KEYS.contains(kind)),
                            column.notes()))
                .toList());
  }

  /** A table also keeps {@code RENAMED FROM}, without which its renamed column would be dropped. */
  private static List<ColumnSyntax> asText(List<ColumnSyntax> columns, boolean forFiles) {
    return columns.stream()
        .filter(
            column ->
                !column.options().has(Clause.GENERATED) && !column.options().has(Clause.IDENTITY))
        .map(
            column ->
                new ColumnSyntax(
                    column.name(),
                    new TypeSyntax.Simple("STRING", column.name().span()),
                    column
                        .options()
                        .only(
                            kind ->
                                kind.equals(Clause.SENSITIVE)
                                    || kind.equals(Clause.SUBJECT)
                                    || (kind.equals(Clause.RENAMED_FROM) && !forFiles)),
                    List.of()))
        .toList();
  }
}
