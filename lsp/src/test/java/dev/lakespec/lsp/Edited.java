package dev.lakespec.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.lsp.assist.Completer;
import dev.lakespec.lsp.assist.Hovers;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.names.ProjectTables;
import dev.lakespec.lsp.rename.Renamer;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.source.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A project in memory. In its texts, `§` stands for the cursor. */
final class Edited {
  final Map<String, String> texts = new TreeMap<>();
  final Workspace workspace = Workspace.inMemory();
  Names names;
  private ProjectTables tables = ProjectTables.NONE;
  private String path;
  private int offset;

  /** Each spec is named by its position, as `0.lake`. */
  static Edited of(String... specs) {
    Edited project = new Edited();
    for (int at = 0; at < specs.length; at++) {
      project.put(at + ".lake", specs[at]);
    }
    return project.check();
  }

  Edited put(String file, String text) {
    if (text.contains("§")) {
      path = file;
      offset = text.indexOf('§');
    }
    texts.put(file, text.replace("§", ""));
    workspace.put(file, texts.get(file));
    return this;
  }

  Edited check() {
    try {
      Compilation project = workspace.compile();
      tables = tables.after(project);
      names = new Names(project, tables);
      return this;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Puts the cursor at the start of the first such text. */
  Edited at(String text) {
    path =
        texts.keySet().stream()
            .filter(file -> texts.get(file).contains(text))
            .findFirst()
            .orElseThrow();
    offset = texts.get(path).indexOf(text);
    return this;
  }

  Symbol symbol() {
    return names.at(names.file(path).orElseThrow(), offset).get(0).symbol();
  }

  String hover() {
    return new Hovers(names).of(symbol()).orElseThrow();
  }

  String definition() {
    return shown(names.definitionOf(symbol()).orElseThrow());
  }

  List<String> references() {
    return names.mentionsOf(Set.of(symbol())).stream()
        .map(each -> each.span().written())
        .distinct()
        .sorted()
        .map(Edited::shown)
        .toList();
  }

  /** The line of a span, from the span on. */
  private static String shown(Span place) {
    Span span = place.written();
    return span.file().text().substring(span.start(), span.file().lineEnd(span.start()));
  }

  List<String> complete(String text) {
    return new Completer(names)
        .at(text.replace("§", ""), text.indexOf('§')).stream()
            .map(Completer.Suggestion::text)
            .toList();
  }

  Renamer.Result renaming(String newName, Compilation committed) throws IOException {
    return new Renamer(names, workspace, committed)
        .rename(Renamer.subjectAt(names, names.file(path).orElseThrow(), offset), newName);
  }

  /** Applies a rename, and returns all specs in one text. */
  String rename(String newName) throws IOException {
    Edit.applied(renaming(newName, null).edits()).forEach(this::put);
    assertThat(check().names.project().hasErrors()).isFalse();
    return String.join("", texts.values());
  }
}
