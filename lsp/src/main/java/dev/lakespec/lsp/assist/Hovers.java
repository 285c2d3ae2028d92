package dev.lakespec.lsp.assist;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.SparkFunctions;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.lsp.names.Draft;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Markdown;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the editor shows about the name under the cursor, in Markdown. */
public record Hovers(Names names) {
  private static final int MOST_LINES = 30;

  public Optional<String> of(Symbol symbol) {
    if (symbol instanceof Symbol.Field field) {
      return column(field);
    }
    if (symbol instanceof Symbol.Table table && names.tables().named(table.name()).isPresent()) {
      return Optional.of(table(table.name()));
    }
    if (symbol instanceof Symbol.Local local) {
      Span place = local.definition();
      return Optional.of(
          code(
              place
                  .file()
                  .text()
                  .substring(
                      place.file().lineStart(place.start()), place.file().lineEnd(place.start()))
                  .strip()));
    }
    return names
        .definitionOf(symbol)
        .flatMap(place -> Draft.at(place.file(), place.start()))
        .map(draft -> code(draft.span().text()))
        .or(
            () ->
                symbol instanceof Symbol.Declared declared
                        && declared.kind() == Symbol.Kind.FUNCTION
                    ? SparkFunctions.usageOf(declared.name()).map(Markdown::prose)
                    : Optional.empty());
  }

  private static String code(String text) {
    List<String> lines = text.lines().toList();
    return Markdown.block(
        "lake",
        String.join(
            "\n",
            lines.size() <= MOST_LINES
                ? lines
                : Lists.plus(lines.subList(0, MOST_LINES), "  ...")));
  }

  private String table(String name) {
    Optional<Entity> entity = names.modelOf(name);
    List<String> parts = new ArrayList<>();
    parts.add(Markdown.code(name) + " (" + entity.map(Entity::kindName).orElse("external") + ")");
    entity.map(Entity::comment).map(Markdown::prose).ifPresent(parts::add);
    Set<String> sensitive =
        lineageOf(name).map(model().sensitivity()::of).map(Set::copyOf).orElse(Set.of());
    parts.add(
        code(
            names.tables().named(name).orElseThrow().columns().stream()
                .map(
                    column ->
                        definitionOf(column)
                            + (sensitive.contains(column.key()) ? " SENSITIVE" : ""))
                .collect(joining("\n"))));
    return String.join("\n\n", parts);
  }

  static String definitionOf(Column column) {
    return column.withComment(null).withType(column.type().withoutComments()).sql();
  }

  private Model model() {
    return names.project().model();
  }

  private Optional<Lineage> lineageOf(String table) {
    return Optional.ofNullable(model().lineages().byTable().get(table));
  }

  private Optional<String> column(Symbol.Field field) {
    String key = field.path().get(0);
    Optional<Lineage> lineage =
        lineageOf(field.table()).filter(each -> each.columns().containsKey(key));
    Optional<Column> found =
        lineage
            .map(each -> each.columns().get(key))
            .or(() -> names.tables().column(field.table(), key));
    for (String part : Lists.from(field.path(), 1)) {
      found =
          found
              .map(Column::type)
              .map(type -> type instanceof SqlType.ArrayOf array ? array.element() : type)
              .flatMap(
                  type ->
                      type instanceof SqlType.StructOf struct
                          ? Column.find(struct.fields(), part)
                          : Optional.empty());
    }
    return found.map(
        column -> {
          List<String> parts = new ArrayList<>();
          parts.add(
              code(
                  field.table()
                      + "."
                      + field.path().subList(0, field.path().size() - 1).stream()
                          .map(part -> Quote.name(part) + ".")
                          .collect(joining())
                      + definitionOf(column)));
          Optional.ofNullable(column.comment()).map(Markdown::prose).ifPresent(parts::add);
          lineage.ifPresent(
              each -> {
                parts.addAll(privacy(each, key));
                parts.addAll(origins(each, key));
              });
          return String.join("\n\n", parts);
        });
  }

  private List<String> privacy(Lineage lineage, String key) {
    List<String> lines = new ArrayList<>();
    if (model().sensitivity().of(lineage).contains(key)) {
      List<Origin> path = model().sensitivity().pathTo(lineage, key);
      lines.add(
          "**Sensitive**"
              + (path.isEmpty()
                  ? "."
                  : ", through "
                      + path.stream()
                          .map(step -> Markdown.code(step.toString()))
                          .collect(joining(" → "))
                      + "."));
    } else if (lineage.labels().declassified().contains(key)) {
      lines.add("**Declassified**.");
    }
    model()
        .subjects()
        .namesOn(lineage, key)
        .forEach(subject -> lines.add("Identifies the subject " + Markdown.code(subject) + "."));
    names.modelOf(lineage.name()).stream()
        .flatMap(entity -> entity.access().policiesOf(entity.mainTable()).stream())
        .filter(policy -> policy.masked() != null && policy.masked().key().equals(key))
        .forEach(
            policy ->
                lines.add(
                    "Masked by "
                        + Markdown.code(policy.expression().replaceAll("\\s+", " "))
                        + "."));
    return lines;
  }

  private List<String> origins(Lineage lineage, String key) {
    Map<String, Set<String>> byWay = new LinkedHashMap<>();
    for (Origin origin : lineage.of(key)) {
      String way =
          switch (origin.way()) {
            case COPY -> "Copied from";
            case DERIVED -> "Derived from";
            case COUNTED -> "Counts the values of";
          };
      byWay
          .computeIfAbsent(way, any -> new LinkedHashSet<>())
          .add(origin.table() + "." + origin.path());
    }
    names.modelOf(lineage.name()).stream()
        .flatMap(entity -> entity.rowsCountedBy(key).stream())
        .forEach(
            table ->
                byWay
                    .computeIfAbsent("Counts the rows of", any -> new LinkedHashSet<>())
                    .add(table));
    return byWay.entrySet().stream()
        .map(
            each ->
                each.getKey()
                    + " "
                    + each.getValue().stream()
                        .limit(MOST_LINES)
                        .map(Markdown::code)
                        .collect(joining(", "))
                    + (each.getValue().size() > MOST_LINES ? " and more." : "."))
        .toList();
  }
}
