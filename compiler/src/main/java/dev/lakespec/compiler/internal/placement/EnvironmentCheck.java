package dev.lakespec.compiler.internal.placement;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Grant;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds what one environment lacks, whatever its target is. */
public final class EnvironmentCheck {
  private final Environment environment;
  private final List<Diagnostic> found = new ArrayList<>();

  private EnvironmentCheck(Environment environment) {
    this.environment = environment;
  }

  static List<Diagnostic> run(Model model, Environment environment) {
    EnvironmentCheck check = new EnvironmentCheck(environment);
    for (Relation.External external : model.externals()) {
      external.name().parts().forEach(check::checkExternalName);
    }
    model.layers().forEach(layer -> layer.grants().forEach(check::checkPrincipal));

    for (Entity entity : model.entities().values()) {
      entity
          .storage()
          .options()
          .forEach(option -> check.checkOption(option, entity.storage().format()));
      entity.access().grants().forEach(check::checkPrincipal);
      if (entity.storage().endpoint() instanceof Endpoint.Kafka kafka) {
        KafkaEndpoints.check(kafka, environment).stream()
            .filter(each -> !check.found.contains(each))
            .toList()
            .forEach(check.found::add);
      }
      for (TableRead read : entity.reads()) {
        if (model.entityBehind(read).map(source -> source.storage().endpoint()).orElse(null)
            instanceof Endpoint.Kafka kafka) {
          KafkaEndpoints.checkStart(read, KafkaEndpoints.topicsOf(kafka, environment))
              .ifPresent(check.found::add);
        }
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
    if (environments.isEmpty()) {
      return found;
    }
    boolean governed = environments.stream().anyMatch(each -> each.can(Capability.GOVERNANCE));
    BiConsumer<Span, String> needsDatabricks =
        (span, clause) ->
            found.add(
                ignored(
                    span,
                    clause,
                    "only Databricks has them; add such an environment, or remove it"));
    for (Layer layer : governed ? List.<Layer>of() : model.layers()) {
      layer.grants().forEach(grant -> needsDatabricks.accept(grant.keywords(), "GRANT"));
    }
    for (Entity entity : model.entities().values()) {
      if (!governed) {
        entity
            .access()
            .grants()
            .forEach(grant -> needsDatabricks.accept(grant.keywords(), "GRANT"));
        entity.access().allTags().stream()
            .limit(1)
            .forEach(tag -> needsDatabricks.accept(tag.key().span(), "TAGS"));
        Optional.ofNullable(entity.storage().clusterByAuto())
            .ifPresent(
                span ->
                    found.add(
                        ignored(
                            span,
                            "CLUSTER BY AUTO",
                            "only Databricks chooses the columns; name them, or remove it")));
        entity.storage().properties().stream()
            .filter(each -> DeltaProperty.needsDatabricks(each.key().value(), each.value().value()))
            .forEach(each -> found.add(ignoredProperty(each)));
      }
      if (environments.stream()
          .noneMatch(each -> each.can(Capability.GOVERNANCE) && !each.isInPipeline(entity))) {
        entity.storage().bloomFilter().stream()
            .limit(1)
            .forEach(
                column ->
                    found.add(
                        ignored(
                            column.span(),
                            "BLOOMFILTER",
                            "remove it; only plain Databricks tables have such indexes")));
      }
      Literal location = entity.storage().location();
      if (location != null && environments.stream().allMatch(each -> each.isInPipeline(entity))) {
        found.add(
            ignored(
                location.span(),
                "LOCATION",
                "remove it; a DLT pipeline manages the storage of its tables"));
      }
    }
    return found;
  }

  private static Diagnostic ignoredProperty(Setting property) {
    return ignored(
        property.key().span(),
        "`" + property.key().value() + "`",
        "only Databricks takes this setting; add such an environment, or remove it");
  }

  private static Diagnostic ignored(Span span, String clause, String hint) {
    return Code.IGNORED.at(span, "every environment ignores this " + clause, hint);
  }

  private void checkPrincipal(Grant grant) {
    if (environment.can(Capability.GOVERNANCE)) {
      checkExternalName(new Name(grant.principal().value(), grant.principal().span()));
    }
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
            found.add(
                Template.unknown(
                    name, span, environment.name(), environment.variables().keySet())));
    return lacking.isEmpty();
  }
}
