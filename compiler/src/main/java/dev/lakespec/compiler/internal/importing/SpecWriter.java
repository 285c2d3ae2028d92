package dev.lakespec.compiler.internal.importing;

import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.importing.scripts.TableKey;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes a table as the {@code ENTITY} that a person would have written. */
final class SpecWriter {
  private final TableDraft table;
  private final StringBuilder text = new StringBuilder();
  private final List<Part> parts = new ArrayList<>();

  /**
   * An optional range of the entity's text, which is removed if the check finds an error in it.
   *
   * @param what describes the part in a note that starts with "left out"
   * @param remove removes the part from the table's draft
   */
  record Part(int start, int end, String what, Runnable remove) {}

  /** The text of a spec, and its parts. */
  record Spec(String text, List<Part> parts) {
    Optional<Part> partAt(int offset) {
      return parts.stream().filter(part -> part.start <= offset && offset < part.end).findFirst();
    }
  }

  private SpecWriter(TableDraft table) {
    this.table = table;
  }

  static String layer(String name) {
    return "LAYER " + name + ";\n";
  }

  static Spec entity(EntityName name, TableDraft table) {
    SpecWriter writer = new SpecWriter(table);
    List<String> notices =
        table.notices().stream()
            .map(notice -> Character.toUpperCase(notice.charAt(0)) + notice.substring(1) + ".")
            .toList();
    writer.text.append(
        SqlFormat.noted(Lists.concat(table.remarks, notices), "ENTITY " + name + " ("));
    writer.columns();
    writer.constraints();
    writer.text.append("\n)");
    writer.clauses();
    return new Spec(writer.text + ";\n", List.copyOf(writer.parts));
  }

  private void columns() {
    List<String> definitions = Ddl.columns(table.table());
    for (int at = 0; at < definitions.size(); at++) {
      Column column = table.columns.get(at);
      text.append(at == 0 ? "\n" : ",\n");
      String name = "`" + column.name() + "`";
      String definition = SqlFormat.indent(definitions.get(at));
      Generation generation = column.generation();
      if (generation != null) {
        add(
            definition,
            generation.sql() + " of " + name,
            () ->
                table.columns.replaceAll(
                    each -> each.equals(column) ? column.withGeneration(null) : each));
      } else {
        add(
            definition,
            "the column " + name + ", which a plan would drop from a table that has it",
            () -> table.columns.remove(table.columns.lastIndexOf(column)));
      }
      tags(" ", table.columnTags.getOrDefault(column.key(), Map.of()), " of " + name);
    }
  }

  private void constraints() {
    table.checks.forEach(
        (name, condition) -> {
          String check = "CONSTRAINT " + Quote.name(name) + " CHECK (" + tidied(condition) + ")";
          add(",\n" + SqlFormat.indent(check), check, () -> table.checks.remove(name));
        });
    for (TableKey key : table.keys) {
      add(",\n  " + key.sql(), "the key " + key.sql(), () -> table.keys.remove(key));
    }
  }

  private void clauses() {
    if (!table.partitionedBy.isEmpty()) {
      clause(
          "PARTITIONED BY (" + Quote.names(table.partitionedBy) + ")", table.partitionedBy::clear);
    }
    if (!table.clusterBy.isEmpty()) {
      clause("CLUSTER BY " + Ddl.clustering(table.clusterBy), table.clusterBy::clear);
    }
    if (table.location != null) {
      String location = "LOCATION " + Quote.path(Location.written(table.location));
      if (table.stored) {
        // The location is not an optional part: without it, the entity would be a new and empty
        // table.
        text.append("\n  ").append(location);
      } else {
        clause(location, () -> table.location = null);
      }
    }
    if (table.comment != null) {
      add("\n  COMMENT " + Quote.string(table.comment), "the comment", () -> table.comment = null);
    }
    if (!table.properties.isEmpty()) {
      text.append("\n  TBLPROPERTIES (");
      settings("\n    ", ",\n    ", table.properties, "the property `%s`"::formatted);
      text.append("\n  )");
    }
    tags("\n  ", table.tags, "");
  }

  private void tags(String before, Map<String, String> tags, String owner) {
    if (!tags.isEmpty()) {
      text.append(before).append("TAGS (");
      settings("", ", ", tags, key -> "the tag `" + key + "`" + owner);
      text.append(")");
    }
  }

  private void settings(
      String first, String between, Map<String, String> settings, UnaryOperator<String> what) {
    String before = first;
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String key = setting.getKey();
      add(
          before + Quote.string(key) + " = " + Quote.string(setting.getValue()),
          what.apply(key),
          () -> settings.remove(key));
      before = between;
    }
  }

  private void clause(String clause, Runnable remove) {
    add("\n  " + clause, clause, remove);
  }

  private void add(String piece, String what, Runnable remove) {
    parts.add(new Part(text.length(), text.length() + piece.length(), what, remove));
    text.append(piece);
  }

  /** Takes out the spaces that Delta puts between all tokens of a condition. */
  private static String tidied(String condition) {
    Tokens tokens = SqlScanner.tokens(condition);
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < tokens.size(); at++) {
      boolean call =
          tokens.is(at + 1, "(")
              && tokens.isName(at - 1)
              && Quote.isPlain(Quote.name(tokens.get(at - 1).text()))
              && !tokens.is(at - 1, "between")
              && !tokens.is(at - 1, "like");
      int here = at;
      boolean tight =
          call
              || Stream.of("(", "[", ".").anyMatch(symbol -> tokens.is(here - 1, symbol))
              || Stream.of(")", "[", "]", ",").anyMatch(symbol -> tokens.is(here + 1, symbol))
              || (tokens.is(at + 1, ".") && tokens.isName(at + 3));
      if (tokens.get(at).kind() != Token.Kind.SPACE || !tight) {
        text.append(tokens.get(at).text());
      }
    }
    return text.toString();
  }
}
