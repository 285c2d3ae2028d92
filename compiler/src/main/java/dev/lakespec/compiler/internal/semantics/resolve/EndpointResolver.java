package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.source.SpecFiles;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.topics.Topics;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the connection or the table that a topic or a sink names, and reads a topic's Avro
 * schema.
 */
record EndpointResolver(Declarations declared, Report report) {
  @Nullable Endpoint resolve(Statement.Entity syntax) {
    Clauses clauses = syntax.clauses();
    return clauses
        .get(Clause.FROM_TOPIC)
        .or(() -> clauses.get(Clause.TO_TOPIC))
        .<Endpoint>map(
            topic ->
                new Endpoint.Kafka(
                    connection(topic.connection()),
                    topic.names(),
                    topic.isPattern(),
                    schemaOf(syntax)))
        .or(() -> clauses.get(Clause.TO_TABLE).flatMap(this::table))
        .orElse(null);
  }

  /** An unknown connection has no settings. */
  private Statement.Connection connection(Name name) {
    if (!declared.connections.containsKey(name.key()) && !declared.isBroken(name.key())) {
      report.add(
          Code.UNKNOWN_NAME.at(
              name.span(),
              "there is no connection `" + name.text() + "`",
              Suggestions.didYouMean(
                  name.text(),
                  declared.connections.keySet(),
                  "declare it, as in `CONNECTION "
                      + Quote.name(name.key())
                      + " KAFKA (bootstrap.servers = 'host:9092');`")));
    }
    return declared.connections.getOrDefault(
        name.key(), new Statement.Connection(name, List.of(), List.of()));
  }

  private Optional<Endpoint> table(DottedName name) {
    Statement.External external = declared.externals.get(name.keys());
    if (external == null && !declared.isBroken(Name.key(name.toString()))) {
      report.add(
          Code.UNKNOWN_TABLE.at(
              name.span(),
              "there is no EXTERNAL table `" + name + "`",
              declared.connections.containsKey(Name.key(name.toString()))
                  ? "write `TO " + name + " TOPIC '...'`"
                  : Suggestions.didYouMean(
                      name.toString(),
                      declared.externals.keySet().stream()
                          .map(parts -> String.join(".", parts))
                          .toList(),
                      "declare it with EXTERNAL; to feed an entity of the project, write a FLOW")));
    }
    return Optional.ofNullable(external)
        .map(found -> new Endpoint.Delta(new Relation.External(found.name()), name.span()));
  }

  private @Nullable String schemaOf(Statement.Entity syntax) {
    Name format =
        syntax.clauses().get(Clause.FORMAT).filter(name -> name.key().equals("avro")).orElse(null);
    Literal path = option(syntax, Topics.SCHEMA_FILE).orElse(null);
    if (format == null) {
      return null;
    } else if (path == null) {
      report.add(
          Code.PROPERTY.at(
              format.span(),
              "an Avro value can be read only with its writer's schema",
              "add `OPTIONS (" + Topics.SCHEMA_FILE + " = 'name.avsc')`"));
      return null;
    }
    byte[] content = declared.schemas.get(path.value().replaceFirst("^\\./", ""));
    if (content == null) {
      report.add(
          Code.INVALID_PATH.at(
              path.span(),
              "the project has no schema `" + path.value() + "`",
              Suggestions.didYouMean(
                  path.value(),
                  declared.schemas.keySet(),
                  "name a file that ends in .avsc, by its path from the project folder")));
      return null;
    }
    return SpecFiles.decode(path.value(), content, report)
        .flatMap(file -> parsed(file.text(), path))
        .map(
            schema -> {
              checkColumns(syntax, schema, path);
              return schema.toString();
            })
        .orElse(null);
  }

  private Optional<Schema> parsed(String text, Literal path) {
    String why = "it describes no record, so a value has no columns";
    try {
      Schema schema = new Schema.Parser().parse(text);
      if (schema.getType() == Schema.Type.RECORD) {
        return Optional.of(schema);
      }
    } catch (RuntimeException wrong) {
      why =
          String.valueOf(ExceptionUtils.getRootCause(wrong).getMessage())
              .lines()
              .findFirst()
              .orElse("");
    }
    report.add(
        Code.INVALID_VALUE.at(
            path.span(),
            path.value() + " is not a usable Avro schema: " + why,
            "take the file from the topic's writers, or from their schema registry"));
    return Optional.empty();
  }

  /** Every record has the same fields, so a mismatch can be found before the first is read. */
  private void checkColumns(Statement.Entity syntax, Schema schema, Literal path) {
    List<String> fields = schema.getFields().stream().map(field -> Name.key(field.name())).toList();
    List<String> listed = syntax.columns().stream().map(column -> column.name().key()).toList();
    syntax.columns().stream()
        .map(ColumnSyntax::name)
        .filter(name -> !fields.contains(name.key()) && !isOn(syntax, "allowMissingColumns"))
        .forEach(
            name ->
                report.add(
                    Code.CONTRACT.at(
                        name.span(),
                        path.value() + " has no field `" + name.text() + "`",
                        Suggestions.didYouMean(
                            name.text(),
                            fields,
                            "remove the column, or take NULL there with `allowMissingColumns = true`"))));
    List<String> extra = fields.stream().filter(field -> !listed.contains(field)).toList();
    if (!extra.isEmpty() && !isOn(syntax, "allowExtraColumns")) {
      report.add(
          Code.CONTRACT.at(
              path.span(),
              "the schema has "
                  + Quote.names(extra)
                  + ", which `"
                  + syntax.name()
                  + "` does not list",
              "list every field, or pass over the others with `allowExtraColumns = true`"));
    }
  }

  private static boolean isOn(Statement.Entity syntax, String name) {
    return option(syntax, name)
        .filter(value -> !value.value().equalsIgnoreCase("false"))
        .isPresent();
  }

  private static Optional<Literal> option(Statement.Entity syntax, String name) {
    return syntax.clauses().list(Clause.OPTIONS).stream()
        .filter(option -> option.key().value().equalsIgnoreCase(name))
        .map(Setting::value)
        .findFirst();
  }
}
