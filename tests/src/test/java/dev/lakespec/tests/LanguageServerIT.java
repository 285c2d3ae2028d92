package dev.lakespec.tests;

import static dev.lakespec.tests.Editor.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.FormattingOptions;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the language server's process as an editor does. */
class LanguageServerIT {
  private static final String ORDERS =
      """
      LAYER a; LAYER b;
      -- 注文 🧾
      ENTITY a.orders (id INT COMMENT '番号 🧾', amount DECIMAL(9, 2) COMMENT '金額') COMMENT '注文';
      """
          .replace("\n", "\r\n");
  private static final String SALES =
      """
      ENTITY b.sales AS
      SELECT '🧾 売上' AS label, amount, id AS `番号`
      FROM a.orders;
      """
          .replace("\n", "\r\n");

  @TempDir Path temporary;

  private static void git(TestProject project, String... arguments) throws Exception {
    assertThat(
            new ProcessBuilder(
                    Lists.concat(
                        List.of("git", "-c", "user.name=test", "-c", "user.email=test@example.com"),
                        List.of(arguments)))
                .directory(project.folder.toFile())
                .start()
                .waitFor())
        .isZero();
  }

  private static void save(Editor editor, TestProject project) throws IOException {
    for (Map.Entry<String, String> text : editor.texts.entrySet()) {
      project.write(text.getKey(), text.getValue());
    }
  }

  @Test
  void servesAnEditorFromItsStartToItsExit() throws Exception {
    TestProject project =
        TestProject.offline(temporary).write("orders.lake", ORDERS).write("売上/sales.lake", SALES);
    git(project, "init");
    git(project, "add", ".");
    git(project, "commit", "-m", "First");
    String sales = "売上/sales.lake";
    try (Editor editor = new Editor(project.folder)) {
      TextDocumentService server = editor.documents();
      editor.open("orders.lake");
      editor.open(sales);
      assertThat(editor.diagnostics()).isEmpty();

      // The edited file is heard of first, and then its reader.
      editor.published.clear();
      editor.replace("orders.lake", "amount", "amounts");
      Diagnostic unknown = editor.diagnostics().get(sales).get(0);
      assertThat(editor.published)
          .extracting(each -> editor.pathOf(each.getUri()))
          .containsExactly("orders.lake", sales);
      assertThat(editor.text(sales, unknown.getRange())).isEqualTo("amount");
      assertThat(unknown.getCode().getLeft()).isEqualTo("LS0402");

      editor.apply(
          answer(
                  server.codeAction(
                      new CodeActionParams(
                          editor.id(sales),
                          unknown.getRange(),
                          new CodeActionContext(List.of(unknown)))))
              .get(0)
              .getRight()
              .getEdit());
      assertThat(editor.texts.get(sales)).contains("AS label, amounts, id");
      List<CodeLens> lenses =
          List.copyOf(answer(server.codeLens(new CodeLensParams(editor.id("orders.lake")))));
      assertThat(lenses)
          .extracting(lens -> lens.getCommand().getTitle())
          .satisfiesExactly(
              title -> assertThat(title).startsWith("Since HEAD (data-loss"),
              title -> assertThat(title).isEqualTo("Generated SQL"));
      assertThat(open(editor, lenses.get(0))).contains("data-loss");
      assertThat(open(editor, lenses.get(1))).contains("CREATE TABLE", "amounts DECIMAL(9,2)");
      editor.replace("orders.lake", "amounts", "amount");
      editor.replace(sales, "amounts", "amount");

      Position amount = editor.position(sales, "amount");
      Hover hover = answer(server.hover(new HoverParams(editor.id(sales), amount)));
      assertThat(hover.getContents().getRight().getValue())
          .contains("a.orders.amount DECIMAL(9,2)", "金額");
      assertThat(editor.text(sales, hover.getRange())).isEqualTo("amount");
      assertThat(
              answer(server.definition(new DefinitionParams(editor.id(sales), amount))).getLeft())
          .singleElement()
          .extracting(place -> place.getRange().getStart())
          .isEqualTo(editor.position("orders.lake", "amount"));
      assertThat(
              answer(
                  server.references(
                      new ReferenceParams(editor.id(sales), amount, new ReferenceContext(true)))))
          .hasSize(2);
      assertThat(answer(server.documentSymbol(new DocumentSymbolParams(editor.id("orders.lake")))))
          .extracting(
              symbol -> symbol.getRight().getName() + symbol.getRight().getChildren().size())
          .containsExactly("a0", "b0", "a.orders2");
      assertThat(
              List.<TextEdit>copyOf(
                  answer(
                      server.formatting(
                          new DocumentFormattingParams(
                              editor.id("orders.lake"), new FormattingOptions(2, true))))))
          .extracting(TextEdit::getNewText)
          .singleElement()
          .asString()
          .contains("LAYER a;\nLAYER b;");

      editor.replace(sales, "FROM a.orders", ", o. FROM a.orders o WHERE (");
      assertThat(
              answer(
                      server.completion(
                          new CompletionParams(
                              editor.id(sales), editor.position(sales, " FROM a.orders o"))))
                  .getRight()
                  .getItems())
          .extracting(CompletionItem::getLabel)
          .containsExactly("id", "amount");
      assertThatThrownBy(
              () -> answer(server.rename(new RenameParams(editor.id(sales), amount, "gross"))))
          .hasMessageContaining("the project has errors");
      editor.replace(sales, ", o. FROM a.orders o WHERE (", "FROM a.orders");

      editor.apply(answer(server.rename(new RenameParams(editor.id(sales), amount, "総額"))));
      editor.apply(
          answer(
              server.rename(
                  new RenameParams(
                      editor.id(sales), editor.position(sales, "orders"), "purchases"))));
      assertThat(editor.diagnostics()).isEmpty();
      save(editor, project);
      project.run("check").ok();
      assertThat(project.run("plan", "--from", "HEAD").ok().out())
          .contains("総額", "purchases")
          .doesNotContain("data-loss");

      // A closed document counts as its file has it.
      editor.replace(sales, "SELECT", "SELEKT");
      assertThat(editor.diagnostics()).containsOnlyKeys(sales);
      server.didClose(new DidCloseTextDocumentParams(editor.id(sales)));
      assertThat(editor.diagnostics()).isEmpty();

      answer(editor.server.shutdown());
      editor.server.exit();
      assertThat(answer(editor.process.onExit()).exitValue()).isZero();
      assertThat(editor.messages).isEmpty();
    }
  }

