package dev.lakespec.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.SpecFormatter;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.lsp.assist.Completer;
import dev.lakespec.lsp.assist.Hovers;
import dev.lakespec.lsp.assist.QuickFixes;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.rename.Renamer;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PrepareRenameDefaultBehavior;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.PrepareRenameResult;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Either3;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** Takes the editor's changes to documents, and answers its requests about one document. */
final class DocumentService implements TextDocumentService {
  /** Of more suggestions, only those that contain the typed word are sent. */
  private static final int MOST_SUGGESTIONS = 1_500;

  private final Supplier<Session> session;

  DocumentService(Supplier<Session> session) {
    this.session = session;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams opened) {
    check(session.get().documents.open(opened.getTextDocument()));
  }

  @Override
  public void didChange(DidChangeTextDocumentParams change) {
    session.get().documents.change(change).ifPresent(this::check);
  }

  private void check(Documents.Document document) {
    String path = document.file().path();
    if (!path.isEmpty()) {
      session.get().workspace.put(path, document.file().text());
      session.get().checker.changed(path);
    }
  }

  @Override
  public void didClose(DidCloseTextDocumentParams closed) {
    session.get().documents.close(closed.getTextDocument().getUri());
    pathOf(closed.getTextDocument()).ifPresent(session.get().workspace::revert);
    session.get().checker.changed(null);
  }

  /** An editor that does not watch files gets a look at the folder at least on each save. */
  @Override
  public void didSave(DidSaveTextDocumentParams saved) {
    session.get().checker.changed(null);
  }

  private Optional<String> pathOf(TextDocumentIdentifier document) {
    return session.get().places.pathOf(document.getUri());
  }

  private Optional<SourceFile> fileOf(TextDocumentIdentifier document, Names names) {
    return pathOf(document).flatMap(names::file);
  }

  private List<Mention> mentionsAt(TextDocumentPositionParams place, Names names) {
    List<Mention> all =
        fileOf(place.getTextDocument(), names)
            .map(file -> names.at(file, Places.offsetOf(file, place.getPosition())))
            .orElse(List.of());
    return all.stream()
        .filter(each -> each.span().written().equals(all.get(0).span().written()))
        .toList();
  }

  private List<Location> locationsOf(Stream<Span> spans) {
    return spans
        .map(Span::written)
        .filter(span -> !span.file().isLibrary())
        .distinct()
        .sorted()
        .map(session.get().documents::locationOf)
        .toList();
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams place) {
    Optional<SourceFile> file =
        session.get().documents.get(place.getTextDocument().getUri()).map(Documents.Document::file);
    return session
        .get()
        .answer(
            session.get().checker.latest(),
            names ->
                Either.forRight(
                    file.map(
                            text ->
                                complete(names, text, Places.offsetOf(text, place.getPosition())))
                        .orElseGet(CompletionList::new)));
  }

