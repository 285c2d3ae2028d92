package dev.lakespec.compiler.internal.semantics.environment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.model.PathVariables;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates an {@code ENVIRONMENT} statement and builds its {@link Environment}. */
public final class EnvironmentReader {
  private static final List<String> KEYS =
      Lists.concat(
          List.of("target", "root", "state", "catalog", "schema_prefix", "master", "connection"),
          JobSettingsReader.KEYS);

  /**
   * Settings that would give a query another meaning, or other types, than the compiler checked.
   */
  private static final Pattern CHANGES_MEANING =
      Pattern.compile(
          "(?i)spark\\.sql\\.(ansi\\..*|legacy\\.(?!javaCharsets).*|session\\..*|parser\\..*|function\\..*|variable\\..*"
              + "|caseSensitive|timestampType|storeAssignmentPolicy|decimalOperations\\..*|(group|order)By(Ordinal|Aliases)|mapKeyDedupPolicy|charAsVarchar|preserveCharVarcharTypeInfo"
              + "|binaryOutputStyle|lateralColumnAlias\\..*|defaultCatalog|sources\\.partitionOverwriteMode|files\\.ignore(Corrupt|Missing)Files|parquet\\.binaryAsString|timeType\\..*|geospatial\\..*)");

  /**
   * Settings that the runtime sets itself, to enable Delta and to write each batch exactly once.
   */
  private static final Pattern SET_BY_RUNTIME =
      Pattern.compile(
          "(?i)spark\\.(master|sql\\.(extensions|catalogImplementation|catalog\\.spark_catalog)|databricks\\.delta\\.write\\.txn.*)");

  private static final Pattern SECRET =
      Pattern.compile(
          "(?i).*(password|secret(\\.key)?|\\.token|\\.access\\.key|\\.account\\.key(\\..*)?|\\.private\\.key)");
  private static final Pattern SECRET_IN_VALUE =
      Pattern.compile("(?is).*(://[^/@:]*:[^/@]+@|[;?&](password|pwd|sig)=).*");

  private final Report report;
  private final Map<String, Literal> given = new HashMap<>();
  private final Map<String, String> settings = new TreeMap<>();
  private final Map<String, String> variables = new TreeMap<>();

  private final Map<String, List<String>> groups = new TreeMap<>();
  private final List<Span> groupKeys = new ArrayList<>();

  private EnvironmentReader(Report report) {
    this.report = report;
  }

  /** The environment, unless it has an error. The first of the {@code targets} is the default. */
  public static Optional<Environment> read(
      Statement.Environment statement,
      List<TargetProfile> targets,
      Overrides overrides,
      Report report) {
    int errors = report.errorCount();
    EnvironmentReader reader = new EnvironmentReader(report);
    statement.settings().forEach(reader::read);
    overrides.applyTo(reader.variables, statement.name().key());
    Environment environment = reader.build(statement.name(), targets);
    return report.errorCount() == errors ? Optional.of(environment) : Optional.empty();
  }

  private void read(Setting setting) {
    String key = Name.key(setting.key().value());
    Span span = setting.key().span();
    if (SECRET_IN_VALUE.matcher(setting.value().value()).matches()
        || (key.startsWith("conf.") && SECRET.matcher(key).matches())) {
      report.add(
          Code.ENVIRONMENT.at(
              setting.value().span().redacted(),
              "`" + setting.key().value() + "` holds a secret, which must not be written in a spec",
              "let the platform's own credentials provide it, such as environment variables or an instance role"));
    } else if (key.startsWith("conf.")) {
      readSparkSetting(setting.key().value().substring("conf.".length()), setting);
    } else if (key.startsWith("var.")) {
      readVariable(key.substring("var.".length()), setting);
    } else if (key.startsWith("group.")) {
      groupKeys.add(span);
      groups.put(
          key.substring("group.".length()),
          Arrays.stream(setting.value().value().split(",", -1))
              .map(String::strip)
              .filter(user -> !user.isEmpty())
              .toList());
    } else if (KEYS.contains(key)) {
      given.put(key, setting.value());
    } else {
      report.add(
          Code.ENVIRONMENT.at(
              span,
              "an environment has no key `" + setting.key().value() + "`",
              Suggestions.didYouMean(
                  key,
                  KEYS,
                  key.startsWith("spark.")
                      ? "write `conf." + setting.key().value() + "`"
                      : "use `"
                          + String.join("`, `", KEYS)
                          + "`, `conf.<key>`, `var.<name>` or `group.<name>`")));
    }
  }

  private void readSparkSetting(String key, Setting setting) {
    if (CHANGES_MEANING.matcher(key).matches()) {
      report.add(
          Code.ENVIRONMENT.at(
              setting.key().span(),
              "`" + key + "` would change what queries mean",
              "remove it; queries run as they were checked, in UTC with ANSI mode on"));
    } else if (SET_BY_RUNTIME.matcher(key).matches()) {
      report.add(
          Code.ENVIRONMENT.at(
              setting.key().span(), "Lakespec sets `" + key + "` itself", "remove it"));
    } else {
      Catalyst.refusalOfSetting(key, setting.value().value())
          .ifPresent(why -> report.add(Code.INVALID_VALUE.at(setting.value().span(), why, null)));
      settings.put(key, setting.value().value());
    }
  }

