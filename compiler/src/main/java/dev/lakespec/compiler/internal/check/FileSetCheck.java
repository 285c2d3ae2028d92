package dev.lakespec.compiler.internal.check;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.text.Setting;
import dev.lakespec.compiler.internal.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a file set's columns and options to its format. Spark would ignore a misspelt option. */
final class FileSetCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      String format = entity.storage().format();
      if (entity.kind() != Entity.Kind.FILES || format == null || !FileOptions.hasFormat(format)) {
        continue;
      }
      for (Entity.Field field : entity.fields()) {
        SqlType type = field.column().type();
        if (Set.of("_metadata", "_rescued_data").contains(field.column().key())) {
          found.add(
              Code.COLUMN.at(
                  field.span(),
                  "`" + field.column().name() + "` is a hidden column of every file set",
                  "remove it from the list"));
        } else if (type.withAllParts().stream()
                .anyMatch(
                    part ->
                        part.equals(Types.VOID)
                            || (part instanceof SqlType.MapOf map
                                && format.equals("json")
                                && !map.key().isText()))
            || (format.equals("csv") && !type.parts().isEmpty())) {
          found.add(
              Code.COLUMN.at(
                  field.span(),
                  format + " files cannot hold " + type.bare().sql(),
                  "read it as STRING, and convert it in a query"));
        }
      }
      entity.storage().options().forEach(option -> check(option, format).ifPresent(found::add));
    }
    return found;
  }

  private static Optional<Diagnostic> check(Setting option, String format) {
    String key = option.key().value();
    Span span = option.key().span();
    if (format.equals("csv") && key.equalsIgnoreCase("skipRows")) {
      return Optional.of(Diagnostic.notSupported(span, "the option `skipRows`"));
    }
    if (Stream.of(
            "mode",
            "enforceSchema",
            "inferSchema",
            "columnPruning",
            "ignoreCorruptFiles",
            "ignoreMissingFiles")
        .anyMatch(key::equalsIgnoreCase)) {
      return Optional.of(
          Code.PROPERTY.at(
              span,
              "`" + key + "` cannot be set: files are read strictly, by the listed columns",
              "remove it; to take any value, list the column as STRING and convert it in a query"));
    }
    if (FileOptions.canonical(format, key).isEmpty()) {
      return Optional.of(
          Code.PROPERTY.at(
              span,
              format + " has no option `" + key + "`",
              Suggestions.didYouMean(
                  key,
                  FileOptions.namesAndSynonyms(format),
                  "use " + Suggestions.oneOf(FileOptions.names(format)))));
    }
    return FileOptions.refusal(format, key, option.value().value())
        .map(
            wanted ->
                Code.PROPERTY.at(
                    option.value().span(),
                    "`" + key + "` cannot be `" + option.value().value() + "`",
                    "use " + wanted));
  }
}