  private static String open(Editor editor, CodeLens lens) throws IOException {
    Object uri =
        answer(
            editor
                .server
                .getWorkspaceService()
                .executeCommand(
                    new ExecuteCommandParams(
                        lens.getCommand().getCommand(), lens.getCommand().getArguments())));
    assertThat(editor.shownDocuments).last().isEqualTo(uri);
    return Files.readString(Path.of(URI.create((String) uri)));
  }

  @Test
  void afterRandomEditsTheDiagnosticsAreThoseOfCheck() throws Exception {
    Random random = new Random(Long.getLong("editor.seed", 1));
    List<String> typed =
        List.of(
            "",
            "",
            "x",
            " ",
            ";",
            "(",
            ")",
            ",",
            "'",
            ".",
            "\r\n",
            "-- 注 🧾\r\n",
            "🧾",
            " AS ",
            "id",
            "/*",
            "*");
    TestProject project =
        TestProject.offline(temporary).copy(System.getProperty("editor.sample", "shop"));
    Map<String, String> original = new TreeMap<>();
    Workspace.of(project.folder)
        .specs()
        .forEach(
            (path, bytes) -> original.put(path, new String(bytes, UTF_8).replace("\n", "\r\n")));
    List<String> paths = List.copyOf(original.keySet());
    try (Editor editor = new Editor(project.folder)) {
      for (String path : paths) {
        project.write(path, original.get(path));
        editor.open(path);
      }
      for (int round = 0; round < Integer.getInteger("editor.rounds", 25); round++) {
        List<CompletableFuture<?>> requests = new ArrayList<>();
        for (int edit = random.nextInt(4); edit >= 0; edit--) {
          String path = paths.get(random.nextInt(paths.size()));
          String text = editor.texts.get(path);
          int start = between(text, random.nextInt(text.length() + 1));
          editor.replace(
              path,
              start,
              between(text, Math.min(text.length(), start + random.nextInt(6))),
              typed.get(random.nextInt(typed.size())));
          Position cursor = editor.position(path, start);
          requests.add(
              editor.documents().completion(new CompletionParams(editor.id(path), cursor)));
          requests.add(editor.documents().hover(new HoverParams(editor.id(path), cursor)));
          requests.add(
              editor
                  .documents()
                  .references(
                      new ReferenceParams(editor.id(path), cursor, new ReferenceContext(true))));
          requests.add(
              editor.documents().documentSymbol(new DocumentSymbolParams(editor.id(path))));
          Thread.sleep(random.nextInt(3) * (long) random.nextInt(70));
        }
        requests.forEach(Editor::answer);
        List<String> shown = new ArrayList<>();
        editor
            .diagnostics()
            .forEach(
                (path, all) ->
                    all.forEach(
                        each -> {
                          Position start = each.getRange().getStart();
                          int offset = editor.offset(path, start);
                          shown.add(
                              path
                                  + ":"
                                  + (start.getLine() + 1)
                                  + ":"
                                  + (editor
                                          .texts
                                          .get(path)
                                          .codePointCount(offset - start.getCharacter(), offset)
                                      + 1)
                                  + each.getCode().getLeft()
                                  + each.getMessage());
                        }));
        Workspace cold = Workspace.inMemory();
        editor.texts.forEach(cold::put);
        assertThat(shown)
            .as("round " + round)
            .isEqualTo(
                cold.check(null).diagnostics().stream()
                    .map(each -> each.span() + each.code().id() + each.withHint())
                    .toList());
        for (String path : paths) {
          if (random.nextInt(3) > 0 && !editor.texts.get(path).equals(original.get(path))) {
            editor.replace(path, 0, editor.texts.get(path).length(), original.get(path));
          }
        }
      }
      assertThat(editor.messages).isEmpty();
    }
  }

  /** The nearest offset at which an editor can put its cursor. */
  private static int between(String text, int offset) {
    return offset > 0
            && (text.charAt(offset - 1) == '\r'
                || Character.isHighSurrogate(text.charAt(offset - 1)))
        ? offset + 1
        : offset;
  }
}
