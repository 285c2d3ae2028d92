package dev.lakespec.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.names.ProjectTables;
import dev.lakespec.lsp.rename.Renamer;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Renames the entities and columns of the samples. {@code -Drename.stride=1} takes every one. */
class RenameSamplesTest {
  private static final int STRIDE = Integer.getInteger("rename.stride", 7);

  @ParameterizedTest
  @ValueSource(strings = {"shop", "cdc", "privacy", "warehouse", "clicks", "tpch"})
  void aRenameLosesNoDataOrSaysWhyItIsRefused(String sample) throws IOException {
    Workspace workspace = Workspace.of(Path.of("../samples", sample));
    Compilation before = workspace.compile();
    Names names = new Names(before, ProjectTables.NONE.after(before));
    List<Symbol> symbols = new ArrayList<>();
    for (Entity entity : before.model().entities().values()) {
      symbols.add(new Symbol.Table(entity.name().toString()));
      entity
          .columns()
          .forEach(
              column -> symbols.add(new Symbol.Field(entity.name().toString(), column.name())));
    }
    int renamed = 0;
    for (int at = 0; at < symbols.size(); at += STRIDE) {
      Symbol symbol = symbols.get(symbols.size() - 1 - at);
      try {
        List<Edit> edits =
            new Renamer(names, workspace, null)
                .rename(
                    new Mention(
                        names.definitionOf(symbol).orElseThrow(), symbol, Mention.Role.DEFINES),
                    "fresh")
                .edits();
        Compilation after = workspace.preview(Edit.applied(edits), null);
        assertThat(edits).isNotEmpty();
        assertThat(after.planFrom(before, "local").plan().steps())
            .as(symbol.toString())
            .noneMatch(step -> step.risks().contains(Risk.DATA_LOSS));
        renamed++;
      } catch (LakeFailure refusal) {
        assertThat(refusal)
            .as(symbol.toString())
            .hasMessageMatching(
                ".*(is written by others|Lakespec itself names|the destination of|all its rows again).*");
      }
    }
    assertThat(renamed).isPositive();
  }
}
