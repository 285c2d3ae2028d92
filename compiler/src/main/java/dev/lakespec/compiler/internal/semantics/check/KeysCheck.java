package dev.lakespec.compiler.internal.semantics.check;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.columns.ListedColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks each key against the columns of its entity, and each foreign key against its target. */
final class KeysCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      if (entity.kind() == EntityKind.FILES || entity.fields().isEmpty()) {
        continue;
      }
      Map<String, Span> names = new HashMap<>();
      entity.constraints().forEach(each -> names.put(Name.key(each.name()), each.span()));
      boolean hasPrimary = false;
      for (Key key : entity.keys()) {
        KeySyntax syntax = key.syntax();
        Span span = syntax.name() == null ? syntax.keywords() : syntax.name().span();
        Span other = names.putIfAbsent(Name.key(key.name()), span);
        if (hasPrimary && syntax.kind() == KeyKind.PRIMARY) {
          found.add(
              Code.KEY.at(
                  syntax.keywords(),
                  "`" + entity.name() + "` has a primary key already",
                  "write UNIQUE for this one"));
        } else if (other != null) {
          found.add(Diagnostic.duplicate("the constraint `" + key.name() + "`", other, span));
        }
        hasPrimary |= syntax.kind() == KeyKind.PRIMARY;
        List<Column> own =
            ListedColumns.find(
                syntax.columns(), entity.columns(), "`" + entity.name() + "`", true, found::add);
        if (key.target() != null) {
          checkTarget(key, own, model, found);
        }
      }
    }
    return found;
  }

  private static void checkTarget(Key key, List<Column> own, Model model, List<Diagnostic> found) {
    KeySyntax syntax = key.syntax();
    Span span = requireNonNull(syntax.target()).span();
    Entity target =
        key.target() instanceof Relation.Own table ? model.entities().get(table.table()) : null;
    if (target == null || !target.kind().isTable()) {
      found.add(
          Code.KEY.at(
              span,
              "a foreign key refers to an entity that is a table, and `"
                  + key.target()
                  + "` is none",
              "check it with an ASSERTION instead"));
    } else if (syntax.targetColumns().isEmpty()) {
      found.add(
          Code.KEY.at(
              span,
              "`" + target.name() + "` has no primary key to refer to",
              "give it one, or list its columns after its name"));
    } else if (syntax.columns().size() != syntax.targetColumns().size()) {
      found.add(
          Code.KEY.at(
              span,
              "this key has "
                  + Display.count(syntax.columns().size(), "column")
                  + ", and refers to "
                  + syntax.targetColumns().size(),
              "list the same number of columns on both sides"));
    } else if (!target.fields().isEmpty()) {
      List<Column> theirs =
          ListedColumns.find(
              syntax.targetColumns(),
              target.columns(),
              "`" + target.name() + "`",
              true,
              found::add);
      boolean allFound = own.size() == syntax.columns().size() && theirs.size() == own.size();
      for (int at = 0; allFound && at < own.size(); at++) {
        SqlType here = own.get(at).type();
        SqlType there = theirs.get(at).type();
        if (!Widening.isLossless(here, there) && !Widening.isLossless(there, here)) {
          found.add(
              Code.KEY.at(
                  syntax.columns().get(at).span(),
                  "`"
                      + own.get(at).name()
                      + "` is "
                      + here.sql()
                      + ", and refers to a column of type "
                      + there.sql(),
                  "give both columns the same type"));
        }
      }
    }
  }
}
