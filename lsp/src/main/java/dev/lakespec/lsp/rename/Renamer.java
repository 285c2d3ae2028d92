package dev.lakespec.lsp.rename;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Output;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.sql.Quote;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renames what is under the cursor. A refusal is a {@link LakeFailure}. */
public final class Renamer {
  private final Names names;
  private final Workspace workspace;
  private final @Nullable Compilation committed;

  /** {@code committed} is the project at git's {@code HEAD}, if there is one. */
  public Renamer(Names names, Workspace workspace, @Nullable Compilation committed) {
    this.names = names;
    this.workspace = workspace;
    this.committed = committed;
  }

  /** {@code warnings} are about what the next plan will ask for. */
  public record Result(List<Edit> edits, List<String> warnings) {}

  /**
   * The mention that a rename at this place is about. A column of a file set cannot be renamed, so
   * where a select list names one, the rename is about the entity's column.
   */
  public static Mention subjectAt(Names names, SourceFile file, int offset) {
    names.project().diagnostics().stream()
        .filter(Diagnostic::isError)
        .findFirst()
        .ifPresent(
            error -> {
              throw new LakeFailure(
                  "the project has errors, so not every reader can be found",
                  "fix them first, such as the one at " + error.span());
            });
    Mention mention =
        names.at(file, offset).stream()
            .findFirst()
            .orElseThrow(
                () ->
                    new LakeFailure(
                        "there is nothing to rename here",
                        "put the cursor on the name of an entity, a column, a CTE, a macro or a template"));
    Mention subject =
        Owners.refusalOf(mention.symbol(), names).isEmpty()
            ? mention
            : names.all().stream()
                .flatMap(reading -> reading.links().stream())
                .filter(
                    link ->
                        link.isLoaded()
                            && new Output.Bare(mention.span()).equals(link.output().item()))
                .findFirst()
                .map(link -> new Mention(mention.span(), link.column(), Mention.Role.DEFINES))
                .orElse(mention);
    Owners.requireOwn(subject.symbol(), names);
    return subject;
  }

  public Result rename(Mention subject, String typed) throws IOException {
    Owners.requireOwn(subject.symbol(), names);

    Hints hints = new Hints(names, committed);
    Renaming renaming =
        subject.symbol() instanceof Symbol.Table table
            ? new TableRename(names, hints).rename(table, subject, typed.strip())
            : new ColumnRename(names, hints, nameIn(typed)).rename(subject.symbol());
    Compilation after = workspace.preview(Edit.applied(renaming.edits()), null);
    return new Result(renaming.edits(), new RenameCheck(renaming, names, after).run());
  }

  private static String nameIn(String typed) {
    String name = typed.strip().matches("`.+`") ? Quote.nameValue(typed.strip()) : typed.strip();
    if (name.isEmpty()) {
      throw new LakeFailure("the new name is empty", null);
    }
    return name;
  }
}
