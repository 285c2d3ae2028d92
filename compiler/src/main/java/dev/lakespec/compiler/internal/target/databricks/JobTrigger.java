package dev.lakespec.compiler.internal.target.databricks;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.JobSettings;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds the folder or the tables that an environment's {@code trigger} watches. */
final class JobTrigger {
  private static final int MOST_TABLES = 10;

  /** A bucket or container, or a volume: the least that a folder to watch must name. */
  private static final Pattern STORAGE =
      Pattern.compile("(?s)(/Volumes/[^/]+/[^/]+/[^/]+/|\\w+://[^/]+/).*");

  private final Placement placement;
  private final Environment environment;
  private final List<TableRead> reads;

  JobTrigger(Placement placement) {
    this.placement = placement;
    this.environment = placement.environment();
    this.reads =
        environment.job().trigger() == null
            ? List.of()
            : placement.model().entities().values().stream()
                .flatMap(entity -> entity.sources().stream())
                .toList();
  }

  /**
   * The folders of the file sets that others deliver and the job reads. Seeds are not among them.
   */
  private List<String> inboxes() {
    return reads.stream()
        .flatMap(read -> placement.fileSet(read).stream())
        .filter(files -> files.storage().copyFrom() == null)
        .map(files -> placement.locationOf(files.name()))
        .filter(location -> location != null && Location.isAbsolute(location))
        .map(location -> Location.folder(location.replaceFirst("^dbfs:/*/Volumes/", "/Volumes/")))
        .distinct()
        .toList();
  }

  /** The innermost folder that holds all file sets, with a trailing slash. */
  String folder() {
    String common = StringUtils.getCommonPrefix(inboxes().toArray(String[]::new));
    return common.substring(0, common.lastIndexOf('/') + 1);
  }

  /** The names of the tables that others write and the job reads. */
  List<String> tables() {
    return reads.stream()
        .filter(
            read ->
                placement
                        .model()
                        .entityBehind(read)
                        .map(Entity::kind)
                        .orElse(EntityKind.WRITTEN_BY_OTHERS)
                    == EntityKind.WRITTEN_BY_OTHERS)
        .map(read -> placement.sqlOf(read.relation()))
        .map(
            name ->
                partsOf(name) == 2 && environment.catalog() != null && !name.contains("/")
                    ? Quote.name(environment.catalog()) + "." + name
                    : name)
        .distinct()
        .sorted()
        .toList();
  }

  private static long partsOf(String name) {
    return SqlScanner.tokens(name).all().stream().filter(Token::isName).count();
  }

  List<Diagnostic> problems() {
    JobSettings.Trigger trigger = environment.job().trigger();
    return (trigger == null || trigger == JobSettings.Trigger.CONTINUOUS
            ? Optional.<Diagnostic>empty()
            : trigger == JobSettings.Trigger.FILE_ARRIVAL ? problemOfFolder() : problemOfTables())
        .stream().toList();
  }

  private Optional<Diagnostic> problemOfFolder() {
    if (inboxes().isEmpty()) {
      return refusal(
          "no entity reads a file set outside the project folder, so no file can arrive",
          "use `trigger = 'table_update'` or a `schedule`");
    }
    String hint = "put the file sets below one folder that holds nothing else, or use a `schedule`";
    if (!STORAGE.matcher(folder()).matches()) {
      return refusal(
          "the trigger watches one folder, and the file sets lie in no common bucket or volume: "
              + String.join(", ", inboxes()),
          hint);
    }
    Stream<String> written =
        placement.model().entities().values().stream()
            .flatMap(
                entity ->
                    entity.storage().copyFrom() != null
                        ? Stream.of(entity.name())
                        : entity.tables().stream())
            .map(placement::locationOf);
    return Stream.concat(written, Stream.of(placement.stateFolder(), placement.recordsFolder()))
        .filter(location -> location != null && Location.contains(folder(), location))
        .findFirst()
        .flatMap(
            location ->
                refusal(
                    "the trigger would watch `"
                        + folder()
                        + "`, where the job itself writes `"
                        + location
                        + "`",
                    hint));
  }

  private Optional<Diagnostic> problemOfTables() {
    List<String> tables = tables();
    if (tables.isEmpty()) {
      return refusal(
          "no entity reads a table that others write, so none can be updated",
          "use `trigger = 'file_arrival'` or a `schedule`");
    }
    if (tables.size() > MOST_TABLES) {
      return refusal(
          "the trigger would watch "
              + tables.size()
              + " tables, and Databricks allows "
              + MOST_TABLES,
          "use a `schedule`");
    }
    return tables.stream()
        .filter(name -> partsOf(name) != 3)
        .findFirst()
        .flatMap(
            name ->
                refusal(
                    "the trigger needs the catalog, schema and name of " + name,
                    "give the environment a `catalog`, and declare EXTERNAL tables by their names"));
  }

  private Optional<Diagnostic> refusal(String why, String hint) {
    return Optional.of(
        Code.TARGET.at(
            requireNonNull(environment.job().keys().get("trigger")),
            "in the environment `" + environment.name() + "` " + why,
            hint));
  }
}
