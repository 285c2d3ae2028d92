package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.PathVariables;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the values that one entity gives to path variables. */
final class VariableResolver {
  private final Declarations declared;
  private final Map<EntityName, Entity> resolved;
  private final Report report;
  private final Map<String, String> values = new TreeMap<>();
  private boolean complete = true;

  VariableResolver(Declarations declared, Map<EntityName, Entity> resolved, Report report) {
    this.declared = declared;
    this.resolved = resolved;
    this.report = report;
  }

  PathVariables resolve(
      Statement.Entity syntax, ReadResolver.@Nullable Reads reads, @Nullable TableRead copyFrom) {
    Clauses clauses = syntax.clauses();
    int errors = report.errorCount();
    if (reads != null) {
      inherit(reads.query().reads());
    } else if (copyFrom != null) {
      inherit(List.of(copyFrom));
    }
    if (syntax.isSink()) {
      values.put("confidentiality", "general");
    }
    if (clauses.has(Clause.PATTERN)) {
      values.put("partitioning", "custom");
    }
    complete &=
        (reads == null ? syntax.query() == null : reads.valid())
            && (copyFrom != null || !clauses.has(Clause.COPY_FROM));
    clauses
        .get(Clause.SOURCE)
        .ifPresent(source -> putSource(source, clauses.get(Clause.APPLICATION).orElse(null)));
    clauses
        .get(Clause.LOADING)
        .ifPresent(word -> putOneOf("loading", word, "a way of loading", List.of("full", "delta")));
    clauses
        .get(Clause.CONFIDENTIALITY)
        .ifPresent(
            word ->
                putOneOf(
                    "confidentiality", word, "a confidentiality", List.of("general", "sensitive")));
    clauses
        .get(Clause.VERSION)
        .ifPresent(number -> values.put("version", number.value().replaceFirst("^0+(?=.)", "")));
    clauses.get(Clause.GROUP).ifPresent(group -> values.put("group", folderName(group)));
    return new PathVariables(
        Collections.unmodifiableMap(values), complete && report.errorCount() == errors);
  }

  /**
   * Inherits each variable whose value is the same in all inputs that have the variable. If the
   * query reads any streams, only the streamed inputs count.
   */
  private void inherit(List<TableRead> reads) {
    boolean streams = reads.stream().anyMatch(TableRead::stream);
    List<PathVariables> inputs = new ArrayList<>();
    for (TableRead read : reads) {
      if (read.relation() instanceof Relation.Own own && (read.stream() || !streams)) {
        Entity input = resolved.get(own.entity());
        inputs.add(
            input == null ? new PathVariables(Map.of(), false) : input.storage().variables());
      }
    }
    complete = inputs.stream().allMatch(PathVariables::complete);
    for (String variable : PathVariables.INHERITED) {
      List<String> given =
          inputs.stream()
              .map(input -> input.values().get(variable))
              .filter(Objects::nonNull)
              .distinct()
              .toList();
      if (given.size() == 1) {
        values.put(variable, given.get(0));
      }
    }
  }

  private void putSource(Name source, @Nullable Name application) {
    String type = declared.sources.get(source.key());
    if (type == null) {
      complete = false;
      if (!declared.isBroken(source.key())) {
        report.add(
            Code.UNKNOWN_NAME.at(
                source.span(),
                "there is no source `" + source.text() + "`",
                Suggestions.didYouMean(
                    source.text(),
                    declared.sources.keySet(),
                    "declare it, as in `SOURCE "
                        + Quote.name(source.key())
                        + " TYPE transactional;`")));
      }
      return;
    }
    boolean telemetry = type.equals("telemetry");
    if (telemetry && application == null) {
      report.add(
          Code.CLAUSES.at(
              source.span(),
              "the telemetry source `" + source.text() + "` needs an application",
              "write `SOURCE " + source.text() + " APPLICATION name`"));
    } else if (!telemetry && application != null) {
      report.add(
          Code.CLAUSES.at(
              application.span(),
              "only a telemetry source has applications, and `" + source.text() + "` is " + type,
              "remove APPLICATION, or declare the source with TYPE telemetry"));
    }
    values.put("source", source.key() + (application == null ? "" : "/" + folderName(application)));
    values.put("source_type", type);
  }

  private void putOneOf(String variable, Name word, String what, List<String> allowed) {
    if (!allowed.contains(word.key())) {
      report.add(Diagnostic.notOneOf(word.span(), what, word.text(), allowed));
    }
    values.put(variable, word.key());
  }

  private String folderName(Name name) {
    if (!name.text().matches("[\\p{L}\\p{N}_-]+")) {
      report.add(
          Code.INVALID_NAME.at(
              name.span(),
              "`" + name.text() + "` cannot name a folder",
              "use letters, digits, `_` and `-`"));
    }
    return name.key();
  }
}
