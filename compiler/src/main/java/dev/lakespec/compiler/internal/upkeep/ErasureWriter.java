package dev.lakespec.compiler.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.PersonalMemory.Kind;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.Leftover;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the {@link Erasure} of one subject. */
public final class ErasureWriter {
  private final Placement placement;
  private final Model model;
  private final String subject;
  private final Reach reach;

  private final Map<ObjectName, FormerValues> former = new HashMap<>();

  /**
   * {@code lake} is the live catalog. The marks of its tables say which personal data earlier specs
   * have loaded.
   */
  public ErasureWriter(Placement placement, String subject, Catalog lake) {
    this.placement = placement;
    this.model = placement.model();
    this.subject = subject;
    this.reach = new Reach(model, subject);
    PersonalColumns spec = new PersonalColumns(model);
    Map<ObjectName, PersonalMemory> stored =
        lake.tables().stream().collect(toMap(Table::name, PersonalMemory::read));
    for (Entity entity : model.entities().values()) {
      for (EntityName table : entity.tables()) {
        ObjectName name = placement.nameOf(table);
        former.put(
            name,
            FormerValues.of(
                stored.getOrDefault(name, PersonalMemory.NONE),
                spec.of(entity, table),
                subject,
                model.subjects().names()));
      }
    }
  }

  private FormerValues formerIn(EntityName table) {
    return requireNonNull(former.get(placement.nameOf(table)));
  }

  /**
   * A column or struct field that identifies the subject, and the types in which its values are
   * compared.
   */
  private record SubjectColumn(List<String> path, SqlType type, List<SqlType> comparedAs) {}

  public Erasure erasure() {
    List<Erasure.Target> targets = new ArrayList<>();
    List<Erasure.FileSearch> files = new ArrayList<>();
    List<Erasure.Holdback> sinks = new ArrayList<>();
    Set<EntityName> streams = new HashSet<>();
    Set<EntityName> cleaned = new HashSet<>();
    for (Entity entity : model.entities().values()) {
      boolean changes = reach.changes(entity);
      boolean hasFormerValues =
          entity.tables().stream().anyMatch(table -> !formerIn(table).isEmpty());
      boolean streamsCleaned =
          entity.reads().stream()
              .anyMatch(
                  read -> read.stream() && read.entity().filter(cleaned::contains).isPresent());
      if (entity.kind() == EntityKind.STREAMED
          && (changes || hasFormerValues || streamsCleaned || reach.streamsChanges(entity))) {
        streams.add(entity.name());
      }
      if (entity.kind() == EntityKind.SINK && streamsCleaned) {
        sinks.add(
            new Erasure.Holdback(
                entity.name(),
                FileViews.bind(
                    requireNonNull(entity.query()),
                    placement,
                    read -> sql -> withoutPerson(read, sql))));
      } else if (changes && entity.kind() == EntityKind.FILES && !entity.isTopic()) {
        files.add(search(entity));
      } else if ((changes || hasFormerValues) && entity.kind().isTable()) {
        boolean recomputed = entity.kind() == EntityKind.RECOMPUTED;
        boolean hasFormerRows =
            entity.tables().stream().anyMatch(table -> !formerIn(table).inRows().isEmpty());
        cleaned.add(entity.name());
        targets.add(
            new Erasure.Target(
                entity.name(),
                recomputed && (reach.readsChanges(entity) || hasFormerRows),
                entity.tables().stream()
                    .filter(
                        table ->
                            recomputed
                                || !formerIn(table).isEmpty()
                                || !subjectColumns(entity, entity.columnsOf(table)).isEmpty())
                    .map(table -> cleaning(entity, table))
                    .toList()));
      }
    }
    return new Erasure(
        model.subjects().typesOf(subject),
        model.dependencies().withUpstream(streams),
        targets,
        sinks,
        files,
        leftovers(),
        inUse());
  }

  /** The rows of a read, given as SQL, that no subject column ties to an erased person. */
  private String withoutPerson(TableRead read, String sql) {
    List<SubjectColumn> identifying =
        model
            .entityBehind(read)
            .map(
                source ->
                    subjectColumns(
                        source, source.columnsOf(((Relation.Own) read.relation()).table())))
            .orElse(List.of());
    return identifying.isEmpty()
        ? sql
        : SqlFormat.block(
            List.of(
                "SELECT * FROM "
                    + sql
                    + " AS target\nLEFT ANTI JOIN "
                    + Erasure.VALUES
                    + " AS erased\n"
                    + SqlFormat.condition("ON", "OR", matches(identifying))));
  }

