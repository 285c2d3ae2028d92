package dev.lakespec.compiler.internal.layout;

import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.text.Literal;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Setting;
import dev.lakespec.compiler.internal.text.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what one environment lacks, or its target cannot do. */
public final class TargetCheck {
  private final Environment environment;
  private final List<Diagnostic> found = new ArrayList<>();

  private TargetCheck(Environment environment) {
    this.environment = environment;
  }

  static List<Diagnostic> run(Model model, Environment environment) {
    TargetCheck check = new TargetCheck(environment);
    for (Relation.External external : model.externals()) {
      external.name().parts().forEach(check::checkExternalName);
    }
    for (Entity entity : model.entities().values()) {
      entity
          .storage()
          .options()
          .forEach(option -> check.checkOption(option, entity.storage().format()));
      if (environment.target() == Environment.Target.SPARK) {
        entity.storage().properties().forEach(check::checkOpenSource);
      }
      if (Placement.isInPipeline(entity, environment) && entity.kind() == Entity.Kind.RECOMPUTED) {
        check.checkMaterializedView(entity);
      }
      if (environment.target() == Environment.Target.DLT) {
        check.checkPipeline(entity, model);
      }
      if (entity.name().name().matches("_schema|.*__lakespec")
          || entity.name().layer().equals("lakespec")
          || (environment.schemaPrefix() + entity.name().layer()).equals("global_temp")) {
        check.found.add(
            Code.INVALID_NAME.at(
                entity.span(),
                "the name `" + entity.name() + "` is reserved",
                "call no entity `_schema` or `...__lakespec`, and no layer `lakespec` or `global_temp`"));
      }
    }
    return check.found;
  }

  /** Warns of the clauses that none of a project's environments acts on. */
  public static List<Diagnostic> ignoredEverywhere(Model model, List<Environment> environments) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      entity.storage().bloomFilter().stream()
          .findFirst()
          .ifPresent(
              column ->
                  found.add(
                      Code.IGNORED.at(
                          column.span(),
                          "every environment ignores this BLOOMFILTER",
                          "remove it; only plain Databricks tables have such indexes")));
      Literal location = entity.storage().location();
      if (location != null
          && !environments.isEmpty()
          && environments.stream().allMatch(each -> Placement.isInPipeline(entity, each))) {
        found.add(
            Code.IGNORED.at(
                location.span(),
                "every environment ignores this LOCATION",
                "remove it; a DLT pipeline manages the storage of its tables"));
      }
    }
    return found;
  }

  private void checkExternalName(Name part) {
    if (hasValues(part.text(), part.span())) {
      String filled = Template.fill(part.text(), environment.variables());
      if (filled.isEmpty() || filled.contains("${")) {
        found.add(
            Code.INVALID_NAME.at(
                part.span(),
                "in the environment `" + environment.name() + "` this name is empty or holds `${`",
                "change the variable's value"));
      }
    }
  }

  private void checkOption(Setting option, @Nullable String format) {
    String template = option.value().value();
    if (format != null
        && hasValues(template, option.value().span())
        && !Template.variables(template).isEmpty()) {
      String value = Template.fill(template, environment.variables());
      FileOptions.refusal(format, option.key().value(), value)
          .ifPresent(
              wanted ->
                  found.add(
                      Code.PROPERTY.at(
                          option.value().span(),
                          "`" + option.key().value() + "` cannot be `" + value + "`",
                          "use " + wanted)));
    }
  }

  private boolean hasValues(String template, Span span) {
    List<String> lacking =
        Template.variables(template).stream()
            .filter(name -> !environment.variables().containsKey(name))
            .toList();
    lacking.forEach(
        name ->
            found.add(Template.unknown(name, span, environment, environment.variables().keySet())));
    return lacking.isEmpty();
  }

  private void checkOpenSource(Setting property) {
    boolean refused =
        DeltaProperty.find(property.key().value())
            .filter(
                known ->
                    known.databricksOnly()
                        || (known.key().equals("delta.isolationLevel")
                            && property.value().value().equals("WriteSerializable")))
            .isPresent();
    if (refused) {
      found.add(
          Code.TARGET.at(
              property.key().span(),
              "the environment `"
                  + environment.name()
                  + "` runs open-source Delta, which refuses this `"
                  + property.key().value()
                  + "`",
              "remove it"));
    }
  }

  private void checkPipeline(Entity entity, Model model) {
    Merge merge = entity.loading().merge();
    if (merge != null && merge.sequence().isEmpty()) {
      refuseInPipeline(merge.span(), "`MERGE BY` with no `SEQUENCE BY`");
    }
    if (merge != null) {
      entity.fields().stream()
          .filter(field -> field.column().generation() instanceof Generation.Identity)
          .forEach(
              field ->
                  found.add(
                      Code.TARGET.at(
                          field.span(),
                          "in the environment `"
                              + environment.name()
                              + "` this is the target of AUTO CDC, which takes no identity column",
                          "compute `" + field.column().name() + "` in the query")));
    }
    if (entity.storage().copyFrom() != null) {
      refuseInPipeline(entity.storage().copyFrom().span(), "`COPY FROM`");
    }
    entity.reads().stream()
        .filter(
            read ->
                model
                    .entityBehind(read)
                    .filter(source -> source.storage().pattern() != null)
                    .isPresent())
        .forEach(
            read ->
                refuseInPipeline(read.span(), "reading a file set with `PARTITIONED BY PATTERN`"));
  }

  private void refuseInPipeline(Span span, String what) {
    found.add(
        Diagnostic.notSupported(
            span,
            "in the DLT environment `" + environment.name() + "`, " + what,
            "remove it for now, or use the target `spark`"));
  }

  private void checkMaterializedView(Entity entity) {
    for (Entity.Field field : entity.fields()) {
      Generation generation = field.column().generation();
      if (generation != null && !(generation instanceof Generation.Computed)) {
        found.add(
            Code.TARGET.at(
                field.span(),
                "in the environment `"
                    + environment.name()
                    + "` this is a materialized view, which takes no identity or default column",
                "compute `" + field.column().name() + "` in the query"));
      }
    }
  }
}
