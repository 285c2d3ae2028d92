package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reports table properties that Spark or Delta would reject, ignore or misinterpret. */
final class PropertiesCheck implements Check {
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?is)|comment|collation|location|path|provider|owner|external|is_managed_location|table_type|clusteringColumns|(lakespec|option|spark\\.sql)\\..*");

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    Stream.concat(
            model.layers().stream().flatMap(layer -> layer.properties().stream()),
            model.entities().values().stream()
                .flatMap(entity -> entity.storage().properties().stream()))
        .distinct()
        .forEach(property -> check(property).ifPresent(found::add));
    for (Entity entity : model.entities().values()) {
      Storage storage = entity.storage();
      storage
          .property(DeltaProperty.APPEND_ONLY)
          .filter(
              each ->
                  entity.kind() == EntityKind.RECOMPUTED
                      && Boolean.parseBoolean(each.value().value()))
          .ifPresent(
              each ->
                  found.add(
                      Code.CLAUSES.at(
                          each.key().span(),
                          "`"
                              + entity.name()
                              + "` is recomputed whole, which an append-only table refuses",
                          "set the property to false for this entity, or read a STREAM")));
      storage
          .property(DeltaProperty.STATISTICS_COLUMNS)
          .filter(each -> !entity.fields().isEmpty())
          .ifPresent(each -> checkStatisticsColumns(entity, each.value(), found));
      if (DeltaProperty.isOn(storage.propertyValues(), "delta.enableDeletionVectors")) {
        storage
            .property("delta.compatibility.symlinkFormatManifest.enabled")
            .filter(each -> Boolean.parseBoolean(each.value().value()))
            .ifPresent(
                each ->
                    found.add(
                        Code.CLAUSES.at(
                            each.key().span(),
                            "symlink manifests and deletion vectors exclude each other",
                            "turn one of them off")));
      }
    }
    return found;
  }

  private static Optional<Diagnostic> check(Setting property) {
    String key = property.key().value();
    Span span = property.key().span();
    Optional<DeltaProperty> known = DeltaProperty.find(key);
    if (known.isPresent()) {
      return known
          .get()
          .refusal(property.value().value())
          .map(
              wanted ->
                  Code.PROPERTY.at(
                      property.value().span(),
                      "`" + key + "` cannot be `" + property.value().value() + "`",
                      "use " + wanted));
    }
    if (Name.key(key).startsWith(DeltaProperty.CONSTRAINT_PREFIX)) {
      return Optional.of(
          Code.PROPERTY.at(
              span,
              "a CHECK is not set as a property",
              "write `CONSTRAINT name CHECK (condition)` among the columns"));
    }
    if (RESERVED.matcher(key).matches()) {
      return Optional.of(
          Code.PROPERTY.at(
              span,
              "the property name `" + key + "` is reserved",
              "choose another, such as `team." + key + "`"));
    }
    List<String> keys = DeltaProperty.all().stream().map(DeltaProperty::key).toList();
    int dot = key.indexOf('.');
    // If the prefix `delta.` is misspelt or missing, Delta stores the property and never acts on
    // it.
    Optional<String> meant =
        DeltaProperty.find("delta." + key.substring(dot + 1))
            .map(DeltaProperty::key)
            .filter(
                each ->
                    dot < 0
                        || Suggestions.nearest(key.substring(0, dot), List.of("delta"))
                            .isPresent());
    if (Name.key(key).startsWith("delta.") || meant.isPresent()) {
      return Optional.of(
          Code.PROPERTY.at(
              span,
              "Delta has no property `" + key + "` that a spec can set",
              Suggestions.didYouMean(
                  meant.orElse(key),
                  keys,
                  "remove it, or give your own properties a prefix other than `delta.`")));
    }
    return Optional.empty();
  }

  private static void checkStatisticsColumns(Entity entity, Literal value, List<Diagnostic> found) {
    Map<List<String>, SqlType> leaves = DeltaColumns.leaves(entity.columns());
    for (List<String> path : columnPaths(value.value())) {
      String name = String.join(".", path);
      SqlType type = leaves.get(path);
      if (leaves.keySet().stream().noneMatch(leaf -> Collections.indexOfSubList(leaf, path) == 0)) {
        found.add(
            Code.PROPERTY.at(
                value.span(),
                "`" + entity.name() + "` has no column `" + name + "`",
                Suggestions.didYouMean(
                    name, Column.names(entity.columns()), "name only its columns here")));
      } else if ((type != null && !DeltaColumns.hasStatistics(type))
          || entity.storage().partitionedBy().stream().anyMatch(each -> each.key().equals(name))) {
        found.add(
            Code.PROPERTY.at(
                value.span(),
                "Delta keeps no statistics for `" + name + "`",
                "name only numbers, dates, timestamps and text, and no partition column"));
      }
    }
  }

  /** The dotted names of a comma-separated list, in lower case. */
  static List<List<String>> columnPaths(String list) {
    List<List<String>> paths = new ArrayList<>();
    for (Token token : SqlScanner.tokens(list).code()) {
      if (paths.isEmpty() || token.is(",")) {
        paths.add(new ArrayList<>());
      }
      if (!token.is(",") && !token.is(".")) {
        paths.get(paths.size() - 1).add(token.key());
      }
    }
    return paths.stream().filter(path -> !path.isEmpty()).toList();
  }
}