  private static CompletionList complete(Names names, SourceFile file, int offset) {
    List<Completer.Suggestion> all = new Completer(names).at(file.text(), offset);
    boolean isCut = all.size() > MOST_SUGGESTIONS;
    String typed =
        Name.key(file.text().substring(file.lineStart(offset), offset).replaceFirst(".*\\W", ""));
    List<CompletionItem> items = new ArrayList<>();
    all.stream()
        .filter(each -> !isCut || Name.key(each.text()).contains(typed))
        .limit(MOST_SUGGESTIONS)
        .forEach(
            each -> {
              CompletionItem item = new CompletionItem(each.text());
              item.setDetail(each.detail().isEmpty() ? null : each.detail());
              item.setSortText(StringUtils.leftPad(Integer.toString(items.size()), 4, '0'));
              item.setKind(
                  switch (each.kind()) {
                    case COLUMN -> CompletionItemKind.Field;
                    case ALIAS -> CompletionItemKind.Variable;
                    case TABLE -> CompletionItemKind.Struct;
                    case LAYER -> CompletionItemKind.Module;
                    case MACRO, FUNCTION -> CompletionItemKind.Function;
                    case TEMPLATE -> CompletionItemKind.Class;
                    case KEYWORD -> CompletionItemKind.Keyword;
                    case TYPE -> CompletionItemKind.TypeParameter;
                  });
              items.add(item);
            });
    return new CompletionList(isCut, items);
  }

  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams place) {
    return session
        .get()
        .<Optional<Hover>>answer(
            names ->
                mentionsAt(place, names).stream()
                    .findFirst()
                    .flatMap(
                        mention ->
                            new Hovers(names)
                                .of(mention.symbol())
                                .map(
                                    text ->
                                        new Hover(
                                            new MarkupContent(MarkupKind.MARKDOWN, text),
                                            Places.rangeOf(mention.span().written())))))
        .thenApply(found -> found.orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams place) {
    return session
        .get()
        .answer(
            names ->
                Either.forLeft(
                    locationsOf(
                        mentionsAt(place, names).stream()
                            .flatMap(mention -> names.definitionOf(mention.symbol()).stream()))));
  }

  @Override
  public CompletableFuture<List<? extends Location>> references(ReferenceParams place) {
    boolean withDefinitions =
        place.getContext() == null || place.getContext().isIncludeDeclaration();
    return session
        .get()
        .answer(
            names ->
                locationsOf(
                    names
                        .mentionsOf(
                            mentionsAt(place, names).stream().map(Mention::symbol).collect(toSet()))
                        .stream()
                        .filter(
                            mention -> withDefinitions || mention.role() != Mention.Role.DEFINES)
                        .map(Mention::span)));
  }

  @Override
  public CompletableFuture<List<Either<SymbolInformation, DocumentSymbol>>> documentSymbol(
      DocumentSymbolParams request) {
    Optional<SourceFile> open =
        session
            .get()
            .documents
            .get(request.getTextDocument().getUri())
            .map(Documents.Document::file);
    return session
        .get()
        .answer(
            session.get().checker.latest(),
            names ->
                open.or(() -> fileOf(request.getTextDocument(), names)).stream()
                    .flatMap(file -> Outline.of(file).stream())
                    .map(Either::<SymbolInformation, DocumentSymbol>forRight)
                    .toList());
  }

  /** A text with a mistake of syntax is left as it is. */
  @Override
  public CompletableFuture<List<? extends TextEdit>> formatting(DocumentFormattingParams request) {
    Optional<SourceFile> open =
        session
            .get()
            .documents
            .get(request.getTextDocument().getUri())
            .map(Documents.Document::file);
    return CompletableFuture.supplyAsync(
        () ->
            open.stream()
                .flatMap(
                    file ->
                        SpecFormatter.format(file.path(), file.text().getBytes(UTF_8), new Report())
                            .map(bytes -> new String(bytes, UTF_8))
                            .filter(text -> !text.equals(file.text()))
                            .map(
                                text ->
                                    new TextEdit(
                                        Places.rangeOf(new Span(file, 0, file.text().length())),
                                        text))
                            .stream())
                .toList());
  }

  private Mention subjectAt(TextDocumentPositionParams place, Names names) {
    SourceFile file =
        fileOf(place.getTextDocument(), names)
            .orElseThrow(
                () ->
                    new LakeFailure(
                        "this file is not a spec of the project in "
                            + session.get().places.folder(),
                        null));
    return Renamer.subjectAt(names, file, Places.offsetOf(file, place.getPosition()));
  }

  @Override
  public CompletableFuture<Either3<Range, PrepareRenameResult, PrepareRenameDefaultBehavior>>
      prepareRename(PrepareRenameParams place) {
    return session
        .get()
        .answer(
            names -> {
              Span name = subjectAt(place, names).span();
              return Either3.forSecond(
                  new PrepareRenameResult(
                      Places.rangeOf(name.written()), name.text().replace("'", "")));
            });
  }

  @Override
  public CompletableFuture<WorkspaceEdit> rename(RenameParams request) {
    Session open = session.get();
    return open.answer(
        names -> {
          Renamer.Result result =
              new Renamer(names, open.workspace, open.committed.project().orElse(null))
                  .rename(subjectAt(request, names), request.getNewName());
          if (!result.warnings().isEmpty()) {
            open.tell(MessageType.Warning, String.join("\n", result.warnings()));
          }
          return open.documents.editOf(result.edits());
        });
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams request) {
    return session
        .get()
        .answer(
            names -> {
              SourceFile file = fileOf(request.getTextDocument(), names).orElse(null);
              List<Either<Command, CodeAction>> actions = new ArrayList<>();
              for (Diagnostic diagnostic : names.project().diagnostics()) {
                Range range = Places.rangeOf(diagnostic.span());
                if (diagnostic.span().file().equals(file)
                    && range.getStart().getLine() <= request.getRange().getEnd().getLine()
                    && range.getEnd().getLine() >= request.getRange().getStart().getLine()) {
                  for (QuickFixes.Fix fix :
                      new QuickFixes(session.get().workspace, names.project()).of(diagnostic)) {
                    CodeAction action = new CodeAction(fix.title());
                    action.setKind(CodeActionKind.QuickFix);
                    action.setDiagnostics(List.of(Publisher.converted(diagnostic)));
                    action.setEdit(session.get().documents.editOf(List.of(fix.edit())));
                    actions.add(Either.forRight(action));
                  }
                }
              }
              return actions;
            });
  }

  @Override
  public CompletableFuture<List<? extends CodeLens>> codeLens(CodeLensParams request) {
    return session
        .get()
        .answer(
            names ->
                session
                    .get()
                    .lenses
                    .of(names.project(), pathOf(request.getTextDocument()).orElse("")));
  }
}
