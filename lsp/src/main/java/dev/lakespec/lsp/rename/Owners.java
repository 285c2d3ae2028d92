package dev.lakespec.lsp.rename;

import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.names.Declaration;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells which names are the project's to change. */
final class Owners {
  private Owners() {}

  static void requireOwn(Symbol symbol, Names names) {
    Optional<LakeFailure> refusal = refusalOf(symbol, names);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  static Optional<LakeFailure> refusalOf(Symbol symbol, Names names) {
    if (symbol instanceof Symbol.Declared declared) {
      Statement statement = names.declarationOf(symbol).orElse(null);
      return declared.kind() == Symbol.Kind.LAYER
          ? refusal(
              "a layer cannot be renamed at once",
              "declare the new layer, and rename each entity to `layer.name`")
          : statement == null
                  || statement instanceof Statement.ExternalFunction
                  || Declaration.placeOf(statement).orElseThrow().file().isLibrary()
              ? refusal("`" + declared.name() + "` is not defined by this project", null)
              : Optional.empty();
    }
    String table =
        symbol instanceof Symbol.Field field
            ? field.table()
            : symbol instanceof Symbol.Table named ? named.name() : null;
    String way =
        symbol instanceof Symbol.Field
            ? "give the column another name with AS, in the query that reads it"
            : null;
    if (table == null) {
      return Optional.empty();
    } else if (names.declarationOf(new Symbol.Table(table)).orElse(null)
        instanceof Statement.External) {
      return refusal("`" + table + "` is EXTERNAL, so others name it and its columns", way);
    } else if (names
        .modelOf(table)
        .filter(entity -> entity.kind() == EntityKind.FILES)
        .isPresent()) {
      return refusal(
          "`"
              + table
              + "` is written by others, who decide where it is and what its columns are called",
          way);
    } else if (names
        .modelOf(table)
        .filter(entity -> entity.kind() == EntityKind.SINK)
        .isPresent()) {
      return refusal(
          symbol instanceof Symbol.Field
              ? "the destination of `" + table + "` decides what its columns are called"
              : "under a new name, `" + table + "` would send all its rows again",
          null);
    } else if (symbol instanceof Symbol.Field field && field.path().size() > 1) {
      return refusal(
          "the editor does not rename the fields of a struct",
          "edit the type, and write RENAMED FROM after the field");
    } else if (symbol instanceof Symbol.Field field && isAdded(field, names)) {
      return refusal("Lakespec itself names the column `" + field.path().get(0) + "`", way);
    }
    return Optional.empty();
  }

  private static boolean isAdded(Symbol.Field field, Names names) {
    String key = field.path().get(0);
    return names
        .modelOf(field.table())
        .filter(
            entity ->
                !entity.fields().isEmpty()
                    && (!entity.lineage().columns().containsKey(key)
                        || (entity.loading().mode() instanceof Merge merge
                            && Column.find(merge.historyColumns(), key).isPresent())))
        .isPresent();
  }

  private static Optional<LakeFailure> refusal(String message, @Nullable String hint) {
    return Optional.of(new LakeFailure(message, hint));
  }

  /** Where an author wrote a name. Refuses a name that a template puts together. */
  static Span written(Span name) {
    Span written = name.written();
    if (!written.text().equals(name.text())) {
      throw new LakeFailure(
          "a template makes the name `"
              + name.text()
              + "` from `"
              + written.text()
              + "`, at "
              + written,
          "edit the template or its arguments by hand");
    }
    return written;
  }

  /**
   * The place after which text goes that follows a token. In a template, that is never inside an
   * argument that is one name.
   */
  static Span endOf(Span token) {
    Span written = token.written();
    String before = written.file().text().substring(0, written.start()).stripTrailing();
    String after = written.file().text().substring(written.end()).stripLeading();
    boolean isWholeArgument =
        (before.endsWith("(") || before.endsWith(","))
            && (after.startsWith(")") || after.startsWith(","));
    return token.parameter().filter(any -> isWholeArgument).orElse(written);
  }
}
