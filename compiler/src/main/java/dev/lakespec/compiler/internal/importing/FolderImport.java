package dev.lakespec.compiler.internal.importing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.importing.scripts.TableName;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.program.files.Survey;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Types;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Adds a file set, a raw table and a conformed table for one folder of files to a project. */
public final class FolderImport {
  private static final Pattern PERSONAL =
      Pattern.compile(
          "(?i).*(e_?mail|phone|mobile|ssn|passport|iban|birth|address|street|(first|last|full|sur|given|family|customer|user)_?name|card_?(no|num)|salary|password|tax_?id).*|name|dob");
  private static final Pattern IDENTIFIER =
      Pattern.compile("(?i)(.*_)?(id|key|code|no|nr|number|sku|uuid)|(?-i:.*[a-z]I[dD])");

  private final Survey survey;
  private final String location;
  private final GrowingProject project;

  /** The name of each column in the tables. */
  private final Map<Survey.Found, String> names = new LinkedHashMap<>();

  /** The layers of the file set, the raw table and the conformed one. */
  private record Layers(String files, String raw, String conformed) {}

  /** {@code location} is the folder as a spec writes it. */
  public FolderImport(Survey survey, String location, GrowingProject project) {
    this.survey = survey;
    this.location = location;
    this.project = project;
    Set<String> taken = new HashSet<>();
    survey.columns().stream()
        .map(found -> found.listed().name())
        .filter(name -> plain(name).equals(name))
        .forEach(name -> taken.add(Name.key(name)));
    for (Survey.Found found : survey.columns()) {
      String name = found.listed().name();
      names.put(
          found, plain(name).equals(name) ? name : FreshName.of(Name.key(plain(name)), taken));
      taken.add(Name.key(requireNonNull(names.get(found))));
    }
  }

  /** A name that Delta takes without column mapping, and that no load needs for itself. */
  private static String plain(String name) {
    if (name.matches("[\\p{L}\\p{N}\\p{M}_]+")
        && !name.matches(
            "(?i)_(checks|fate|given|violations|rejected_at|change_type|commit_\\w+)")) {
      return name;
    }
    String plain = StringUtils.strip(name.replaceAll("[^\\p{L}\\p{N}\\p{M}]+", "_"), "_");
    return plain.isEmpty() ? "column" : plain;
  }

  /** Tries the project's own layers first, and then new ones. */
  public void add(String folderName, Consumer<String> notes) {
    String name = EntityNames.plain(folderName);
    Optional<Layers> own = ownLayers();
    Layers fresh =
        Stream.of("landing", "bronze", "silver").allMatch(layer -> project.layer(layer).isEmpty())
            ? new Layers("landing", "bronze", "silver")
            : new Layers("imported_files", "imported_raw", TableName.NO_SCHEMA);
    Layers layers =
        own.filter(each -> errorsWith(each, name).isEmpty() || !errorsWith(fresh, name).isEmpty())
            .orElse(fresh);
    if (own.isPresent() && !own.get().equals(layers)) {
      notes.accept(
          name
              + " gets layers of its own, since in the project's: "
              + errorsWith(own.get(), name).get(0).message());
    }
    for (String layer :
        Stream.concat(own.stream(), Stream.of(layers))
            .flatMap(each -> Stream.of(each.files(), each.raw(), each.conformed()))
            .toList()) {
      if (project.has(new EntityName(layer, name))) {
        throw new LakeFailure(
            "the project has " + layer + "." + name + " already, and nothing was written",
            "rename the folder, or write to another project with --out");
      }
    }
    errorsWith(layers, name)
        .forEach(
            error ->
                notes.accept(
                    error.span() + ": this does not pass `check` yet: " + error.message()));
    project.add(filesOf(layers, name));
    remarks().forEach(remark -> notes.accept(layers.files() + "." + name + ": " + remark));
    names.forEach(
        (found, column) ->
            Optional.ofNullable(found.doubt())
                .ifPresent(
                    why ->
                        notes.accept(
                            layers.conformed()
                                + "."
                                + name
                                + ": `"
                                + column
                                + "` stays STRING: "
                                + why)));
  }

  private Optional<Layers> ownLayers() {
    List<Layer> all = project.checked().model().layers();
    return all.stream()
        .filter(Layer::files)
        .flatMap(
            files ->
                all.stream()
                    .filter(
                        raw ->
                            !raw.files()
                                && raw.mayRead(files.name())
                                && ("bronze".equals(raw.tier())
                                    || raw.name().matches("bronze|raw")))
                    .flatMap(
                        raw ->
                            all.stream()
                                .filter(
                                    next ->
                                        next.mayRead(raw.name())
                                            && ("silver".equals(next.tier())
                                                || next.name().equals("silver")))
                                .map(next -> new Layers(files.name(), raw.name(), next.name()))))
        .findFirst();
  }

  private List<Diagnostic> errorsWith(Layers layers, String name) {
    Map<String, String> files = filesOf(layers, name);
    Project checked = project.trial(files, Map.of());
    return files.keySet().stream()
        .flatMap(path -> project.errorsIn(checked, path).stream())
        .toList();
  }