  private Erasure.InUse inUse() {
    Collection<Entity> entities = model.entities().values();
    return new Erasure.InUse(
        new CatalogBuilder(placement)
            .layers().stream().map(layer -> placement.schemaOf(layer.name())).toList(),
        entities.stream()
            .flatMap(entity -> entity.tables().stream())
            .map(placement::nameOf)
            .toList(),
        entities.stream()
            .filter(entity -> entity.kind() == EntityKind.FILES && !entity.isTopic())
            .map(files -> requireNonNull(placement.locationOf(files.name())))
            .toList());
  }

  /**
   * The places that the erasure cannot clean: those that follow from the spec, and the tables with
   * older rows in which no column identifies the person.
   */
  private List<Leftover> leftovers() {
    List<Leftover> found = new ArrayList<>(reach.leftovers());
    for (Entity entity : model.entities().values()) {
      placement
          .endpointOf(entity)
          .filter(any -> reach.mayCarryPerson(entity))
          .ifPresent(
              place ->
                  found.add(
                      entity.isTopic()
                          ? new Leftover(
                              "the topic of " + entity.name() + ", " + place,
                              "Kafka keeps the person's records until they expire, and a full refresh would load them again",
                              "have them deleted or compacted away there, or wait until they have expired")
                          : new Leftover(
                              entity.name() + ", to " + place,
                              "the rows that it has sent are outside the lake"
                                  + stillToBeSent(entity),
                              "ask those who own and read that destination to erase the person"
                                  + (stillToBeSent(entity).isEmpty()
                                      ? ""
                                      : ", once those rows have gone out too"))));
    }
    Set<String> listed = found.stream().map(Leftover::place).collect(toSet());
    Set<EntityName> unclean = new HashSet<>();
    for (Entity entity : model.entities().values()) {
      boolean readsUnclean = !Collections.disjoint(entity.inputs(), unclean);
      if (entity.kind() == EntityKind.VIEW && readsUnclean) {
        unclean.add(entity.name());
      }
      for (EntityName table : entity.tables()) {
        if (entity.kind() != EntityKind.RECOMPUTED && !listed.contains(table.toString())) {
          unreliable(entity, table).ifPresent(found::add);
        }
        List<String> columns = formerIn(table).columns(Kind.SENSITIVE, Kind.SOURCE, Kind.RELATED);
        if (!columns.isEmpty()
            && subjectColumns(entity, entity.columnsOf(table)).isEmpty()
            && (entity.kind() != EntityKind.RECOMPUTED || readsUnclean)) {
          unclean.add(entity.name());
          if (!listed.contains(table.toString())) {
            found.add(
                new Leftover(
                    table.toString(),
                    "rows that an earlier spec loaded have personal values in "
                        + Quote.names(columns)
                        + ", and no column is labelled SUBJECT for this subject",
                    entity.kind() == EntityKind.RECOMPUTED
                        ? "clean the tables that it reads, and erase again"
                        : (entity.kind() == EntityKind.STREAMED
                                ? "run `lakespec run "
                                    + entity.name()
                                    + "+ --full-refresh --allow data-loss`"
                                : "give a SUBJECT label to the column that identifies the person")
                            + ", or drop those columns; then erase again"));
          }
        }
      }
    }
    return found;
  }

  /**
   * A leftover if the table's older rows have personal values, and none of its subject columns
   * reliably identified the person when those rows were loaded.
   */
  private Optional<Leftover> unreliable(Entity entity, EntityName table) {
    List<String> labelled =
        subjectColumns(entity, entity.columnsOf(table)).stream()
            .map(each -> Name.key(each.path().get(0)))
            .distinct()
            .toList();
    if (Collections.disjoint(labelled, formerIn(table).columns(Kind.UNRELIABLE))
        || !formerIn(table).columns(Kind.UNRELIABLE, Kind.ADDED).containsAll(labelled)) {
      return Optional.empty();
    }
    return Optional.of(
        new Leftover(
            table.toString(),
            "rows that an earlier spec loaded have personal values, and "
                + Quote.names(labelled)
                + " did not identify the person then",
            (entity.kind() == EntityKind.STREAMED
                    ? "run " + LakeFailure.refreshCommand(entity.name())
                    : "copy the rows into a new entity with the right values, and drop this one")
                + "; then erase again"));
  }