  private void readVariable(String name, Setting setting) {
    if (!Quote.isPlain(name) || PathVariables.NAMES.contains(name)) {
      report.add(
          Code.ENVIRONMENT.at(
              setting.key().span(),
              "a variable may not be named `" + name + "`",
              "use letters, digits and `_`, and none of "
                  + Suggestions.oneOf(PathVariables.NAMES)));
    }
    variables.put(name, setting.value().value());
  }

  private Environment build(Name name, List<TargetProfile> targets) {
    Literal chosen = given.get("target");
    Optional<TargetProfile> known =
        targets.stream()
            .filter(each -> chosen == null || each.name().equalsIgnoreCase(chosen.value()))
            .findFirst();
    if (known.isEmpty()) {
      report.add(
          Diagnostic.notOneOf(
              requireNonNull(chosen).span(),
              "a target",
              chosen.value(),
              targets.stream().map(TargetProfile::name).toList()));
    }
    TargetProfile target = known.orElse(targets.get(0));
    Set<String> naming = variablesIn("catalog", "schema_prefix");
    boolean rootIsShared = !variablesIn("root").containsAll(naming);
    List.of("root", "state", "catalog", "schema_prefix")
        .forEach(key -> given.computeIfPresent(key, (any, value) -> filled(value, name)));
    Literal prefix = given.get("schema_prefix");
    if (prefix != null && !prefix.value().isEmpty() && !Quote.isPlain(prefix.value())) {
      report.add(
          Code.INVALID_VALUE.at(
              prefix.span(),
              "`" + prefix.value() + "` cannot start a schema's name",
              "use ASCII letters, digits and `_`, such as `dev_`"));
    }
    Literal catalog = given.get("catalog");
    if (catalog != null && !catalog.value().matches("[\\w-]+")) {
      report.add(
          Code.INVALID_VALUE.at(
              catalog.span(),
              "`" + catalog.value() + "` is not the name of a catalog",
              "use ASCII letters, digits, `_` and `-`"));
    } else if (catalog != null
        && !catalog.value().equalsIgnoreCase("spark_catalog")
        && known.isPresent()
        && !target.capabilities().contains(Capability.CATALOGS)) {
      report.add(
          Code.TARGET.at(
              catalog.span(),
              "the target `"
                  + target.name()
                  + "` has only `spark_catalog`, not `"
                  + catalog.value()
                  + "`",
              "remove `catalog`, and use `schema_prefix` to set environments apart"));
    }
    if (target.capabilities().contains(Capability.GROUPS)) {
      groupKeys.forEach(
          key ->
              report.add(
                  Code.TARGET.at(
                      key,
                      "on Databricks the workspace decides who is in a group",
                      "remove it; `group.` keys are for the target `spark`")));
    }
    Literal master = given.get("master");
    Literal connection = given.get("connection");
    checkEngine(target, master, connection);
    String instance =
        naming.isEmpty()
            ? ""
            : Stream.of(catalog, prefix)
                .filter(Objects::nonNull)
                .map(part -> Name.key(part.value()))
                .collect(joining("."));
    Literal root = given.get("root");
    return new Environment(
        name.key(),
        instance,
        target,
        root != null && rootIsShared
            ? new Literal(root.value() + "/" + instance, root.span())
            : root,
        given.get("state"),
        catalog == null ? null : Name.key(catalog.value()),
        prefix == null ? "" : Name.key(prefix.value()),
        master == null ? null : master.value(),
        connection == null ? null : connection.value(),
        Collections.unmodifiableMap(settings),
        Collections.unmodifiableMap(variables),
        Collections.unmodifiableMap(groups),
        known.isEmpty() ? JobSettings.NONE : JobSettingsReader.read(given, target, report),
        name.span());
  }

  private Set<String> variablesIn(String... keys) {
    return Stream.of(keys)
        .map(given::get)
        .filter(Objects::nonNull)
        .flatMap(value -> Template.variables(value.value()).stream())
        .collect(toSet());
  }

  /** Null if a variable has no value, so that the setting causes no second error. */
  private @Nullable Literal filled(Literal template, Name environment) {
    List<String> lacking =
        Template.variables(template.value()).stream()
            .filter(name -> !variables.containsKey(name))
            .toList();
    lacking.forEach(
        name ->
            report.add(
                Template.unknown(name, template.span(), environment.key(), variables.keySet())));
    return lacking.isEmpty()
        ? new Literal(Template.fill(template.value(), variables), template.span())
        : null;
  }

  private void checkEngine(
      TargetProfile target, @Nullable Literal master, @Nullable Literal connection) {
    if (connection != null && !Quote.isPlain(connection.value())) {
      report.add(
          Code.ENVIRONMENT.at(
              connection.span().redacted(),
              "`connection` names an environment variable, and the URL itself must not be written in a spec",
              "write `connection = 'LAKE_URL'`, and set LAKE_URL where Lakespec runs"));
    }
    if (master == null) {
      return;
    }
    if (!target.capabilities().contains(Capability.OWN_SESSION) || connection != null) {
      report.add(
          Code.ENVIRONMENT.at(
              master.span(),
              "`master` is for the target `spark` with no `connection`",
              "keep one way to reach the lake"));
    } else if (!master.value().matches("(spark|k8s)://\\S+|yarn|local(\\[\\S+])?")) {
      report.add(
          Code.INVALID_VALUE.at(
              master.span(),
              "`" + master.value() + "` is not a Spark master URL",
              "write `spark://host:7077`, `yarn` or `k8s://https://host:443`"));
    }
  }
}