  private List<String> remarks() {
    return survey.isWhole()
        ? survey.remarks()
        : Lists.plus(
            survey.remarks(),
            "only the first "
                + Display.count(survey.rows(), "row")
                + " were read, so a later one may not fit the types");
  }

  private Map<String, String> filesOf(Layers layers, String name) {
    EntityName files = new EntityName(layers.files(), name);
    EntityName raw = new EntityName(layers.raw(), name);
    EntityName conformed = new EntityName(layers.conformed(), name);
    Map<String, String> specs = new TreeMap<>();
    Map.of(files, fileSet(files), raw, raw(raw, files), conformed, conformed(conformed, raw))
        .forEach(
            (entity, text) -> {
              specs.put(
                  SpecText.pathOf(entity),
                  SpecText.formatted(text)
                      .orElseThrow(
                          () ->
                              new LakeFailure(
                                  "a column of " + location + " has a name that no spec can hold",
                                  "rename the columns whose names are empty or hold `${`")));
              if (project.layer(entity.layer()).isEmpty()) {
                specs.put(
                    SpecText.pathOfLayer(entity.layer()),
                    "LAYER " + entity.layer() + (entity.equals(files) ? " FILES" : "") + ";\n");
              }
            });
    return specs;
  }

  private String fileSet(EntityName name) {
    return SpecText.comments(List.of(), remarks())
        + "ENTITY "
        + name
        + " (\n"
        + survey.columns().stream()
            .map(
                found ->
                    found.listed().sql()
                        + ","
                        + (found.holdsEmails()
                                || PERSONAL.matcher(plain(found.listed().name())).matches()
                            ? " -- This looks personal; if it is, add SENSITIVE."
                            : "")
                        + "\n")
            .collect(joining())
        + ")"
        + SpecText.ofFiles(survey.format(), survey.options(), survey.partitions(), location)
        + ";";
  }

  private String raw(EntityName name, EntityName files) {
    return "ENTITY "
        + name
        + " COMMENT 'Every row, as it arrived'"
        + mapping()
        + "\nAS\n"
        + select(found -> Quote.name(found.listed().name()), files)
        + ";";
  }

  /** Delta needs column mapping for a field whose name has a space or the like. */
  private String mapping() {
    return survey.columns().stream()
            .flatMap(found -> SqlScanner.tokens(found.listed().type().sql()).all().stream())
            .anyMatch(
                token -> token.isName() && StringUtils.containsAny(token.text(), " ,;{}()\n\t="))
        ? " TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
        : "";
  }

  private String conformed(EntityName name, EntityName raw) {
    List<String> unique =
        names.entrySet().stream()
            .filter(
                each ->
                    each.getKey().isUnique()
                        && List.of(Types.BIGINT, Types.INT, Types.STRING)
                            .contains(each.getKey().type()))
            .map(Map.Entry::getValue)
            .toList();
    Optional<String> key =
        unique.stream()
            .filter(IDENTIFIER.asMatchPredicate())
            .findFirst()
            .or(() -> unique.stream().findFirst());
    return SpecText.comments(
            List.of(),
            Lists.concat(
                List.of(
                    "the types fit the "
                        + (survey.isWhole() ? "" : "first ")
                        + Display.count(survey.rows(), "row")
                        + " of the files"),
                key.map(
                        column ->
                            List.of(
                                "no two of them have the same `"
                                    + column
                                    + "`, so it may be a key: add NOT NULL, and PRIMARY KEY ("
                                    + Quote.name(column)
                                    + ") or MERGE BY ("
                                    + Quote.name(column)
                                    + ")"))
                    .orElse(List.of())))
        + "ENTITY "
        + name
        + " (\n"
        + names.entrySet().stream()
            .map(
                each ->
                    SpecText.comments(
                            List.of(),
                            Stream.ofNullable(each.getKey().doubt())
                                .map(why -> "this stays STRING: " + why)
                                .toList())
                        + Column.of(each.getValue(), each.getKey().type()).sql()
                        + (each.getKey().pattern() == null
                            ? ""
                            : " FORMAT " + Quote.string(each.getKey().pattern()))
                        + ",\n")
            .collect(joining())
        + ")"
        + mapping()
        + " CONFORM ON VIOLATION QUARANTINE\nAS\n"
        + select(this::withPlainNumber, raw)
        + ";";
  }

  private String withPlainNumber(Survey.Found found) {
    String column = Quote.name(requireNonNull(names.get(found)));
    return switch (found.notation()) {
      case PLAIN -> column;
      case GROUPED -> "replace(" + column + ", ',', '')";
      case DECIMAL_COMMA -> "translate(" + column + ", ',.', '.')";
    };
  }

  private String select(Function<Survey.Found, String> value, EntityName source) {
    List<String> items =
        names.entrySet().stream()
            .map(
                each ->
                    value.apply(each.getKey())
                        + (value.apply(each.getKey()).equals(Quote.name(each.getValue()))
                            ? ""
                            : " AS " + Quote.name(each.getValue())))
            .toList();
    return items.equals(names.values().stream().map(Quote::name).toList())
        ? "SELECT * FROM STREAM " + source
        : SqlFormat.query(SqlFormat.clause("SELECT", items), "FROM STREAM " + source);
  }
}