  private Erasure.Cleaning cleaning(Entity entity, EntityName table) {
    List<Column> columns = entity.columnsOf(table);
    List<SubjectColumn> subjectColumns = subjectColumns(entity, columns);
    ObjectName name = placement.nameOf(table);
    String target = name.sql() + " AS target\n";
    String join =
        Erasure.VALUES + " AS erased\n" + SqlFormat.condition("ON", "OR", matches(subjectColumns));
    List<String> delete =
        List.of("MERGE INTO " + target + "USING " + join + "\nWHEN MATCHED THEN DELETE");
    if (isAppendOnly(entity, table)) {
      delete =
          Stream.of(Erasure.appendOnly(name, false), delete, Erasure.appendOnly(name, true))
              .flatMap(List::stream)
              .toList();
    }
    List<List<String>> paths =
        subjectColumns.stream().map(each -> each.path().stream().map(Name::key).toList()).toList();
    return new Erasure.Cleaning(
        name,
        !subjectColumns.isEmpty() && isAppendOnly(entity, table),
        subjectColumns.isEmpty()
            ? null
            : "SELECT count(*)\nFROM " + target + "LEFT SEMI JOIN " + join,
        subjectColumns.isEmpty() ? List.of() : delete,
        doubts(entity, table, subjectColumns),
        List.of(
            "REORG TABLE " + name.sql() + " APPLY (PURGE)",
            "VACUUM " + name.sql() + " RETAIN 0 HOURS"),
        Lists.concat(
            paths, formerIn(table).columnsEver(Kind.SUBJECT).stream().map(List::of).toList()),
        model.sensitivity().withSources(entity.lineage()).stream()
            .filter(key -> !paths.contains(List.of(key)))
            .toList(),
        formerIn(table).columnsEver(Kind.SENSITIVE, Kind.SOURCE));
  }

  private List<Erasure.Doubt> doubts(
      Entity entity, EntityName table, List<SubjectColumn> subjectColumns) {
    String target = placement.nameOf(table).sql() + " AS target\n";
    List<String> formerSubjectColumns = formerIn(table).columns(Kind.SUBJECT);
    List<Erasure.Doubt> doubts = new ArrayList<>();
    for (Column column : entity.columnsOf(table)) {
      if (formerSubjectColumns.contains(column.key())) {
        doubts.add(doubt(target, column, subjectColumns, true));
      } else if (!subjectColumns.isEmpty() && reach.isRelated(entity.lineage(), column)) {
        doubts.add(doubt(target, column, subjectColumns, reach.isSource(entity.lineage(), column)));
      }
    }
    List<String> added = formerIn(table).columns(Kind.ADDED);
    if (!subjectColumns.isEmpty()
        && subjectColumns.stream().allMatch(each -> added.contains(Name.key(each.path().get(0))))) {
      doubts.add(
          new Erasure.Doubt(
              subjectColumns.get(0).path().get(0),
              "SELECT count(*)\nFROM "
                  + target
                  + SqlFormat.condition(
                      "WHERE",
                      "AND",
                      subjectColumns.stream()
                          .map(each -> "target." + Quote.dottedName(each.path()) + " IS NULL")
                          .toList()),
              true));
    }
    return doubts;
  }

  /**
   * The query that counts the rows which the erasure does not delete, but which have an erased
   * value as a word in {@code column}. Unless {@code inAnyRow} is true, only rows whose subject
   * columns are NULL count. That suits a column that is computed from a subject column, such as
   * rescued data.
   */
  private static Erasure.Doubt doubt(
      String target, Column column, List<SubjectColumn> subjectColumns, boolean inAnyRow) {
    String asWord =
        "concat('(?i)(?<![a-z0-9])', regexp_replace(erased.value, '(\\\\W)', '\\\\\\\\$1'), '(?![a-z0-9])')";
    return new Erasure.Doubt(
        column.name(),
        "SELECT count(*)\nFROM "
            + target
            + "LEFT ANTI JOIN "
            + Erasure.VALUES
            + " AS erased\n"
            + SqlFormat.condition(
                "ON", "OR", subjectColumns.isEmpty() ? List.of("false") : matches(subjectColumns))
            + "\nLEFT SEMI JOIN "
            + Erasure.VALUES
            + " AS erased\n"
            + SqlFormat.condition(
                "ON",
                "AND",
                Lists.plus(
                    subjectColumns.stream()
                        .filter(any -> !inAnyRow)
                        .map(each -> "target." + Quote.dottedName(each.path()) + " IS NULL")
                        .toList(),
                    "CAST(target." + Quote.name(column.name()) + " AS STRING) RLIKE " + asWord)),
        false);
  }

