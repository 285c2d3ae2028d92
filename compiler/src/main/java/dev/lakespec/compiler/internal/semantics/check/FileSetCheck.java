package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.typing.ValueFormats;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that a file set's columns and options suit its format. Spark itself would silently ignore
 * a misspelt option.
 */
final class FileSetCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      String format = entity.storage().format();
      if (entity.kind() != EntityKind.FILES
          || format == null
          || !FileOptions.FORMATS.contains(format)) {
        continue;
      }
      List<Entity.Field> inFiles =
          entity.fields().stream()
              .filter(
                  field ->
                      entity.storage().partitionedBy().stream()
                          .noneMatch(name -> name.key().equals(field.column().key())))
              .toList();
      if (format.equals("text")
          && !inFiles.isEmpty()
          && (inFiles.size() > 1 || !inFiles.get(0).column().type().isText())) {
        found.add(
            Code.COLUMN.at(
                Lists.last(inFiles).span(),
                entity.isTopic()
                    ? "a topic of text has one STRING column, the value"
                    : "a text file has one STRING column, its lines",
                "take each line apart in a query"));
      }
      for (Entity.Field field : entity.fields()) {
        SqlType type = field.column().type();
        if (Set.of(FileSource.METADATA, FileSource.RESCUED_DATA).contains(field.column().key())) {
          found.add(
              Code.COLUMN.at(
                  field.span(),
                  "`" + field.column().name() + "` is a hidden column of every file set",
                  "remove it from the list"));
        } else if (type.withAllParts().stream()
                .anyMatch(
                    part ->
                        part.equals(Types.VOID)
                            || ((part.kind().isInterval() || part.kind() == TypeKind.TIME)
                                && (format.matches("csv|json") || !inFiles.contains(field)))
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
      entity
          .storage()
          .options()
          .forEach(option -> check(option, format, entity.isTopic()).ifPresent(found::add));
    }
    return found;
  }

  private static Optional<Diagnostic> check(Setting option, String format, boolean isTopic) {
    String key = option.key().value();
    Span span = option.key().span();
    if (format.matches("csv|json")
        && key.matches("(?i)(date|timestamp(NTZ)?)Format")
        && !option.value().value().contains("{")) {
      Optional<String> fault = ValueFormats.faultOfDatetime(option.value().value());
      if (fault.isPresent()) {
        return Optional.of(
            Code.PROPERTY.at(
                option.value().span(),
                "this is not a valid pattern for a date or time",
                fault.get()));
      }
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
              "remove it; to take any row, select `_rescued_data`, or list the column as STRING and convert it with CONFORM"));
    }
    List<String> known = isTopic ? FileOptions.namesInTopics(format) : FileOptions.names(format);
    if (FileOptions.canonical(format, key).filter(known::contains).isEmpty()) {
      return Optional.of(
          Code.PROPERTY.at(
              span,
              format + " has no option `" + key + "`" + (isTopic ? " in a topic" : ""),
              Suggestions.didYouMean(
                  key,
                  isTopic ? known : FileOptions.namesAndSynonyms(format),
                  known.isEmpty() ? "remove it" : "use " + Suggestions.oneOf(known))));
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
