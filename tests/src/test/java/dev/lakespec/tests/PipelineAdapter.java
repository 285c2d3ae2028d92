package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Scripts;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns a generated pipeline into one for Spark's own Declarative Pipelines. It replaces only what
 * Databricks alone has, and {@code docs/deploying.md} lists that.
 */
final class PipelineAdapter {
  private static final Pattern READ_FILES =
      Pattern.compile("(?s)read_files\\(\\s+'([^']+)',\n(.*?)\n *\\)");
  private static final Pattern ARGUMENT = Pattern.compile("(?m)(\\w+) => (.*?),?$");
  private static final Pattern TABLE =
      Pattern.compile(
          "(?s)CREATE OR REFRESH (?:PRIVATE )?((?:STREAMING TABLE|MATERIALIZED VIEW) \\S+)(?: \\(\n(.*?)\n\\))?(.*?)(?:\nAS\n(.*))?");
  private static final Pattern EXPECTATION =
      Pattern.compile("CONSTRAINT \\S+ EXPECT (\\(.*\\)) ON VIOLATION (DROP|FAIL).*");
  private static final Pattern GENERATED =
      Pattern.compile("(\\w+) .* GENERATED ALWAYS AS (\\(.*\\))");

  /** The statements that make the schemas, and the tables that stand for {@code read_files}. */
  final Set<String> setup = new LinkedHashSet<>();

  private final List<String> datasets = new ArrayList<>();
  private final UnaryOperator<String> folders;

  /** The generated columns of the table whose flow comes next, as select items. */
  private List<String> generated = List.of();

  /** {@code folders} gives the local folder for the URI of a file set. */
  PipelineAdapter(Collection<String> scripts, UnaryOperator<String> folders) {
    this.folders = folders;
    for (String script : scripts) {
      Pattern.compile("main\\.(\\w+)\\.")
          .matcher(script)
          .results()
          .forEach(name -> setup.add("CREATE SCHEMA IF NOT EXISTS " + name.group(1)));
      for (String statement : Scripts.split(script.replace("main.", "spark_catalog."))) {
        add(
            READ_FILES
                .matcher(statement.replaceAll("(?m)^ *--.*\n+", ""))
                .replaceAll(call -> filesTable(call.group(1), call.group(2))));
      }
    }
  }

  String pipeline() {
    return String.join(";\n", datasets) + ";";
  }

  /** Spark's column for a record that does not parse stands for the rescue column. */
  private String filesTable(String uri, String arguments) {
    Map<String, String> options = new TreeMap<>();
    ARGUMENT
        .matcher(arguments)
        .results()
        .forEach(each -> options.put(each.group(1), each.group(2)));
    String name = "files_" + Math.abs((long) folders.apply(uri).hashCode());
    String columns = Quote.stringValue(options.remove("schema"));
    String format = Quote.stringValue(options.remove("format"));
    if (options.containsKey("rescuedDataColumn")) {
      columns += ", _rescued_data STRING";
      options.putAll(
          Map.of("mode", "'PERMISSIVE'", "columnNameOfCorruptRecord", "'_rescued_data'"));
    }
    if (options.containsKey("partitionColumns")) {
      options.put("recursiveFileLookup", "true");
    }
    options.put("path", Quote.string(folders.apply(uri)));
    setup.add(
        "CREATE TABLE "
            + name
            + " ("
            + columns
            + ") USING "
            + format
            + " OPTIONS ("
            + options.entrySet().stream().map(Object::toString).collect(joining(", "))
            + ")");
    return name;
  }

  private void add(String statement) {
    Matcher table = TABLE.matcher(statement);
    if (table.matches()) {
      addTable(table);
    } else if (statement.startsWith("CREATE FLOW")) {
      String names =
          generated.stream().map(item -> item.replaceFirst(".* AS ", ", ")).collect(joining());
      String items = generated.stream().map(item -> ", " + item).collect(joining());
      int events = datasets.size() - 2;
      datasets.set(
          events,
          datasets
              .get(events)
              .replaceFirst("\\sFROM ", Matcher.quoteReplacement(items + " FROM ")));
      datasets.add(
          statement
              .replaceFirst("(?s)\nCOLUMNS(.*)\nSTORED", "\nCOLUMNS ($1" + names + ")\nSTORED")
              .replaceFirst("(?s)HISTORY ON(.*)", "HISTORY ON ($1)"));
    } else {
      datasets.add(statement);
    }
  }

  private void addTable(Matcher table) {
    List<String> items =
        Stream.ofNullable(table.group(2))
            .flatMap(String::lines)
            .map(line -> line.strip().replaceFirst(",$", ""))
            .toList();
    List<String> columns =
        items.stream()
            .filter(item -> !item.startsWith("CONSTRAINT "))
            .map(
                item ->
                    item.replaceFirst(" (MASK|GENERATED ALWAYS) .*", "").replace(" NOT NULL", ""))
            .toList();
    generated =
        items.stream()
            .map(GENERATED::matcher)
            .filter(Matcher::matches)
            .map(column -> column.group(2) + " AS " + column.group(1))
            .toList();
    String conditions =
        items.stream()
            .map(EXPECTATION::matcher)
            .filter(Matcher::matches)
            .map(
                each ->
                    each.group(2).equals("DROP")
                        ? each.group(1)
                        : "assert_true(" + each.group(1) + ") IS NULL")
            .collect(joining(" AND "));
    String query = table.group(4);
    if (query != null && !(conditions.isEmpty() && generated.isEmpty())) {
      query =
          "SELECT "
              + String.join(", ", Lists.concat(List.of("*"), generated))
              + " FROM (\n"
              + query
              + "\n)"
              + (conditions.isEmpty() ? "" : " WHERE " + conditions);
    }
    datasets.add(
        "CREATE "
            + table.group(1)
            + (columns.isEmpty() || query == null ? "" : " (" + String.join(", ", columns) + ")")
            + table.group(3).replaceFirst("\nWITH ROW FILTER .*", "")
            + (query == null ? "" : "\nAS\n" + query));
  }
}
