package dev.lakespec.lsp.rename;

import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Renames an entity or a private view, or moves it to another layer. */
record TableRename(Names names, Hints hints) {
  /**
   * {@code typed} is a name with or without a layer. At a companion table's name, it may have that
   * table's suffix.
   */
  Renaming rename(Symbol.Table table, Mention subject, String typed) {
    EntityName old = EntityName.parse(table.name());
    EntityName given =
        EntityName.parse(Name.key(typed.contains(".") ? typed : old.layer() + "." + typed));
    if (!Quote.isPlain(given.layer()) || !Quote.isPlain(given.name())) {
      throw new LakeFailure(
          "`" + typed + "` cannot be the name of an entity",
          "use ASCII letters, digits and `_`, as `name` or `layer.name`");
    }
    EntityName renamed =
        new EntityName(given.layer(), StringUtils.removeEnd(given.name(), suffixIn(subject, old)));
    List<Edit> edits = new ArrayList<>();
    if (!renamed.equals(old)) {
      names.mentionsOf(Set.of(table)).forEach(mention -> edits.add(edit(mention, old, renamed)));
      names
          .modelOf(table.name())
          .ifPresent(entity -> edits.addAll(hints.forEntity(entity, renamed)));
      if (!renamed.layer().equals(old.layer())) {
        edits.addAll(layersForBareNames(table, old.layer()));
      }
    }
    return new Renaming(edits, Set.of(table), renamed.toString(), hints.earlier());
  }

  private static List<Token> partsOf(Mention mention) {
    return (mention.role() == Mention.Role.IN_STRING
            ? SqlScanner.tokens(Quote.stringValue(mention.span().text()))
            : SqlScanner.tokens(mention.span()))
        .code().stream().filter(Token::isName).toList();
  }

  private static String suffixIn(Mention mention, EntityName entity) {
    return Lists.last(partsOf(mention)).key().substring(entity.name().length());
  }

  private static Edit edit(Mention mention, EntityName old, EntityName renamed) {
    List<Token> parts = partsOf(mention);
    String name = Quote.name(renamed.name() + suffixIn(mention, old));
    String whole = Quote.name(renamed.layer()) + "." + name;
    if (mention.role() == Mention.Role.IN_STRING) {
      return new Edit(Owners.written(mention.span()), Quote.string(whole));
    }
    return renamed.layer().equals(old.layer())
            || (mention.role() == Mention.Role.QUALIFIES && parts.size() == 1)
        ? new Edit(Owners.written(Lists.last(parts).span()), name)
        : new Edit(Owners.written(mention.span()), whole);
  }

  /** A bare name in the moved entity's queries meant a table of the layer that it leaves. */
  private List<Edit> layersForBareNames(Symbol.Table moved, String layer) {
    return Stream.<Statement>concat(
            names.declarationOf(moved).stream(),
            names.entity(moved.name()).stream().flatMap(entity -> entity.flows().stream()))
        .flatMap(statement -> names.readingOf(statement).mentions().stream())
        .filter(
            each ->
                each.symbol() instanceof Symbol.Table
                    && !each.symbol().equals(moved)
                    && each.role() == Mention.Role.USES
                    && partsOf(each).size() == 1)
        .map(each -> Edit.before(Owners.written(each.span()), Quote.name(layer) + "."))
        .toList();
  }
}
