package dev.lakespec.compiler.internal.importing.scripts;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the SQL in a script, in a notebook that was exported as source, or in a Jupyter file. */
final class Notebook {
  private static final Pattern HEADER = Pattern.compile("\\s*(#|//) Databricks notebook source");
  private static final Pattern LANGUAGE = Pattern.compile("(?:\\s|--[^\n]*)*+%([\\w-]+)");
  private static final Pattern CELL_BREAK =
      Pattern.compile("(?m)^[ \t]*(--|#|//) ?COMMAND -{3,}[ \t]*$");

  private Notebook() {}

  /** The cells that hold SQL. A plain script is one cell. {@code notes} is told of other code. */
  static List<Span> sqlCells(SourceFile file, Consumer<String> notes) {
    List<Span> cells = new ArrayList<>();
    Optional<JsonNode> jupyter =
        file.path().endsWith(".ipynb") ? Json.read(file.text()) : Optional.empty();
    if (jupyter.isPresent()) {
      readJupyter(file.path(), jupyter.get(), cells, notes);
    } else {
      readSource(file, cells, notes);
    }
    return cells;
  }

  private static void readSource(SourceFile file, List<Span> cells, Consumer<String> notes) {
    Matcher header = HEADER.matcher(file.text());
    String comment =
        header.lookingAt() ? header.group(1) : file.path().endsWith(".py") ? "#" : "--";
    String language = Map.of("--", "sql", "#", "python").getOrDefault(comment, "scala");
    // Every line stays a line, so that messages give the line numbers of the file.
    SourceFile plain =
        new SourceFile(
            file.path(),
            file.text()
                .replaceAll("(?m)^" + comment + " (Databricks notebook source.*|MAGIC( |$))", "")
                .replaceAll("(?m)^" + comment + " DBTITLE \\d+,", "-- "));
    int start = 0;
    for (Matcher next = CELL_BREAK.matcher(plain.text()); next.find(); start = next.end()) {
      sqlOf(new Span(plain, start, next.start()), language, notes).ifPresent(cells::add);
    }
    sqlOf(new Span(plain, start, plain.text().length()), language, notes).ifPresent(cells::add);
  }

  private static void readJupyter(
      String path, JsonNode notebook, List<Span> cells, Consumer<String> notes) {
    JsonNode metadata = notebook.path("metadata");
    String language =
        metadata
            .path("application/vnd.databricks.v1+notebook")
            .path("language")
            .asText(metadata.path("language_info").path("name").asText("python"));
    int number = 0;
    for (JsonNode cell : notebook.path("cells")) {
      number++;
      JsonNode source = cell.path("source");
      if (cell.path("cell_type").asText().equals("code")) {
        SourceFile text =
            new SourceFile(
                path + " (cell " + number + ")",
                source.isArray()
                    ? source.valueStream().map(JsonNode::asText).collect(joining())
                    : source.asText());
        sqlOf(new Span(text, 0, text.text().length()), language, notes).ifPresent(cells::add);
      }
    }
  }

  /** A cell is in the notebook's language, unless it starts with another, such as {@code %md}. */
  private static Optional<Span> sqlOf(Span cell, String notebookLanguage, Consumer<String> notes) {
    Matcher magic = LANGUAGE.matcher(cell.text());
    boolean switches = magic.lookingAt();
    String language = Name.key(switches ? magic.group(1) : notebookLanguage);
    if (language.equals("sql")) {
      return Optional.of(
          new Span(cell.file(), cell.start() + (switches ? magic.end() : 0), cell.end()));
    }
    if (!language.startsWith("md") && !cell.text().isBlank()) {
      int first = cell.end() - cell.text().stripLeading().length();
      notes.accept(
          new Span(cell.file(), first, first)
              + ": this %"
              + language
              + " cell is left out, with any table that it creates: only SQL is read");
    }
    return Optional.empty();
  }
}
