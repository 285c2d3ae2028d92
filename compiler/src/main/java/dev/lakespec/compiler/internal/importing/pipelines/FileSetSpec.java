package dev.lakespec.compiler.internal.importing.pipelines;

import dev.lakespec.compiler.internal.importing.SpecText;
import dev.lakespec.compiler.internal.semantics.dialect.FileCall;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.files.SampleFiles;
import dev.lakespec.program.files.Survey;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Shell;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The file set that stands for one file source of a pipeline. */
final class FileSetSpec {
  /** Options about inferring a schema, which mean nothing once the columns are listed. */
  private static final Set<String> OF_INFERENCE =
      Set.of(
          "format",
          "schema",
          "schemahints",
          "schemalocation",
          "infercolumntypes",
          "inferschema",
          "mergeschema",
          "rescueddatacolumn",
          "readercasesensitive",
          "partitioncolumns",
          "includeexistingfiles",
          "enforceschema");

  final EntityName name;
  final List<String> notices = new ArrayList<>();
  private final FileCall call;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<String> partitions = new ArrayList<>();
  private final String format;
  private final String location;
  private final String columns;

  FileSetSpec(EntityName name, FileCall call, Parameters parameters, SampleFiles samples) {
    this.name = name;
    this.call = call;
    this.location = parameters.inText(call.folder());
    String given =
        Name.key(
            call.arguments().getOrDefault("format", call.path().replaceFirst("(?s).*\\.", "")));
    boolean isKnown = FileOptions.FORMATS.contains(given);
    call.arguments()
        .forEach((key, value) -> option(isKnown ? given : "csv", key, value, parameters));
    call.glob().ifPresent(glob -> options.put("pathGlobFilter", glob));
    if (call.path().substring(call.folder().length()).matches("/[^/]*[^/*][^/]*/.+")) {
      notices.add(
          "left out the pattern of folders in "
              + Quote.string(call.path())
              + ": all folders below the location are read");
    }
    Stream.ofNullable(call.arguments().get("partitioncolumns"))
        .flatMap(list -> Arrays.stream(list.split(",", -1)))
        .map(String::strip)
        .filter(each -> !each.isEmpty())
        .forEach(partitions::add);
    String schema = call.arguments().get("schema");
    if (schema != null && call.isAutoLoader() && given.equals("csv")) {
      options.putIfAbsent("header", "false");
    }
    Map<String, String> asked = new HashMap<>(options);
    asked.putAll(isKnown ? Map.of("format", given) : Map.of());
    Optional<Survey> survey =
        given.equals("text")
            ? Optional.empty()
            : samples.of(List.of(call.path(), call.folder()), asked);
    this.format = isKnown ? given : survey.map(Survey::format).orElse("csv");
    this.columns =
        schema != null
            ? schema
            : given.equals("text") ? "value STRING" : survey.map(this::columnsOf).orElse("");
    options.entrySet().removeAll(FileOptions.defaults(format).entrySet());
    options.remove("recursiveFileLookup", "true");
    if (!isKnown && survey.isEmpty()) {
      notices.add("the source names no format that a file set has, so check that it is csv");
    }
    if (columns.isEmpty()) {
      notices.add(
          "the columns of "
              + call.path()
              + " are unknown: list them after the name of the file set, or import again with --files "
              + Shell.word(call.path() + "=FOLDER")
              + ", where FOLDER has sample files");
    }
  }

  private void option(String of, String key, String value, Parameters parameters) {
    String option = FileOptions.canonical(of, key).orElse(null);
    if (option != null && FileOptions.refusal(of, option, value).isEmpty()) {
      options.put(option, parameters.inText(value));
    } else if (!OF_INFERENCE.contains(key)
        && !(key.equals("mode") && value.equalsIgnoreCase("FAILFAST"))) {
      notices.add(
          "left out the option `"
              + key
              + "`, which a file set does not take"
              + (option == null ? "" : " with that value"));
    }
  }

  /** As in DLT, values stay text unless the source infers types, and a hint wins. */
  private String columnsOf(Survey survey) {
    survey.options().forEach(options::putIfAbsent);
    partitions.addAll(
        call.arguments().containsKey("partitioncolumns") ? List.of() : survey.partitions());
    boolean infers =
        Boolean.parseBoolean(
            call.arguments()
                .getOrDefault("infercolumntypes", String.valueOf(!call.isAutoLoader())));
    boolean isTyped = !survey.format().matches("csv|json");
    Map<String, String> listed = new LinkedHashMap<>();
    for (Survey.Found found : survey.columns()) {
      boolean isPlain = found.pattern() == null && found.notation() == Survey.Notation.PLAIN;
      SqlType type =
          isTyped
              ? found.listed().type()
              : !infers ? Types.STRING : isPlain ? found.type() : found.listed().type();
      listed.put(found.listed().key(), found.listed().withType(type).sql());
    }
    // A comma inside a type is followed by its closing bracket before any opening one.
    for (String hint :
        call.arguments().getOrDefault("schemahints", "").split(",(?![^<(]*[>)])", -1)) {
      Tokens words = SqlScanner.tokens(hint.strip());
      if (words.is(1, ".")) {
        notices.add(
            "left out the hint `" + hint.strip() + "`: change that field's type in the list");
      } else if (words.size() > 0) {
        listed.put(words.get(0).key(), hint.strip());
      }
    }
    return String.join(", ", listed.values());
  }

  /** What follows the file set's name where a stream reads it. */
  String streamOptions() {
    return "false".equalsIgnoreCase(call.arguments().get("includeexistingfiles"))
        ? " WITH (" + FileSource.INCLUDE_EXISTING + " = false)"
        : "";
  }

  String text() {
    return SpecText.comments(List.of(), notices)
        + "ENTITY "
        + name
        + (columns.isEmpty() ? "" : " (" + columns + ")")
        + SpecText.ofFiles(format, options, partitions, location)
        + ";";
  }
}
