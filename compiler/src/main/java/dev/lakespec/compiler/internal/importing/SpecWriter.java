package dev.lakespec.compiler.internal.importing;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Token;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes a table as the {@code ENTITY} that a person would have written. */
public final class SpecWriter {
  private SpecWriter() {}

  /** A name that the language allows, as near to {@code text} as it can be. */
  public static String plainName(String text) {
    return Name.key(text).replace(".", "__").replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
  }

  public static String layer(String name) {
    return "LAYER " + name + ";\n";
  }

  public static String entity(EntityName name, Table table) {
    List<String> items = new ArrayList<>(Ddl.columns(table));
    table
        .checks()
        .forEach(
            (check, condition) ->
                items.add(
                    "CONSTRAINT " + Quote.name(check) + " CHECK (" + tidied(condition) + ")"));
    // Protocols follow from what a table uses, so a spec need not repeat them.
    Map<String, String> properties = new TreeMap<>(table.declarableProperties());
    properties.keySet().removeIf(key -> Marks.isMark(key) || DeltaProperty.isProtocol(key));
    String location = table.location();
    String clauses =
        Ddl.clauses(
            table
                .at(table.name(), location == null ? null : Location.written(location))
                .withProperties(properties));
    return Layout.noted(
            table.remarks().table(),
            "ENTITY "
                + name
                + " "
                + Layout.block(items)
                + (clauses.isEmpty() ? "" : "\n" + Layout.indent(clauses.substring(1))))
        + ";\n";
  }

  /** Takes out the spaces that Delta puts between all tokens of a condition. */
  private static String tidied(String condition) {
    Tokens tokens = Scanner.tokens(condition);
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