  private boolean isAppendOnly(Entity entity, EntityName table) {
    return new CatalogBuilder(placement)
        .tables(entity).stream()
            .anyMatch(
                each ->
                    each.name().equals(placement.nameOf(table))
                        && DeltaProperty.isOn(each.properties(), DeltaProperty.APPEND_ONLY));
  }

  /**
   * The search for files that have rows of the person. It also looks in the rescued data, which
   * holds the value of a subject column if that did not fit the column's type.
   */
  private Erasure.FileSearch search(Entity files) {
    List<SubjectColumn> subjectColumns = subjectColumns(files, files.columns());
    List<String> matches = new ArrayList<>(matches(subjectColumns));
    subjectColumns.forEach(
        each ->
            matches.add(
                "(target."
                    + Quote.dottedName(each.path())
                    + " IS NULL AND contains("
                    + FileSource.RESCUED_DATA
                    + ", erased.value))"));
    return new Erasure.FileSearch(
        files.name(),
        new BoundQuery(
            List.of(
                FileViews.whole(
                    files,
                    "files",
                    List.of(FileSource.METADATA, FileSource.RESCUED_DATA),
                    placement)),
            "SELECT url_decode(replace(_metadata.file_path, '+', '%2B')) AS path, count(*) OVER () AS files\nFROM files AS target\nLEFT SEMI JOIN "
                + Erasure.VALUES
                + " AS erased\n"
                + SqlFormat.condition("ON", "OR", matches.isEmpty() ? List.of("false") : matches)
                + "\nGROUP BY 1\nORDER BY 1\nLIMIT 5"));
  }

  private List<SubjectColumn> subjectColumns(Entity entity, List<Column> columns) {
    List<SubjectColumn> subjectColumns = new ArrayList<>();
    for (Column column : columns) {
      Map<List<String>, List<SqlType>> fields = new LinkedHashMap<>();
      model.subjects().of(entity.lineage(), column.key()).stream()
          .filter(label -> label.subject().equals(subject))
          .forEach(
              label ->
                  fields
                      .computeIfAbsent(label.field(), any -> new ArrayList<>())
                      .add(label.type()));
      fields.forEach(
          (field, types) ->
              Optional.ofNullable(
                      DeltaColumns.leaves(List.of(column))
                          .get(Lists.concat(List.of(column.key()), field)))
                  .ifPresent(
                      type ->
                          subjectColumns.add(
                              new SubjectColumn(
                                  Lists.concat(List.of(column.name()), field),
                                  type.bare(),
                                  types))));
    }
    return subjectColumns;
  }

  /**
   * The conditions on which a row matches an erased value. If the subject is declared on a number
   * column, text is also compared as a number, so {@code 007} matches the person 7. If the subject
   * is declared on a text column, those are two people.
   */
  private static List<String> matches(List<SubjectColumn> subjectColumns) {
    List<String> matches = new ArrayList<>();
    for (SubjectColumn each : subjectColumns) {
      String column = "target." + Quote.dottedName(each.path());
      matches.add(column + " = " + as(each.type(), "erased.value"));
      each.comparedAs().stream()
          .filter(type -> each.type().isText() && !type.isText())
          .forEach(type -> matches.add(as(type, column) + " = " + as(type, "erased.value")));
    }
    return matches.stream().distinct().toList();
  }

  private static String as(SqlType type, String text) {
    return type.isText() ? text : "try_cast(" + text + " AS " + type.sql() + ")";
  }

  /** Only the rows that wait in the lake's own tables can be kept from a sink. */
  private String stillToBeSent(Entity sink) {
    if (requireNonNull(sink.query()).keepsState()) {
      return ", and it will still send those of the person that its state holds";
    }
    return sink.reads().stream()
            .allMatch(
                read ->
                    model
                        .entityBehind(read)
                        .filter(source -> source.kind() != EntityKind.FILES)
                        .isPresent())
        ? ""
        : ", and it will still send those of the person that it has yet to read from outside the lake's tables";
  }
}
